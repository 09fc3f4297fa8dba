package io.millrace.images.codec;

import static jdk.incubator.vector.VectorOperators.LSHR;

import io.millrace.source.Pixels;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorSpecies;

/** Blends a vector of pixels at a time. Images with four channels are left to the plain blender. */
final class VectorBlender extends Blender {
    private static final VectorSpecies<Integer> INTS =
            IntVector.SPECIES_PREFERRED.length() > 16 ? IntVector.SPECIES_512 : IntVector.SPECIES_PREFERRED;

    /**
     * Java 17 inlines the end of a long kernel late, when it no longer knows the vectors' class, and boxes them if the
     * program has used vectors of another size too. A cast to this tells it the class.
     */
    private static final Class<? extends IntVector> EXACT = IntVector.zero(INTS).getClass();

    @Override
    int bestWidth(int channels) {
        return channels == Pixels.MAX_CHANNELS ? super.bestWidth(channels) : 64;
    }

    @Override
    void blend(Pixels source, Taps taps, Pixels target) {
        if (source.channels() == Pixels.MAX_CHANNELS) {
            super.blend(source, taps, target);
        } else {
            int[] out = target.reshape(source.width(), taps.results(), source.channels())
                    .packed();
            blend(
                    source.packed(),
                    taps.firsts(),
                    taps.weights(),
                    taps.perResult(),
                    taps.results(),
                    out,
                    source.width());
        }
    }

    /** A row's last vector runs into the next row, which is made after it, or into the pixels' slack. */
    private static void blend(
            int[] in, int[] firsts, int[] weights, int perResult, int results, int[] out, int length) {
        IntVector level = IntVector.broadcast(INTS, 0xFF);

        for (int result = 0; result < results; result++) {
            int first = firsts[result] * length;
            for (int i = 0; i < length; i += INTS.length()) {
                IntVector red = IntVector.broadcast(INTS, HALF);
                IntVector green = red;
                IntVector blue = red;
                for (int tap = 0; tap < perResult; tap++) {
                    IntVector weight = IntVector.broadcast(INTS, weights[result * perResult + tap]);
                    IntVector pixels = IntVector.fromArray(INTS, in, first + i + tap * length);
                    red = pixels.and(level).mul(weight).add(red);
                    green = pixels.lanewise(LSHR, 8).and(level).mul(weight).add(green);
                    blue = pixels.lanewise(LSHR, 16).and(level).mul(weight).add(blue);
                }
                red = EXACT.cast(red).lanewise(LSHR, Taps.FRACTION_BITS);
                green = EXACT.cast(green).lanewise(LSHR, Taps.FRACTION_BITS - 8);
                blue = EXACT.cast(blue).lanewise(LSHR, Taps.FRACTION_BITS - 16);
                green = EXACT.cast(green).and(0xFF00);
                blue = EXACT.cast(blue).and(0xFF_0000);
                IntVector packed = EXACT.cast(red).or(green);
                packed = EXACT.cast(packed).or(blue);
                EXACT.cast(packed).intoArray(out, result * length + i);
            }
        }
    }
}
