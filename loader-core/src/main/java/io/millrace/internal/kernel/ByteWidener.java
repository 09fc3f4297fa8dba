package io.millrace.internal.kernel;

import io.millrace.internal.io.RawMemory;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Objects;

/**
 * Turns bytes into floats with vector instructions, but without the Vector API. The compiler vectorizes no loop that
 * widens bytes, but the JDK's Latin-1 decoder does just that. Two rounds of it build the bits of 32768 + b:
 *
 * <pre>
 * b  ->  b, 0  ->  b, 0x47  ->  b, 0, 0x47, 0  ->  0, b, 0, 0x47
 *  decode     XOR         decode       shift by a byte
 * </pre>
 */
final class ByteWidener {
    private static final ThreadLocal<ByteWidener> OF_THREAD = ThreadLocal.withInitial(ByteWidener::new);

    /** With fewer bytes, a plain loop is as fast. */
    private static final int LEAST_BYTES = 256;

    private static final float BIAS = 32768;
    private static final int TOP_BYTE_OF_BIAS = Float.floatToRawIntBits(BIAS) >>> 24;

    private final CharsetDecoder latin1 = StandardCharsets.ISO_8859_1.newDecoder();
    private final CharBuffer once = CharBuffer.allocate(Converter.TILE);
    private final ByteBuffer onceAsBytes = ByteBuffer.allocate(Converter.TILE * Character.BYTES);
    // Its first char stays 0, for the shift.
    private final CharBuffer twice = CharBuffer.allocate(1 + Converter.TILE * Character.BYTES);
    private ByteBuffer input = ByteBuffer.allocate(0);

    private ByteWidener() {}

    /** Converts at most a tile of bytes, which are widened with a {@linkplain Kernels#mask mask}, and multiplies them. */
    static void toFloats(byte[] in, float[] out, int count, int mask, float factor) {
        if (count < LEAST_BYTES) {
            for (int i = 0; i < count; i++) {
                out[i] = (in[i] & mask) * factor;
            }
            return;
        }
        // With its sign bit flipped, a signed byte counts from -128.
        int signBit = mask < 0 ? 0x80 : 0;
        OF_THREAD.get().toBiased(in, out, count, signBit);
        subtractAndMultiply(out, count, BIAS + signBit, factor);
    }

    private void toBiased(byte[] in, float[] out, int count, int signBit) {
        Objects.checkFromToIndex(0, count, Math.min(out.length, Converter.TILE));
        if (input.array() != in) {
            input = ByteBuffer.wrap(in);
        }
        latin1.decode(input.clear().limit(count), once.clear(), false);
        flipBits(once.array(), count, (char) (TOP_BYTE_OF_BIAS << Byte.SIZE | signBit));
        RawMemory.copyBetweenArrays(once.array(), 0, onceAsBytes.array(), count * Character.BYTES);
        latin1.decode(onceAsBytes.clear().limit(count * Character.BYTES), twice.position(1), false);
        RawMemory.copyBetweenArrays(twice.array(), 1, out, count * Float.BYTES);
    }

    private static void flipBits(char[] chars, int count, char bits) {
        for (int i = 0; i < count; i++) {
            chars[i] ^= bits;
        }
    }

    private static void subtractAndMultiply(float[] values, int count, float bias, float factor) {
        for (int i = 0; i < count; i++) {
            values[i] = (values[i] - bias) * factor;
        }
    }
}
