package io.millrace;

import io.millrace.internal.order.Hash;
import io.millrace.internal.order.MixedOrder;
import io.millrace.internal.order.Order;
import io.millrace.internal.order.Ordering;
import io.millrace.schema.Limits;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Datasets with the same columns, drawn from by weight; see {@link Loader#builder(Mix)}. Immutable.
 *
 * <p>Each dataset is gone through pass after pass, freshly shuffled each time, and a pass delivers each of its records
 * once. An empty dataset is left out. Ids are those of {@link Dataset#concat}.
 */
public final class Mix {
    private static final long ALL_SEEN = -1;
    private static final long FIRST_RUNS_OUT = -2;

    private final List<Dataset> datasets;
    private final List<Double> weights;
    private final long epochRecords;

    /** Takes, for an epoch, the draw that each dataset starts at and the number that it makes. */
    private record Mixed(List<Ordering> parts, LongFunction<long[]> firstDraws, LongFunction<long[]> draws, long seed)
            implements Ordering {
        /** Returns the first epoch's size. Until the first runs out, later ones may differ by a record per dataset. */
        @Override
        public long size() {
            return Arrays.stream(draws.apply(0)).sum();
        }

        @Override
        public long windowRecords() {
            return Math.min(
                    size() - 1,
                    parts.stream().mapToLong(Ordering::windowRecords).sum());
        }

        @Override
        public Order epoch(long epoch) {
            List<MixedOrder.Share> shares = new ArrayList<>();
            long[] firsts = firstDraws.apply(epoch);
            long[] counts = draws.apply(epoch);
            long firstId = 0;
            for (int i = 0; i < parts.size(); firstId += parts.get(i++).size()) {
                if (counts[i] > 0) {
                    shares.add(new MixedOrder.Share(parts.get(i), firstId, firsts[i], counts[i]));
                }
            }
            return new MixedOrder(shares, Hash.of(seed, epoch));
        }
    }

    private Mix(List<Dataset> datasets, List<Double> weights, long epochRecords) {
        this.datasets = datasets;
        this.weights = weights;
        this.epochRecords = epochRecords;
    }

    /**
     * Starts a mix. Weights are shares of the records drawn, and need not add up to 1. By default an epoch lasts until
     * every record of every dataset has come at least once; those that run out sooner start another pass.
     */
    public static Mix of(Dataset data, double weight) {
        return new Mix(List.of(), List.of(), ALL_SEEN).and(data, weight);
    }

    public Mix and(Dataset data, double weight) {
        if (!(weight > 0 && Double.isFinite(weight))) {
            throw new IllegalArgumentException("the weight of " + data.name() + " must be above 0, not " + weight);
        }
        return new Mix(plus(datasets, data), plus(weights, weight), epochRecords);
    }

    /** Ends an epoch when the first dataset runs out. The others carry on from there in the next epoch. */
    public Mix untilFirstRunsOut() {
        return new Mix(datasets, weights, FIRST_RUNS_OUT);
    }

    /** Ends an epoch after so many records. Every dataset carries on from there in the next epoch. */
    public Mix until(long records) {
        if (records < 1) {
            throw new IllegalArgumentException("an epoch needs at least 1 record, not " + records);
        }
        return new Mix(datasets, weights, records);
    }

    /** Returns the weights and the rule for the end of an epoch. */
    @Override
    public String toString() {
        String end = epochRecords == ALL_SEEN
                ? "all are seen"
                : epochRecords == FIRST_RUNS_OUT ? "the first runs out" : epochRecords + " records";
        // Double.toString differs between JDKs for a few numbers, and checkpoints compare this text.
        return weights.stream()
                .map(weight -> decimal(weight).stripTrailingZeros().toPlainString())
                .collect(Collectors.joining(" : ", "", " until " + end));
    }

    List<Dataset> datasets() {
        return datasets;
    }

    /** Orders the datasets, which are this mix's or earlier states of them. */
    Ordering ordering(List<Dataset> parts, Shuffle shuffle, @Nullable String lengthColumn) throws IOException {
        List<Ordering> orderings = new ArrayList<>();
        for (Dataset part : parts) {
            Shuffle own = shuffle.withSeed(Hash.of(shuffle.seed(), orderings.size()));
            orderings.add(Orderings.of(part.source(), own, lengthColumn));
        }
        long[] sizes = parts.stream().mapToLong(Dataset::size).toArray();
        double scale = drawsPerWeight(sizes);
        if (epochRecords == ALL_SEEN) {
            long[] draws = each(i -> sizes[i] == 0 ? 0 : Math.round(scale * weights.get(i)));
            long[] wholePasses = each(i -> sizes[i] == 0 ? 0 : (draws[i] + sizes[i] - 1) / sizes[i] * sizes[i]);
            return new Mixed(
                    orderings,
                    epoch -> each(i -> Math.multiplyExact(epoch, wholePasses[i])),
                    epoch -> draws,
                    shuffle.seed());
        }
        List<BigDecimal> exact = IntStream.range(0, sizes.length)
                .mapToObj(i -> sizes[i] == 0 ? BigDecimal.ZERO : decimal(weights.get(i)))
                .toList();
        Quota quota = epochRecords > 0 ? Quota.ofRecords(epochRecords, exact) : Quota.ofFirstToRunOut(sizes, exact);
        return new Mixed(orderings, quota::before, epoch -> drawsIn(epoch, quota), shuffle.seed());
    }

    private long[] drawsIn(long epoch, Quota quota) {
        long[] before = quota.before(epoch);
        long[] after = quota.before(epoch + 1);
        return each(i -> after[i] - before[i]);
    }

    private long[] each(IntToLongFunction ofDataset) {
        return IntStream.range(0, datasets.size()).mapToLong(ofDataset).toArray();
    }

    /** Returns an epoch's draws for each unit of weight, and refuses an epoch that is too long. */
    private double drawsPerWeight(long[] sizes) {
        int[] filled =
                IntStream.range(0, sizes.length).filter(i -> sizes[i] > 0).toArray();
        double totalWeight = 0;
        for (int i : filled) {
            totalWeight += weights.get(i);
        }
        var drawsPerWeight = Arrays.stream(filled)
                .mapToDouble(i -> (double) sizes[i] / weights.get(i))
                .summaryStatistics();
        double scale = epochRecords == ALL_SEEN
                ? drawsPerWeight.getMax()
                : epochRecords == FIRST_RUNS_OUT ? drawsPerWeight.getMin() : (double) epochRecords / totalWeight;
        if (filled.length > 0 && scale * totalWeight > (double) Limits.RECORDS) {
            throw new IllegalArgumentException("an epoch of the mix " + this + " would pass the limit of 2^43 records;"
                    + " end it sooner with until()");
        }
        return scale;
    }

    private static BigDecimal decimal(double weight) {
        return new BigDecimal(weight).round(MathContext.DECIMAL64);
    }

    private static <T> List<T> plus(List<T> list, T last) {
        return Stream.concat(list.stream(), Stream.of(last)).toList();
    }
}
