package io.millrace.internal.plan;

import io.millrace.internal.order.Epochs;
import io.millrace.internal.scan.Lengths;
import io.millrace.source.Source;
import java.io.IOException;
import java.util.List;

/**
 * All that decides which records a rank gets at each step. Immutable.
 *
 * @param seed the seed of the order of batches within a pool
 */
public record Plan(
        Source source, Epochs epochs, long seed, Batching batching, int rank, int worldSize, FirstEpoch first) {
    /**
     * The epoch that a run starts or resumes in.
     *
     * @param earliest the first point that its batches can be delivered from
     * @param version1 whether it is grouped and dealt to ranks as it was under a version 1 checkpoint
     */
    public record FirstEpoch(EpochStart start, Bookmark earliest, boolean version1) {}

    /** Returns a planner of the steps from a bookmark to the end of its epoch, for so many threads. */
    public Planner from(Bookmark bookmark, int threads) {
        return batching.isPooled() ? new PooledPlanner(this, bookmark, threads) : new FixedPlanner(this, bookmark);
    }

    /** Returns the first point of an epoch that batches can be delivered from. */
    public Bookmark earliest(long epoch) {
        return isFirst(epoch) ? first.earliest() : Bookmark.startOf(epoch);
    }

    /** Returns the first position of a bookmark's batch, or of its pool. */
    public long position(Bookmark bookmark) {
        EpochStart start = start(bookmark.epoch());
        return start.position()
                + (batching.isPooled()
                        ? bookmark.pool() * batching.positionsInPool()
                        : (bookmark.step() - start.step()) * batching.batchSize());
    }

    /** Returns the start from which the rest of an epoch can be batched in another way. It may plan one pool. */
    public EpochStart restartAt(Bookmark bookmark) throws IOException {
        if (bookmark.batchInPool() > 0) {
            return new PooledPlanner(this, bookmark, 1).restart();
        }
        long end = Math.min(position(bookmark), epochs.epoch(bookmark.epoch()).size());
        return start(bookmark.epoch()).movedTo(bookmark.step(), end, List.of());
    }

    /** Returns a new reader of the lengths that batching goes by. */
    public Lengths lengths() {
        return new Lengths(source, batching.lengthColumn());
    }

    EpochStart start(long epoch) {
        return isFirst(epoch) ? first.start() : EpochStart.BEGINNING;
    }

    boolean followsVersion1(long epoch) {
        return first.version1() && isFirst(epoch);
    }

    private boolean isFirst(long epoch) {
        return epoch == first.earliest().epoch();
    }
}
