package io.millrace.internal.kernel;

/**
 * Computes log(1 + x) to within a few units in the last place. {@link Math#log1p} is several times slower, and this
 * gives the same bits on every JDK and processor.
 */
final class Log1p {
    private static final double LN_2 = 0.6931471805599453;
    private static final long HALF_ROOT_2_BITS = Double.doubleToRawLongBits(Math.sqrt(0.5));
    private static final int FRACTION_BITS = 52;
    private static final double LARGEST = 0x1p1000;

    private Log1p() {}

    /** Replaces some values, after raising them to {@code least}. One of -1 or less becomes minus infinity. */
    static void apply(double[] values, int count, double least) {
        for (int i = 0; i < count; i++) {
            double x = Math.max(values[i], least);
            values[i] = x > -1 && x < LARGEST ? of(x) : x <= -1 ? Double.NEGATIVE_INFINITY : StrictMath.log1p(x);
        }
    }

    /** With 1 + x = 2^k (1 + f) and 1 + f within a factor of √2 of 1, it is k log 2 + 2 atanh(f / (2 + f)). */
    private static double of(double x) {
        int k = (int) ((Double.doubleToRawLongBits(1 + x) - HALF_ROOT_2_BITS) >> FRACTION_BITS);
        double inverse = Double.longBitsToDouble((long) (Double.MAX_EXPONENT - k) << FRACTION_BITS);
        double f = x * inverse + (inverse - 1);
        double s = f / (2 + f);
        double z = s * s;
        double w = z * z;
        double odd = 2.0 / 3 + w * (2.0 / 7 + w * (2.0 / 11 + w * (2.0 / 15 + w * (2.0 / 19))));
        double even = 2.0 / 5 + w * (2.0 / 9 + w * (2.0 / 13 + w * (2.0 / 17)));
        return k * LN_2 + (f - s * (f - z * (odd + z * even)));
    }
}
