package io.millrace.images.codec;

import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.OR;

import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorSpecies;

/** Blends a vector of pixels at a time. Images with four channels are left to the plain blender. */
final class VectorBlender extends Blender {
    private static final VectorSpecies<Integer> INTS =
            IntVector.SPECIES_PREFERRED.length() > 16 ? IntVector.SPECIES_512 : IntVector.SPECIES_PREFERRED;

    @Override
    void blend(int[] in, Taps taps, int[] out, int length, boolean fourChannels) {
        if (fourChannels) {
            super.blend(in, taps, out, length, true);
        } else {
            blend(in, taps.firsts(), taps.weights(), taps.perResult(), taps.results(), out, length);
        }
    }

    private static void blend(
            int[] in, int[] firsts, int[] weights, int perResult, int results, int[] out, int length) {
        IntVector half = IntVector.broadcast(INTS, HALF);
        for (int result = 0; result < results; result++) {
            int first = firsts[result] * length;
            for (int i = 0; i < length; i += INTS.length()) {
                IntVector red = half;
                IntVector green = half;
                IntVector blue = half;
                for (int tap = 0; tap < perResult; tap++) {
                    IntVector weight = IntVector.broadcast(INTS, weights[result * perResult + tap]);
                    IntVector pixels = IntVector.fromArray(INTS, in, first + i + tap * length);
                    red = red.add(pixels.and(0xFF).mul(weight));
                    green = green.add(pixels.lanewise(LSHR, 8).and(0xFF).mul(weight));
                    blue = blue.add(pixels.lanewise(LSHR, 16).and(0xFF).mul(weight));
                }
                red.lanewise(LSHR, Taps.FRACTION_BITS)
                        .lanewise(OR, green.lanewise(LSHR, Taps.FRACTION_BITS).lanewise(LSHL, 8))
                        .lanewise(OR, blue.lanewise(LSHR, Taps.FRACTION_BITS).lanewise(LSHL, 16))
                        .intoArray(out, result * length + i);
            }
        }
    }
}
