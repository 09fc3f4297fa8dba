package io.millrace.internal.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.schema.ElementType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("kernels")
class ConverterTest {
    private static final List<ElementType> NUMERIC =
            Arrays.stream(ElementType.values()).filter(ElementType::isNumeric).toList();

    @Test
    void usesTheVectorModuleExactlyWhenItIsThere() {
        assertThat(Kernels.BEST.isVectorized()).isEqualTo(!Boolean.getBoolean("millrace.test.plain"));
    }

    @Test
    void convertsEveryPairOfTypesAsExactArithmeticDoes() {
        Random random = new Random(1);
        for (ElementType from : NUMERIC) {
            UnsafeBuffer input = samples(from, 2500, random);
            for (ElementType to : NUMERIC) {
                Converter converter = new Converter(from, to, Arithmetic.none());
                Destination out = new Destination().wrap(ByteBuffer.allocateDirect(2500 * to.bytes()));
                // Converts up to each misfit and carries on after it, so every length and offset comes up.
                for (int first = 0; first < 2500; ) {
                    int misfit =
                            converter.copy(input, first * from.bytes(), 2500 - first, Arithmetic.none(), out, first);
                    int end = misfit == Converter.ALL_FIT ? 2500 : first + misfit;
                    converter.copy(input, first * from.bytes(), end - first, Arithmetic.none(), out, first);
                    for (int i = first; i < Math.min(end + 1, 2500); i++) {
                        Number given = Elements.getNumber(from, input, i * from.bytes());
                        Number got = i == end ? null : Elements.getNumber(to, out.bytes(), i * to.bytes());
                        if (!isRight(given, to, got)) {
                            throw new AssertionError(from + " " + given + " became " + to + " " + got);
                        }
                    }
                    first = end + 1;
                }
            }
        }
    }

    @Test
    void everyHalfSurvivesWideningAndNarrowing() {
        UnsafeBuffer all = new UnsafeBuffer(new byte[2 << 16]);
        for (int bits = 0; bits < 1 << 16; bits++) {
            all.putShort(2 * bits, (short) bits);
        }
        for (ElementType half : List.of(ElementType.FLOAT16, ElementType.BFLOAT16)) {
            Destination wide = convert(half, ElementType.FLOAT32, all, 1 << 16);
            Destination back = convert(ElementType.FLOAT32, half, new UnsafeBuffer(wide.bytes()), 1 << 16);
            for (int bits = 0; bits < 1 << 16; bits++) {
                Double expected = byDefinition(half, bits);
                assertThat(Double.valueOf(wide.bytes().getFloat(4 * bits))).isEqualTo(expected);
                assertThat(Double.valueOf(byDefinition(half, back.bytes().getShort(2 * bits) & 0xffff)))
                        .isEqualTo(expected);
            }
        }
    }

    @Test
    void narrowsHalfwayValuesToEvenAndRoundsDoublesOnlyOnce() {
        double[] given = {2049, 2051, 2049 + 1e-9, 0x1p-25, 0x1.8p-24, 65519};
        UnsafeBuffer input = new UnsafeBuffer(new byte[8 * given.length]);
        UnsafeBuffer floats = new UnsafeBuffer(new byte[4 * given.length]);
        for (int i = 0; i < given.length; i++) {
            input.putDouble(8 * i, given[i]);
            floats.putFloat(4 * i, (float) given[i]);
        }
        assertThat(halves(convert(ElementType.FLOAT64, ElementType.FLOAT16, input, 6)))
                .containsExactly(2048, 2052, 2050, 0, 0x1p-23, 65504);
        assertThat(halves(convert(ElementType.FLOAT32, ElementType.FLOAT16, floats, 6)))
                .containsExactly(2048, 2052, 2048, 0, 0x1p-23, 65504);
    }

