package io.millrace.schema;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A summary of a numeric column's elements; of a sparse column's stored values. The extremes are exact: a
 * {@code Double} for floats and a {@code Long} for integers, or a {@code BigInteger} for uint64 values past its range.
 *
 * @param count the finite elements, which the extremes, sums and histogram describe
 * @param min the least, or null if there are none
 * @param max the greatest, or null if there are none
 * @param sum their sum
 * @param sumOfSquares the sum of their squares
 * @param nonFinite the NaNs, infinities and missing values
 * @param missing the missing values: NaNs, or an integer type's {@linkplain ElementType#reserved reserved value}
 * @param histogram for n {@linkplain Column#histogramBreaks() breaks}, n + 1 counts: count i is of the elements from
 *     break i - 1 up to but excluding break i. Empty if the column has no breaks
 */
public record Statistics(
        long count,
        @Nullable Number min,
        @Nullable Number max,
        double sum,
        double sumOfSquares,
        long nonFinite,
        long missing,
        List<Long> histogram) {

    /** The statistics of no elements. */
    public static final Statistics EMPTY = new Statistics(0, null, null, 0, 0, 0, 0, List.of());

    public Statistics {
        histogram = List.copyOf(histogram);
    }

    /** Returns the mean of the finite elements, or NaN if there are none. */
    public double mean() {
        return sum / count;
    }

    /** Returns the statistics of both sets of elements. The histograms must have the same breaks, or one is lost. */
    public Statistics merge(Statistics other) {
        return new Statistics(
                count + other.count,
                extreme(min, other.min, -1),
                extreme(max, other.max, 1),
                sum + other.sum,
                sumOfSquares + other.sumOfSquares,
                nonFinite + other.nonFinite,
                missing + other.missing,
                mergeHistogram(other));
    }

    private List<Long> mergeHistogram(Statistics other) {
        if (histogram.size() == other.histogram.size()) {
            return IntStream.range(0, histogram.size())
                    .mapToObj(bin -> histogram.get(bin) + other.histogram.get(bin))
                    .toList();
        }
        if (count == 0) {
            return other.histogram;
        }
        return other.count == 0 ? histogram : List.of();
    }

    private static @Nullable Number extreme(@Nullable Number one, @Nullable Number other, int direction) {
        if (one == null || other == null) {
            return one == null ? other : one;
        }
        int order = one instanceof Double a && other instanceof Double b
                ? a.compareTo(b)
                : exact(one).compareTo(exact(other));
        return order * direction >= 0 ? one : other;
    }

    private static BigDecimal exact(Number number) {
        if (number instanceof BigInteger big) {
            return new BigDecimal(big);
        }
        return number instanceof Long whole ? BigDecimal.valueOf(whole) : new BigDecimal(number.doubleValue());
    }
}
