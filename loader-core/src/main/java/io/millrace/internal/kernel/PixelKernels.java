package io.millrace.internal.kernel;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import org.agrona.MutableDirectBuffer;

/**
 * Loops over pixels that are packed in ints, channel 0 lowest, in plain Java. {@code VectorPixelKernels} gives the same
 * results. A loop may read and write up to 64 elements past the end of its last row.
 */
public class PixelKernels {
    /** The fastest kernels that this JVM can run. */
    public static final PixelKernels BEST = Kernels.BEST.pixels();

    /** The fewest pixels that {@link #toPlanes} takes: as many as any vector has. */
    public static final int LEAST_PIXELS = 64;

    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    private static final ThreadLocal<float[]> TILES = ThreadLocal.withInitial(() -> new float[Converter.TILE]);

    PixelKernels() {}

    /** Packs rows of interleaved bytes, which are {@code stride} apart, into rows that follow each other. */
    public void pack(byte[] in, int stride, int channels, int[] out, int start, int width, int rows) {
        for (int row = 0; row < rows; row++) {
            int to = start + row * width;
            for (int x = 0, at = row * stride; x < width; x++, at += channels) {
                out[to + x] = (int) INTS.get(in, at);
            }
        }
    }

    /** Copies rows that follow each other, perhaps mirrored, to places {@code stride} apart. Nothing between them changes. */
    public void place(int[] in, int width, int rows, boolean mirrored, int[] out, int start, int stride) {
        for (int row = 0; row < rows; row++) {
            int to = start + row * stride;
            if (mirrored) {
                int last = row * width + width - 1;
                for (int x = 0; x < width; x++) {
                    out[to + x] = in[last - x];
                }
            } else {
                System.arraycopy(in, row * width, out, to, width);
            }
        }
    }

    /**
     * Writes each channel of some pixels as float32, in planes {@code stride} elements apart, off the heap.
     *
     * @param constants three for each channel, from {@link Arithmetic#channelConstants}
     */
    public void toPlanes(int[] in, int from, int count, float[] constants, Destination out, int index, int stride) {
        float[] tile = TILES.get();
        for (int channel = 0; 3 * channel < constants.length; channel++) {
            for (int done = 0; done < count; done += tile.length) {
                int length = Math.min(tile.length, count - done);
                toFloats(in, from + done, length, channel, constants, tile);
                out.put(index + channel * stride + done, tile, 0, length);
            }
        }
    }

    private static void toFloats(int[] in, int from, int count, int channel, float[] constants, float[] out) {
        int shift = channel * Byte.SIZE;
        float high = constants[3 * channel];
        float low = constants[3 * channel + 1];
        float factor = constants[3 * channel + 2];
        for (int i = 0; i < count; i++) {
            out[i] = ((float) ((in[from + i] >> shift) & 0xFF) - high - low) * factor;
        }
    }

    /** Writes some pixels as interleaved bytes, and no byte after them. */
    public static void unpack(int[] in, int count, int channels, MutableDirectBuffer out, int offset) {
        // Each store's spare bytes are written over by the next.
        int whole = Math.max(0, count - (Integer.BYTES - 1) / channels);
        for (int i = 0; i < whole; i++) {
            out.putInt(offset + i * channels, in[i], ByteOrder.LITTLE_ENDIAN);
        }
        for (int at = whole * channels; at < count * channels; at++) {
            out.putByte(offset + at, (byte) (in[at / channels] >> (at % channels * Byte.SIZE)));
        }
    }
}