    private static double[] halves(Destination out) {
        double[] values = new double[out.capacity(ElementType.FLOAT16)];
        Arrays.setAll(values, i -> byDefinition(ElementType.FLOAT16, out.bytes().getShort(2 * i) & 0xffff));
        return values;
    }

    private static Destination convert(ElementType from, ElementType to, UnsafeBuffer input, int count) {
        Destination out = new Destination().wrap(ByteBuffer.allocateDirect(count * to.bytes()));
        assertThat(new Converter(from, to, Arithmetic.none()).copy(input, 0, count, Arithmetic.none(), out, 0))
                .isEqualTo(Converter.ALL_FIT);
        return out;
    }

    private static double byDefinition(ElementType half, int bits) {
        int fractionBits = half == ElementType.FLOAT16 ? 10 : 7;
        int topExponent = (1 << (15 - fractionBits)) - 1;
        int exponent = (bits & 0x7fff) >> fractionBits;
        int fraction = bits & ((1 << fractionBits) - 1);
        double magnitude = exponent == topExponent
                ? (fraction == 0 ? Double.POSITIVE_INFINITY : Double.NaN)
                : Math.scalb(
                        (double) fraction + (exponent == 0 ? 0 : 1 << fractionBits),
                        Math.max(exponent, 1) - topExponent / 2 - fractionBits);
        return bits >= 0x8000 ? -magnitude : magnitude;
    }

    /** Null stands for a refusal. */
    private static boolean isRight(Number given, ElementType to, Number got) {
        if (!Double.isFinite(given.doubleValue())) {
            return to.isFloat() ? given.equals(got) : got == null;
        }
        BigDecimal exact = exact(given);
        if (to.isInteger()) {
            BigInteger whole = exact.toBigInteger();
            BigInteger max = to == ElementType.UINT64
                    ? BigInteger.TWO.pow(64).subtract(BigInteger.ONE)
                    : BigInteger.valueOf(to.max());
            boolean fits = whole.compareTo(BigInteger.valueOf(to.min())) >= 0 && whole.compareTo(max) <= 0;
            return fits ? got != null && exact(got).toBigInteger().equals(whole) : got == null;
        }
        int[] format =
                switch (to) {
                    case FLOAT16 -> new int[] {10, 15};
                    case BFLOAT16 -> new int[] {7, 127};
                    case FLOAT32 -> new int[] {23, 127};
                    default -> new int[] {52, 1023};
                };
        if (got == null) {
            return Math.abs(given.doubleValue()) >= Math.scalb(2 - Math.scalb(1.0, -format[0] - 1), format[1]);
        }
        double ulp = Math.scalb(1.0, Math.max(Math.getExponent(given.doubleValue()), 1 - format[1]) - format[0]);
        return exact(got).subtract(exact).abs().multiply(BigDecimal.valueOf(2)).compareTo(new BigDecimal(ulp)) <= 0;
    }

    private static BigDecimal exact(Number number) {
        return number instanceof Double value ? new BigDecimal(value) : new BigDecimal(number.toString());
    }

    /** Returns mostly small numbers, then the edges of every type's range, then random bits. */
    private static UnsafeBuffer samples(ElementType type, int count, Random random) {
        UnsafeBuffer buffer = new UnsafeBuffer(new byte[count * type.bytes()]);
        for (int i = 0; i < count; i++) {
            int at = i * type.bytes();
            double edge =
                    Math.scalb(random.nextBoolean() ? 1.0 : -1.0, new int[] {0, 7, 8, 15, 16, 31, 32, 63, 64}[i % 9]);
            if (i < count - 400 || type == ElementType.BOOL) {
                Elements.putDouble(type, buffer, at, type.isFloat() ? random.nextDouble() * 1.9 : random.nextInt(2));
            } else if (i < count - 200) {
                Elements.putDouble(type, buffer, at, edge + (random.nextInt(5) - 2) / 2.0);
            } else {
                Elements.putBits(type.bytes(), buffer, at, random.nextLong());
            }
        }
        return buffer;
    }
}
