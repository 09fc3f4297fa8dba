package io.millrace.images.codec;

import io.millrace.source.ImageCodec;
import io.millrace.source.Pixels;

/**
 * Makes rows of pixels as weighted sums of other rows. For one thread. {@code VectorBlender} gives the same results.
 *
 * <p>Each loop here is short and has one index for all its arrays, so the compiler vectorizes it by itself.
 */
class Blender {
    static final int HALF = 1 << (Taps.FRACTION_BITS - 1);

    private int[] line = {};
    private int[][] sums = {};

    /** Returns a width that is enough to run at full speed. */
    int bestWidth(int channels) {
        return 400;
    }

    /** Makes a row for each of the taps' results, as a weighted sum of the source's rows. */
    void blend(Pixels source, Taps taps, Pixels target) {
        int length = source.width();
        target.reshape(length, taps.results(), source.channels());
        if (line.length < length) {
            line = new int[length];
            sums = new int[Pixels.MAX_CHANNELS][length];
        }
        boolean fourChannels = source.channels() == Pixels.MAX_CHANNELS;
        for (int result = 0; result < taps.results(); result++) {
            for (int tap = 0; tap < taps.perResult(); tap++) {
                int weight = taps.weights()[result * taps.perResult() + tap];
                if (weight != 0) {
                    System.arraycopy(source.packed(), (taps.firsts()[result] + tap) * length, line, 0, length);
                    addColours(line, weight, sums[0], sums[1], sums[2], length);
                    if (fourChannels) {
                        addAlpha(line, weight, sums[3], length);
                    }
                }
            }
            takeColours(sums[0], sums[1], sums[2], line, length);
            if (fourChannels) {
                takeAlpha(sums[3], line, length);
            }
            System.arraycopy(line, 0, target.packed(), result * length, length);
        }
    }

    private static void addColours(int[] line, int weight, int[] red, int[] green, int[] blue, int length) {
        for (int i = 0; i < length; i++) {
            int pixel = line[i];
            red[i] += (pixel & 0xFF) * weight;
            green[i] += ((pixel >> 8) & 0xFF) * weight;
            blue[i] += ((pixel >> 16) & 0xFF) * weight;
        }
    }

    private static void addAlpha(int[] line, int weight, int[] alpha, int length) {
        for (int i = 0; i < length; i++) {
            alpha[i] += (line[i] >>> 24) * weight;
        }
    }

    /** Rounds the sums into a line, and clears them. */
    private static void takeColours(int[] red, int[] green, int[] blue, int[] line, int length) {
        for (int i = 0; i < length; i++) {
            line[i] = level(red[i]) | level(green[i]) << 8 | level(blue[i]) << 16;
            red[i] = 0;
            green[i] = 0;
            blue[i] = 0;
        }
    }

    private static void takeAlpha(int[] alpha, int[] line, int length) {
        for (int i = 0; i < length; i++) {
            line[i] |= level(alpha[i]) << 24;
            alpha[i] = 0;
        }
    }

    private static int level(int sum) {
        return (sum + HALF) >>> Taps.FRACTION_BITS;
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
