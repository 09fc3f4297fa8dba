package io.millrace.images.codec;

import io.millrace.source.ImageCodec;

/** Makes lines of pixels as weighted sums of other lines, in plain Java. {@code VectorBlender} gives the same results. */
class Blender {

    static final int HALF = 1 << (Taps.FRACTION_BITS - 1);

    // Two channels share a long, 32 bits apart.
    private static final long PAIR = 0xFF_0000_00FFL;

    /**
     * Makes a line for each of the taps' results. It may read and write up to 16 pixels past a line's end.
     *
     * @param in the lines that the taps draw on, one after another
     * @param out where the results go, one after another
     * @param length the pixels in each line
     * @param fourChannels false if the pixels' highest bytes do not matter
     */
    void blend(int[] in, Taps taps, int[] out, int length, boolean fourChannels) {
        int[] weights = taps.weights();
        int perResult = taps.perResult();
        for (int result = 0; result < taps.results(); result++) {
            int first = taps.firsts()[result] * length;
            for (int i = 0; i < length; i += 2) {
                long leftEven = HALF * (PAIR / 0xFF);
                long leftOdd = leftEven;
                long rightEven = leftEven;
                long rightOdd = leftEven;
                for (int tap = 0, at = first + i; tap < perResult; tap++, at += length) {
                    long weight = weights[result * perResult + tap];
                    long left = spread(in[at]);
                    long right = spread(in[at + 1]);
                    leftEven += (left & PAIR) * weight;
                    leftOdd += ((left >> 8) & PAIR) * weight;
                    rightEven += (right & PAIR) * weight;
                    rightOdd += ((right >> 8) & PAIR) * weight;
                }
                out[result * length + i] = pack(leftEven, leftOdd);
                out[result * length + i + 1] = pack(rightEven, rightOdd);
            }
        }
    }

    /** Puts channels 0 and 1 at bit 0, and channels 2 and 3 at bit 32. */
    private static long spread(int pixel) {
        return (long) pixel << 16 | (pixel & 0xFFFF);
    }

    private static int pack(long even, long odd) {
        long levels = ((even >> Taps.FRACTION_BITS) & PAIR) | ((odd >> Taps.FRACTION_BITS) & PAIR) << 8;
        return (int) (levels | levels >> 16);
    }

    /** Returns a new blender, for one thread, of the fastest kind that this JVM can run. */
    static Blender best() {
        if (!ImageCodec.hasVectors()) {
            return new Blender();
        }
        try {
            Blender.class
                    .getModule()
                    .addReads(Class.forName("jdk.incubator.vector.Vector").getModule());
            return Class.forName(Blender.class.getPackageName() + ".VectorBlender")
                    .asSubclass(Blender.class)
                    .getDeclaredConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("the vector blender is missing from this build", e);
        }
    }
}
