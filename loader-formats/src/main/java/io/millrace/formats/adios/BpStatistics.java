package io.millrace.formats.adios;

import io.millrace.schema.Statistics;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a writer recorded about a block, or about all blocks of a variable. Of complex values it describes the
 * magnitudes. The extremes are {@code Double}s, {@code Long}s, or {@code BigInteger}s past a long's range.
 *
 * @param min the least value, or null if none is finite
 * @param max the greatest value, or null if none is finite
 * @param sums the count and sums, or null unless the writer kept full statistics
 * @param histogram the histogram, or null if the writer kept none
 * @param parts for complex values, the statistics of the real and of the imaginary parts; otherwise empty
 */
public record BpStatistics(
        @Nullable Number min,
        @Nullable Number max,
        @Nullable Sums sums,
        @Nullable Histogram histogram,
        List<BpStatistics> parts) {

    /**
     * The totals of the finite values. ADIOS squares in the values' own type, so large integers overflow.
     *
     * @param count how many there are
     * @param sum their sum
     * @param sumOfSquares the sum of their squares
     */
    public record Sums(long count, double sum, double sumOfSquares) {
        public double mean() {
            return sum / count;
        }

        public double standardDeviation() {
            return Math.sqrt(Math.max(0, sumOfSquares / count - mean() * mean()));
        }

        Sums merge(Sums other) {
            return new Sums(count + other.count, sum + other.sum, sumOfSquares + other.sumOfSquares);
        }
    }

    /**
     * Counts of values between breaks.
     *
     * @param breaks n ascending values
     * @param counts n + 1 counts: count i is of the values from break i - 1 up to but excluding break i
     */
    public record Histogram(List<Double> breaks, List<Long> counts) {
        public Histogram {
            breaks = List.copyOf(breaks);
            counts = List.copyOf(counts);
        }

        @Nullable
        Histogram merge(Histogram other) {
            if (!breaks.equals(other.breaks)) {
                return null;
            }
            return new Histogram(
                    breaks,
                    IntStream.range(0, counts.size())
                            .mapToObj(bin -> counts.get(bin) + other.counts.get(bin))
                            .toList());
        }
    }

    public BpStatistics {
        parts = List.copyOf(parts);
    }

    static BpStatistics ofRange(@Nullable Number min, @Nullable Number max) {
        return new BpStatistics(min, max, null, null, List.of());
    }

    static BpStatistics ofValue(Number value) {
        double number = value.doubleValue();
        return Double.isFinite(number)
                ? new BpStatistics(value, value, new Sums(1, number, number * number), null, List.of())
                : new BpStatistics(null, null, new Sums(0, 0, 0), null, List.of());
    }

    /** Tells whether an extreme is NaN or infinite, and so says nothing of the finite values. */
    boolean hasUselessBound() {
        return (min != null && !Double.isFinite(min.doubleValue()))
                || (max != null && !Double.isFinite(max.doubleValue()));
    }

    /** Returns the statistics of both sets of values. What only one of them has is dropped. */
    BpStatistics merge(BpStatistics other) {
        if (min == null || other.min == null) {
            return min == null ? other : this;
        }
        Statistics range = range().merge(other.range());
        return new BpStatistics(
                range.min(),
                range.max(),
                sums == null || other.sums == null ? null : sums.merge(other.sums),
                histogram == null || other.histogram == null ? null : histogram.merge(other.histogram),
                IntStream.range(0, Math.min(parts.size(), other.parts.size()))
                        .mapToObj(part -> parts.get(part).merge(other.parts.get(part)))
                        .toList());
    }

    private Statistics range() {
        return new Statistics(0, min, max, 0, 0, 0, 0, List.of());
    }
}
