package io.millrace.source;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;

/** Checks UTF-8 quickly where most of it is ASCII. For one thread. */
public final class Utf8 {
    /** What {@link #firstInvalid} returns for valid bytes. */
    public static final int VALID = -1;

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());
    private static final int STEP_BYTES = 2 * Long.BYTES;
    private static final long HIGH_BITS = 0x8080808080808080L;
    private static final int DECODED_CHARS = 512;

    private final CharsetDecoder decoder = StandardCharsets.UTF_8.newDecoder();
    private final CharBuffer discarded = CharBuffer.allocate(DECODED_CHARS);

    /** Makes a checker, which can be used again and again. */
    public Utf8() {}

    /** Returns the index of the first byte from {@code from} to {@code to} (exclusive) that is not valid. */
    public int firstInvalid(ByteBuffer bytes, int from, int to) {
        ByteBuffer view = null;
        for (int at = skipAscii(bytes, from, to); at < to; at = skipAscii(bytes, at, to)) {
            int end = at + 1;
            while (end < to && (bytes.get(end) < 0 || (end + 1 < to && bytes.get(end + 1) < 0))) {
                end++;
            }
            view = (view == null ? bytes.duplicate() : view).limit(end).position(at);
            CoderResult result;
            do {
                result = decoder.reset().decode(view, discarded.clear(), true);
            } while (result.isOverflow());
            if (result.isError()) {
                return view.position();
            }
            at = end;
        }
        return VALID;
    }

    /**
     * Returns the first of some joined strings that is not valid, from number {@code first} on.
     *
     * @param starts where each starts, and at the end where the last one ends
     */
    public int nextInvalid(ByteBuffer bytes, int[] starts, int first) {
        int end = starts[starts.length - 1];
        int invalid = firstInvalid(bytes, starts[first], end);
        for (int string = first; string < starts.length - 1; string++) {
            int next = starts[string + 1];
            boolean cutsCharacter = next < end && (bytes.get(next) & 0xc0) == 0x80;
            if (((invalid != VALID && invalid < next) || cutsCharacter)
                    && firstInvalid(bytes, starts[string], next) != VALID) {
                return string;
            }
        }
        return VALID;
    }

    private static int skipAscii(ByteBuffer bytes, int from, int to) {
        int at = from;
        if (bytes.hasArray()) {
            byte[] array = bytes.array();
            for (int index = bytes.arrayOffset() + at; at <= to - STEP_BYTES; at += STEP_BYTES, index += STEP_BYTES) {
                long bits = (long) LONGS.get(array, index) | (long) LONGS.get(array, index + Long.BYTES);
                if ((bits & HIGH_BITS) != 0) {
                    break;
                }
            }
        }
        while (at <= to - Long.BYTES && (bytes.getLong(at) & HIGH_BITS) == 0) {
            at += Long.BYTES;
        }
        while (at < to && bytes.get(at) >= 0) {
            at++;
        }
        return at;
    }
}
