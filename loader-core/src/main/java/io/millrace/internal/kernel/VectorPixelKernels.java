package io.millrace.internal.kernel;

import java.util.List;
import java.util.stream.IntStream;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorShuffle;
import jdk.incubator.vector.VectorSpecies;

/** The pixel kernels on the Vector API. */
final class VectorPixelKernels extends PixelKernels {
    private static final VectorSpecies<Integer> INTS = IntVector.SPECIES_PREFERRED;
    private static final VectorSpecies<Byte> BYTES = INTS.withLanes(byte.class);
    private static final int LANES = INTS.length();
    private static final VectorShuffle<Integer> REVERSED = VectorShuffle.fromOp(INTS, lane -> LANES - 1 - lane);
    private static final List<VectorShuffle<Byte>> SPREADS =
            IntStream.rangeClosed(0, 4).mapToObj(VectorPixelKernels::spread).toList();

    @Override
    public void pack(byte[] in, int stride, int channels, int[] out, int start, int width, int rows) {
        VectorShuffle<Byte> spread = SPREADS.get(channels);
        for (int row = 0; row < rows; row++) {
            for (int x = 0; x < width; x += LANES) {
                ByteVector bytes = ByteVector.fromArray(BYTES, in, row * stride + x * channels);
                ((IntVector) bytes.rearrange(spread).reinterpretShape(INTS, 0)).intoArray(out, start + row * width + x);
            }
        }
    }

    /** A row ends with a vector that overlaps those before it. */
    @Override
    public void place(int[] in, int width, int rows, boolean mirrored, int[] out, int start, int stride) {
        if (width < LANES) {
            super.place(in, width, rows, mirrored, out, start, stride);
        } else if (mirrored) {
            mirror(in, width, rows, out, start, stride);
        } else {
            copy(in, width, rows, out, start, stride);
        }
    }

    @Override
    public void toPlanes(int[] in, int from, int count, float[] constants, Destination out, int index, int stride) {
        try {
            for (int channel = 0; 3 * channel < constants.length; channel++) {
                int at = (index + channel * stride) * Float.BYTES;
                VectorStores.levelsToFloats(in, from, count, channel, constants, out.vectorTarget(), at);
            }
        } catch (Throwable e) {
            throw OutOfLine.rethrow(e);
        }
    }

    private static void copy(int[] in, int width, int rows, int[] out, int start, int stride) {
        for (int row = 0; row < rows; row++) {
            for (int next = 0; next < width; next += LANES) {
                int x = Math.min(next, width - LANES);
                IntVector.fromArray(INTS, in, row * width + x).intoArray(out, start + row * stride + x);
            }
        }
    }

    private static void mirror(int[] in, int width, int rows, int[] out, int start, int stride) {
        for (int row = 0; row < rows; row++) {
            for (int next = 0; next < width; next += LANES) {
                int x = Math.min(next, width - LANES);
                IntVector.fromArray(INTS, in, row * width + width - LANES - x)
                        .rearrange(REVERSED)
                        .intoArray(out, start + row * stride + x);
            }
        }
    }

    /** Returns, for each byte of a vector of packed pixels, which interleaved byte it is. */
    private static VectorShuffle<Byte> spread(int channels) {
        return VectorShuffle.fromOp(BYTES, lane -> lane / Integer.BYTES * channels + lane % Integer.BYTES);
    }
}
