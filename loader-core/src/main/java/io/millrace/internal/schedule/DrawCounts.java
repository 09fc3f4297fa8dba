package io.millrace.internal.schedule;

import io.millrace.schema.Limits;
import io.millrace.source.Source;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/** How many records each dataset of a mix gives in each epoch of an unbroken run. An empty dataset gives none. */
final class DrawCounts {
    private final MixRule rule;
    private final long[] sizes;
    // Shares of the records.
    private final double[] weights;
    private final List<BigDecimal> decimals;
    private final long[] onePass;

    /** Refuses a mix whose epochs would be too long. */
    DrawCounts(MixRule rule, Datasets datasets, List<Source> sources) throws IOException {
        this.rule = rule;
        sizes = sources.stream().mapToLong(Source::size).toArray();
        weights = new double[sizes.length];
        List<Long> tokens = rule.byTokens() ? datasets.tokens(sources) : List.of();
        for (int i = 0; i < sizes.length; i++) {
            weights[i] = sizes[i] == 0 ? 0 : rule.weights().get(i);
            if (rule.byTokens() && sizes[i] > 0) {
                if (tokens.get(i) == 0) {
                    throw new IllegalArgumentException(sources.get(i).name()
                            + " delivers no tokens, so it cannot have a share of them; leave it out");
                }
                weights[i] = weights[i] * (double) sizes[i] / (double) tokens.get(i);
            }
        }
        decimals = Arrays.stream(weights).mapToObj(MixRule::decimal).toList();
        onePass = untilEnd(sizes, rule.epochRecords());
    }

    /**
     * Returns each dataset's draws in all epochs before this one. Where they carry on, the totals are rounded in exact
     * arithmetic, so remainders carry over and no total ever falls. Otherwise what is left of a pass counts as drawn.
     */
    long[] before(long epoch) {
        if (rule.epochRecords() == MixRule.ALL_SEEN) {
            return each(i -> Math.multiplyExact(epoch, (onePass[i] + sizes[i] - 1) / sizes[i] * sizes[i]));
        }
        if (rule.epochRecords() == MixRule.FIRST_RUNS_OUT) {
            // The dataset that runs out first gives one pass in each epoch, and the others keep pace with it.
            int first = filled().reduce((a, b) -> times(sizes[a], b).compareTo(times(sizes[b], a)) <= 0 ? a : b)
                    .orElse(0);
            return each(i -> share(Math.multiplyExact(epoch, sizes[first]), i, decimals.get(first)));
        }
        return apportioned(Math.multiplyExact(epoch, rule.epochRecords()));
    }

    long[] within(long epoch) {
        if (rule.epochRecords() == MixRule.ALL_SEEN) {
            return onePass;
        }
        long[] start = before(epoch);
        long[] end = before(epoch + 1);
        return each(i -> end[i] - start[i]);
    }

    /**
     * Returns each dataset's draws in the rest of an epoch.
     *
     * @param due how many draws complete each dataset's first pass of the epoch
     * @param records how many remain, if the epoch ends after a number of them
     */
    long[] rest(long[] due, long records) {
        return rule.epochRecords() > 0 ? apportioned(records) : untilEnd(due, records);
    }

    /** Each dataset in turn takes its share of what those before it left, so they add up exactly. */
    private long[] apportioned(long records) {
        long[] draws = new long[sizes.length];
        long left = records;
        BigDecimal weightLeft = decimals.stream().reduce(BigDecimal.ZERO, BigDecimal::add);
        for (int i = 0; weightLeft.signum() > 0; i++) {
            draws[i] = share(left, i, weightLeft);
            left -= draws[i];
            weightLeft = weightLeft.subtract(decimals.get(i));
        }
        return draws;
    }

    private long[] untilEnd(long[] due, long records) {
        double totalWeight = Arrays.stream(weights).reduce(0, Double::sum);
        DoubleSummaryStatistics drawsPerWeight =
                filled().mapToDouble(i -> (double) due[i] / weights[i]).summaryStatistics();
        double scale = rule.epochRecords() == MixRule.ALL_SEEN
                ? drawsPerWeight.getMax()
                : rule.epochRecords() == MixRule.FIRST_RUNS_OUT
                        ? drawsPerWeight.getMin()
                        : (double) records / totalWeight;
        if (scale * totalWeight > (double) Limits.RECORDS) {
            throw new IllegalArgumentException("an epoch of the mix " + rule + " would pass the limit of 2^43 records;"
                    + " end it sooner with until()");
        }
        return each(i -> Math.round(scale * weights[i]));
    }

    private long share(long count, int dataset, BigDecimal whole) {
        return times(count, dataset).divide(whole, 0, RoundingMode.HALF_UP).longValueExact();
    }

    private BigDecimal times(long count, int dataset) {
        return BigDecimal.valueOf(count).multiply(decimals.get(dataset));
    }

    private IntStream filled() {
        return IntStream.range(0, sizes.length).filter(i -> sizes[i] > 0);
    }

    private long[] each(IntToLongFunction draws) {
        return IntStream.range(0, sizes.length)
                .mapToLong(i -> sizes[i] == 0 ? 0 : draws.applyAsLong(i))
                .toArray();
    }
}
