package io.millrace.internal.kernel;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import org.jspecify.annotations.Nullable;

/**
 * What is done to each element, in this order: log1p, a fill of NaNs, standardizing, scaling, and another fill. For one
 * thread.
 */
public final class Arithmetic {
    private final double earlyFill;
    private final double[] centers;
    private final double[] factors;
    private final double scale;
    private final double lateFill;
    private boolean missingIntegers;
    private @Nullable Log1p log;
    // The per-feature numbers, scaled, and repeated so that a tile can start at any feature. For floats a centre is
    // split in two, since rounding it to one float could be a large error beside the spread.
    private final double[] doubleCenters;
    private final double[] doubleFactors;
    private final float[] highCenters;
    private final float[] lowCenters;
    private final float[] floatFactors;

    /**
     * Takes NaN for a fill that is not wanted, and empty arrays for no standardizing. Otherwise element i becomes
     * {@code (value - centers[f]) * factors[f]}, where f is i modulo their length. An early fill needs standardizing.
     */
    public Arithmetic(double earlyFill, double[] centers, double[] factors, double scale, double lateFill) {
        this.earlyFill = earlyFill;
        this.centers = centers;
        this.factors = factors;
        this.scale = scale;
        this.lateFill = lateFill;
        int length = centers.length == 0 ? 0 : centers.length + Converter.TILE + Kernels.SLACK;
        doubleCenters = new double[length];
        doubleFactors = new double[length];
        highCenters = new float[length];
        lowCenters = new float[length];
        floatFactors = new float[length];
        for (int i = 0; i < length; i++) {
            doubleCenters[i] = centers[i % centers.length];
            doubleFactors[i] = factors[i % centers.length] * scale;
            highCenters[i] = (float) doubleCenters[i];
            lowCenters[i] = (float) (doubleCenters[i] - highCenters[i]);
            floatFactors[i] = (float) doubleFactors[i];
        }
    }

    public static Arithmetic none() {
        return new Arithmetic(Double.NaN, new double[0], new double[0], 1, Double.NaN);
    }

    /** Returns the same for integers whose reserved value is missing. That is filled as a NaN is. */
    public Arithmetic withMissingIntegers() {
        Arithmetic same = new Arithmetic(earlyFill, centers, factors, scale, lateFill);
        same.missingIntegers = true;
        same.log = log;
        return same;
    }

    /** Returns the same after log1p of values that are first raised to {@code least}. */
    public Arithmetic afterLog1p(double least) {
        Arithmetic same = new Arithmetic(earlyFill, centers, factors, scale, lateFill);
        same.missingIntegers = missingIntegers;
        same.log = new Log1p(least);
        return same;
    }

    boolean takesLog() {
        return log != null;
    }

    public boolean hasMissingIntegers() {
        return missingIntegers;
    }

    /** Returns what a missing element becomes: NaN if nothing fills it. */
    double ofMissing(long element) {
        if (onlyScales() || Double.isNaN(earlyFill)) {
            return lateFill;
        }
        int feature = (int) (element % centers.length);
        return (earlyFill - doubleCenters[feature]) * doubleFactors[feature];
    }

    /** Tells whether it leaves the numbers as they are. Missing integers are none of them. */
    public boolean isNone() {
        return isProduct() && scale == 1;
    }

    /** Tells whether it does no more than multiply. */
    boolean isProduct() {
        return onlyScales() && !takesLog() && (missingIntegers || Double.isNaN(lateFill));
    }

    /** Returns the part for one of some interleaved channels. The features are one, or a multiple of the channels. */
    public Arithmetic channel(int channel, int channels) {
        if (centers.length <= 1) {
            return this;
        }
        double[] ownCenters = new double[centers.length / channels];
        double[] ownFactors = new double[ownCenters.length];
        for (int i = 0; i < ownCenters.length; i++) {
            ownCenters[i] = centers[i * channels + channel];
            ownFactors[i] = factors[i * channels + channel];
        }
        Arithmetic own = new Arithmetic(earlyFill, ownCenters, ownFactors, scale, lateFill);
        own.missingIntegers = missingIntegers;
        own.log = log;
        return own;
    }

    /**
     * Returns three constants for each channel, with which a level from 0 to 255 becomes {@code (level - high - low) *
     * factor} in float32. Returns none if the channels differ in another way, or if a result might not be finite.
     */
    public float[] channelConstants(int channels) {
        float[] constants = new float[3 * channels];
        boolean serves = !takesLog() && (centers.length <= 1 || centers.length == channels);
        for (int channel = 0; channel < channels; channel++) {
            float high = onlyScales() ? 0 : highCenters[channel];
            float factor = onlyScales() ? (float) scale : floatFactors[channel];
            constants[3 * channel] = high;
            constants[3 * channel + 1] = onlyScales() ? 0 : lowCenters[channel];
            constants[3 * channel + 2] = factor;
            serves &= Float.isFinite(2 * (Math.abs(high) + 0xFF) * factor);
        }
        return serves ? constants : new float[0];
    }

    /** Tells whether the result can be larger than a limit, given inputs up to {@code magnitude}. */
    boolean mayOverflow(double magnitude, double limit) {
        return centers.length > 0 || takesLog() || magnitude * Math.abs(scale) > limit;
    }

    /** Returns an integer's result, truncated, or null if it has no exact one. A scale counts as it is written. */
    @Nullable
    BigInteger applyExactly(Number integer) {
        if (!onlyScales()) {
            return null;
        }
        BigDecimal binary = new BigDecimal(scale);
        BigDecimal decimal = binary.round(new MathContext(15));
        return new BigDecimal(integer.toString())
                .multiply(decimal.doubleValue() == scale && scale != Math.rint(scale) ? decimal : binary)
                .toBigInteger();
    }

    /** Returns the factor that the widening kernel applies; {@link #finish(float[], int, long)} does the rest. */
    float kernelFactor() {
        return onlyScales() ? (float) scale : 1;
    }

    void finish(float[] values, int count, long firstElement) {
        if (!onlyScales()) {
            fill(values, count, (float) earlyFill);
            int phase = (int) (firstElement % centers.length);
            Kernels.BEST.standardize(values, count, highCenters, lowCenters, floatFactors, phase);
        }
        fill(values, count, (float) lateFill);
    }

    void apply(double[] values, int count, long firstElement) {
        if (log != null) {
            log.apply(values, count);
        }
        if (!onlyScales()) {
            fill(values, count, earlyFill);
            Kernels.BEST.standardize(
                    values, count, doubleCenters, doubleFactors, (int) (firstElement % centers.length));
        } else if (scale != 1) {
            for (int i = 0; i < count; i++) {
                values[i] *= scale;
            }
        }
        fill(values, count, lateFill);
    }

    private boolean onlyScales() {
        return centers.length == 0;
    }

    private static void fill(float[] values, int count, float fill) {
        if (!Float.isNaN(fill)) {
            Kernels.BEST.fill(values, count, fill);
        }
    }

    private static void fill(double[] values, int count, double fill) {
        if (!Double.isNaN(fill)) {
            Kernels.BEST.fill(values, count, fill);
        }
    }
}
