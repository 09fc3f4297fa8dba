package io.millrace.internal.kernel;

/**
 * Computes log(1 + x) to within a few units in the last place. {@link Math#log1p} is several times slower, and this
 * gives the same bits on every JDK and processor. For one thread.
 *
 * <p>With 1 + x = 2^k (1 + f), and 1 + f within a factor of the root of 2 of 1, it is k log 2 + 2 atanh(f / (2 + f)).
 */
final class Log1p {
    private static final double LN_2 = 0.6931471805599453;
    private static final long HALF_ROOT_2_BITS = Double.doubleToRawLongBits(Math.sqrt(0.5));
    private static final int FRACTION_BITS = 52;
    private static final double LARGEST = 0x1p1000;

    private final double least;
    private final double[] logsOfPowers = new double[Converter.TILE];

    /** Takes what smaller values are first raised to. */
    Log1p(double least) {
        this.least = least;
    }

    /** Replaces up to a tile of values. One of -1 or less becomes minus infinity. */
    void apply(double[] values, int count) {
        reduce(values, logsOfPowers, count, least);
        addSeries(values, logsOfPowers, count);
    }

    /** Leaves f in the values. A NaN takes the usual way, so that missing values cost no mispredicted branch. */
    private static void reduce(double[] values, double[] logsOfPowers, int count, double least) {
        for (int i = 0; i < count; i++) {
            double x = values[i] < least ? least : values[i];
            int k = (int) ((Double.doubleToRawLongBits(1 + x) - HALF_ROOT_2_BITS) >> FRACTION_BITS);
            double inverse = Double.longBitsToDouble((long) (Double.MAX_EXPONENT - k) << FRACTION_BITS);
            values[i] = x * inverse + (inverse - 1);
            logsOfPowers[i] = k * LN_2;
            if (x <= -1 || x >= LARGEST) {
                values[i] = 0;
                logsOfPowers[i] = StrictMath.log1p(Math.max(x, -1));
            }
        }
    }

    /** A loop of its own, which the compiler can vectorize. */
    private static void addSeries(double[] values, double[] logsOfPowers, int count) {
        for (int i = 0; i < count; i++) {
            double f = values[i];
            double s = f / (2 + f);
            double z = s * s;
            double tail = 2.0 / 11 + z * (2.0 / 13 + z * (2.0 / 15 + z * (2.0 / 17 + z * (2.0 / 19))));
            double series = z * (2.0 / 3 + z * (2.0 / 5 + z * (2.0 / 7 + z * (2.0 / 9 + z * tail))));
            values[i] = logsOfPowers[i] + (f - s * (f - series));
        }
    }
}
