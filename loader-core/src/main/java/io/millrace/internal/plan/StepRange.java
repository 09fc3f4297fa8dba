package io.millrace.internal.plan;

import io.millrace.internal.order.Order;
import org.jspecify.annotations.Nullable;

/** Consecutive steps of an epoch, which a {@link StepResolver} works out one by one. Reusable. */
public final class StepRange {
    long epoch;
    long first;
    int count;
    boolean endsEpoch;

    @Nullable
    Order order;

    // At a fixed size: the first step's first position.
    long firstPosition;

    // With a budget or packing: the pool of all these steps, and the first one's number within it.
    @Nullable
    Pool pool;

    int firstInPool;
    // The records dropped from pools that have no batches, before the first step, and after the last.
    long droppedBefore;
    long droppedAfter;

    public int count() {
        return count;
    }

    /** Says that the steps have been resolved, so that their pool's memory can be used again. */
    public void release() {
        if (pool != null) {
            pool.release();
            pool = null;
        }
    }
}
