package io.millrace.internal.schedule;

import io.millrace.internal.order.Epochs;
import io.millrace.internal.plan.Batching;
import io.millrace.internal.plan.Origin;
import io.millrace.internal.plan.Plan;
import io.millrace.source.Source;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The options that decide which records each step has.
 *
 * @param shuffles one for each dataset
 */
public record Recipe(@Nullable MixRule mix, List<ShuffleRule> shuffles, Batching batching, int rank, int worldSize) {
    /** Returns the first dataset's shuffle, whose seed is that of the whole run. */
    public ShuffleRule shuffle() {
        return shuffles.get(0);
    }

    /** Returns the recipe with the batch size and the weights of a checkpoint's setup. */
    Recipe asIn(Map<String, String> setup) {
        return new Recipe(mix == null ? null : mix.asIn(setup), shuffles, batching.withSizesOf(setup), rank, worldSize);
    }

    Plan plan(Source whole, Epochs epochs, Origin resumed, long version1Epoch) {
        return new Plan(whole, epochs, shuffle().seed(), batching, rank, worldSize, resumed, version1Epoch);
    }

    /** Tells whether a dataset of a mix is shuffled otherwise than the first. */
    boolean hasOwnShuffle(int dataset) {
        return !shuffles.get(dataset).toString().equals(shuffle().toString());
    }

    /** Tells whether an epoch starts where the one before left each dataset. */
    boolean carriesOn() {
        return mix != null && mix.carriesOn();
    }

    /** Tells whether an epoch that began under a version 1 checkpoint could have other batches than a new one. */
    boolean differsFromVersion1() {
        return mix != null || batching.isPooled();
    }
}
