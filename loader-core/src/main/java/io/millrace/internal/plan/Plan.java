package io.millrace.internal.plan;

import io.millrace.internal.order.Ordering;
import io.millrace.internal.scan.Lengths;
import io.millrace.source.Source;

/**
 * All that decides which records a rank gets at each step. Immutable.
 *
 * @param seed the seed of the order of batches within a pool
 */
public record Plan(Source source, Ordering ordering, long seed, Batching batching, int rank, int worldSize) {
    /** Returns a planner of the steps from a place to the end of its epoch. */
    public Planner from(Place place) {
        return batching.isPooled() ? new PooledPlanner(this, place) : new FixedPlanner(this, place);
    }

    /** Returns a new reader of the lengths that batching goes by. */
    public Lengths lengths() {
        return new Lengths(source, batching.lengthColumn());
    }
}
