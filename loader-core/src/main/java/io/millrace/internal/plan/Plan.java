package io.millrace.internal.plan;

import io.millrace.internal.order.Epochs;
import io.millrace.internal.scan.Lengths;
import io.millrace.source.Source;
import java.io.IOException;

/**
 * All that decides which records a rank gets at each step. Immutable.
 *
 * @param seed the seed of the order of batches within a pool
 * @param resumed the origin of the epoch that the run starts in
 * @param version1Epoch the epoch that is grouped and dealt as it was under a version 1 checkpoint, or -1
 */
public record Plan(
        Source source,
        Epochs epochs,
        long seed,
        Batching batching,
        int rank,
        int worldSize,
        Origin resumed,
        long version1Epoch) {
    /** Returns a planner of the steps from a place to the end of its epoch, for so many threads. */
    public Planner from(Place place, int threads) {
        return batching.isPooled() ? new PooledPlanner(this, place, threads) : new FixedPlanner(this, place);
    }

    /** Returns the first place of an epoch that batches can be delivered from. */
    public Place earliest(long epoch) {
        return origin(epoch).earliest();
    }

    /** Returns the first position of a place's batch, or of its pool. */
    public long position(Place place) {
        Origin origin = origin(place.epoch());
        return origin.position()
                + (batching.isPooled()
                        ? place.pool() * batching.positionsInPool()
                        : (place.step() - origin.step()) * batching.batchSize());
    }

    /** Returns what remains of an epoch at a place. Within a pool, it plans that pool. */
    public Leftover leftover(Place place) throws IOException {
        return place.batchInPool() > 0
                ? new PooledPlanner(this, place, 1).leftover()
                : Leftover.from(
                        Math.min(position(place), epochs.epoch(place.epoch()).size()));
    }

    /** Returns a new reader of the lengths that batching goes by. */
    public Lengths lengths() {
        return new Lengths(source, batching.lengthColumn());
    }

    Origin origin(long epoch) {
        return epoch == resumed.earliest().epoch() ? resumed : Origin.startOf(epoch);
    }
}
