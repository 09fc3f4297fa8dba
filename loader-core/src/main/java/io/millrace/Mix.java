package io.millrace;

import io.millrace.internal.schedule.MixRule;
import java.util.List;
import java.util.stream.Stream;

/**
 * Datasets with the same columns, drawn from by weight; see {@link Loader#builder(Mix)}. Immutable.
 *
 * <p>Each dataset is gone through pass after pass, ordered afresh by its own {@linkplain Dataset#shuffle() shuffle}, and
 * a pass delivers each of its records once. An empty dataset is left out. Ids are those of {@link Dataset#concat}.
 */
public final class Mix {

    private final List<Dataset> datasets;
    private final List<Double> weights;
    private final long epochRecords;
    private final boolean byTokens;

    private Mix(List<Dataset> datasets, List<Double> weights, long epochRecords, boolean byTokens) {
        this.datasets = datasets;
        this.weights = weights;
        this.epochRecords = epochRecords;
        this.byTokens = byTokens;
    }

    /**
     * Starts a mix. Weights are shares of the records drawn, and need not add up to 1. By default an epoch lasts until
     * every record of every dataset has come at least once; those that run out sooner start another pass.
     */
    public static Mix of(Dataset data, double weight) {
        return new Mix(List.of(), List.of(), MixRule.ALL_SEEN, false).and(data, weight);
    }

    public Mix and(Dataset data, double weight) {
        if (!(weight > 0 && Double.isFinite(weight))) {
            throw new IllegalArgumentException("the weight of " + data.name() + " must be above 0, not " + weight);
        }
        return new Mix(plus(datasets, data), plus(weights, weight), epochRecords, byTokens);
    }

    /**
     * Makes the weights shares of the tokens, or other samples, that the loader delivers: after truncation, and with
     * separators. Building a loader then reads every record's length.
     */
    public Mix byTokens() {
        return new Mix(datasets, weights, epochRecords, true);
    }

    /** Ends an epoch when the first dataset runs out. The others carry on from there in the next epoch. */
    public Mix untilFirstRunsOut() {
        return new Mix(datasets, weights, MixRule.FIRST_RUNS_OUT, byTokens);
    }

    /** Ends an epoch after so many records. Every dataset carries on from there in the next epoch. */
    public Mix until(long records) {
        if (records < 1) {
            throw new IllegalArgumentException("an epoch needs at least 1 record, not " + records);
        }
        return new Mix(datasets, weights, records, byTokens);
    }

    /** Returns the weights and the rule for the end of an epoch. */
    @Override
    public String toString() {
        return rule().toString();
    }

    List<Dataset> datasets() {
        return datasets;
    }

    MixRule rule() {
        return new MixRule(weights, epochRecords, byTokens);
    }

    private static <T> List<T> plus(List<T> list, T last) {
        return Stream.concat(list.stream(), Stream.of(last)).toList();
    }
}
