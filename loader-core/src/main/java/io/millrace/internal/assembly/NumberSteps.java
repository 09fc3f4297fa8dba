package io.millrace.internal.assembly;

import java.util.List;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/**
 * The arithmetic on a column's values. However a field orders its steps, they come to these, in this order. A step that
 * cannot follow those so far is refused, in a message that names the {@code column}.
 *
 * @param logLeast what values are raised to before log1p; NaN for no log1p
 * @param earlyFill replaces NaN before standardizing; NaN for no fill
 * @param lateFill replaces NaN last of all; NaN for no fill
 * @param allowsMissing whether missing values may be delivered as they are
 */
public record NumberSteps(
        double logLeast,
        double earlyFill,
        @Nullable Moments moments,
        double scale,
        double lateFill,
        boolean allowsMissing) {
    static final NumberSteps NONE = new NumberSteps(Double.NaN, Double.NaN, null, 1, Double.NaN, false);

    /** Takes the logarithm, also of any fill so far. */
    public NumberSteps log1p(String column, double least) {
        if (takesLog() || scales()) {
            throw new IllegalArgumentException(
                    "take log1p of column \"" + column + "\" once, before scaling or normalizing it");
        }
        double fill = Math.max(lateFill, least);
        if (fill <= -1) {
            throw new IllegalArgumentException("column \"" + column + "\" is filled with " + fill
                    + ", but log1p needs more than -1; fill it after log1p");
        }
        return new NumberSteps(least, earlyFill, moments, scale, StrictMath.log1p(fill), allowsMissing);
    }

    public NumberSteps standardize(String column, Moments fitted) {
        if (scales()) {
            throw new IllegalArgumentException("a standardizer is fitted on stored values, so standardize column \""
                    + column + "\" once, before scaling it");
        }
        if (takesLog()) {
            throw new IllegalArgumentException(
                    "a standardizer is fitted on stored values, so after log1p give column \"" + column
                            + "\" its mean and deviation with normalize");
        }
        return centered(fitted);
    }

    /** (value * scale - mean) / deviation is (value - mean / scale) / deviation * scale. */
    public NumberSteps normalize(String column, List<Double> means, List<Double> deviations) {
        if (moments != null || scale == 0) {
            throw new IllegalArgumentException("column \"" + column
                    + "\" can be normalized or standardized only once, and not after a scale of 0");
        }
        return centered(
                new Moments(true, means.stream().map(mean -> mean / scale).toList(), deviations, false));
    }

    public NumberSteps times(double factor) {
        return new NumberSteps(logLeast, earlyFill, moments, scale * factor, lateFill * factor, allowsMissing);
    }

    /** Replaces the NaNs that earlier fills have left. A fill with NaN allows them. */
    public NumberSteps fill(double value) {
        return new NumberSteps(
                logLeast,
                earlyFill,
                moments,
                scale,
                Double.isNaN(lateFill) ? value : lateFill,
                allowsMissing || Double.isNaN(value));
    }

    boolean takesLog() {
        return !Double.isNaN(logLeast);
    }

    /** Tells whether values are multiplied or standardized. */
    boolean scales() {
        return scale != 1 || moments != null;
    }

    boolean handlesMissing() {
        return allowsMissing || !Double.isNaN(earlyFill) || !Double.isNaN(lateFill);
    }

    /** Returns all that a NaN can become. */
    double[] fills() {
        DoubleStream.Builder fills = DoubleStream.builder().add(lateFill);
        for (int i = 0; moments != null && i < moments.means().size(); i++) {
            fills.add((earlyFill - moments.means().get(i)) * moments.factor(i) * scale);
        }
        return fills.build().filter(fill -> !Double.isNaN(fill)).toArray();
    }

    private NumberSteps centered(Moments by) {
        return new NumberSteps(logLeast, lateFill / scale, by, scale, Double.NaN, allowsMissing);
    }
}
