package io.millrace.internal.schedule;

import io.millrace.internal.plan.Batching;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The options that decide which records each step has.
 *
 * @param shuffles one for each dataset
 */
public record RunOptions(
        @Nullable MixRule mix, List<ShuffleRule> shuffles, Batching batching, int rank, int worldSize) {
    /** Returns the first dataset's shuffle, whose seed is that of the whole run. */
    ShuffleRule shuffle() {
        return shuffles.get(0);
    }

    /** Tells whether a dataset of a mix is shuffled otherwise than the first. */
    boolean hasOwnShuffle(int dataset) {
        return !shuffles.get(dataset).toString().equals(shuffle().toString());
    }

    /** Tells whether an epoch starts where the one before left each dataset. */
    boolean carriesOn() {
        return mix != null && mix.epochRecords() != MixRule.ALL_SEEN;
    }

    /** Tells whether an epoch that began under a version 1 checkpoint could have other batches than a new one. */
    boolean differsFromVersion1() {
        return mix != null || batching.isPooled();
    }
}
