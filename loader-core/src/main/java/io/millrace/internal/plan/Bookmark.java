package io.millrace.internal.plan;

/**
 * A point between two steps: all that a checkpoint needs to know about progress.
 *
 * @param step the number of the next step in its epoch
 * @param pool the pool that the next step comes from; 0 for batches of a fixed size
 * @param batchInPool the next step's number within that pool; 0 for batches of a fixed size
 * @param poolHash a hash of that pool's lengths if some of its batches have been delivered, or else 0
 */
public record Bookmark(long epoch, long step, long pool, long batchInPool, long poolHash) {
    public Bookmark {
        if (epoch < 0 || step < 0 || pool < 0 || batchInPool < 0) {
            throw new IllegalArgumentException("epochs and steps count from 0; got epoch " + epoch + ", step " + step);
        }
    }

    /** Returns how many steps lie between this bookmark, the earliest of its epoch, and another step. */
    public long stepsTo(long later) {
        if (new Bookmark(epoch, later, 0, 0, 0).step < step) {
            throw new IllegalArgumentException("epoch " + epoch + " was resumed at step " + step
                    + " after its batch size or weights changed, so it cannot go back to step " + later
                    + "; resume from an earlier checkpoint");
        }
        return later - step;
    }

    public static Bookmark startOf(long epoch) {
        return new Bookmark(epoch, 0, 0, 0, 0);
    }
}
