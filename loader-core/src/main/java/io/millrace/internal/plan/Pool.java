package io.millrace.internal.plan;

import io.millrace.internal.hash.Hash;
import io.millrace.internal.io.Faults;
import io.millrace.internal.order.Order;
import io.millrace.internal.remote.RemoteSource;
import io.millrace.internal.scan.Lengths;
import io.millrace.internal.threads.Job;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * One stretch of an epoch's order, grouped into batches by its records' lengths. One thread plans it; many then read
 * it. Once they have all released it, it can become another pool of the same epoch.
 */
final class Pool extends Job {
    // Sets the keys of pools apart from those of the order.
    private static final long DOMAIN = 0x706f6f6c73L;
    private static final long HASH_FACTOR = 0xbf58476d1ce4e5b9L;

    private static final int FETCHED_AT_ONCE = 1 << 16;

    private final Plan plan;
    private final long epoch;
    private final boolean version1;
    private final Order order;
    private final Lengths lengths;
    private final Batcher batcher;
    private final AtomicInteger users = new AtomicInteger();
    private long number;
    private long[] ids = {};
    private long key;
    private long hash;
    private int batches;
    private @Nullable Throwable failure;
    private volatile boolean planned;

    Pool(Plan plan, long epoch, Order shared) {
        this.plan = plan;
        this.epoch = epoch;
        version1 = epoch == plan.version1Epoch();
        order = shared.fork();
        lengths = plan.lengths();
        boolean varied = !version1 && plan.epochs().isShuffled();
        Batching batching = plan.batching();
        batcher = batching.isPacked() ? new Packing(batching, varied) : new Budget(batching, varied);
    }

    /** Returns how many pools an order has. The last takes the remainder rather than leaving a small one. */
    static long count(Order order, Batching batching) {
        return order.size() == 0 ? 0 : Math.max(1, order.size() / batching.positionsInPool());
    }

    /** Returns the position after a pool's last. */
    static long end(long number, Order order, Batching batching) {
        return number + 1 < count(order, batching) ? (number + 1) * batching.positionsInPool() : order.size();
    }

    /** Becomes a pool that is yet to be planned, and that the caller holds. */
    Pool become(long newNumber) {
        number = newNumber;
        planned = false;
        failure = null;
        users.set(1);
        return this;
    }

    /** Plans the pool. A failure is kept for the step that needs it. */
    @Override
    protected int advance(int worker) {
        try {
            batches = Faults.guard(plan.source().name(), this::group);
        } catch (IOException | RuntimeException | Error e) {
            failure = e;
            batches = 1;
        }
        planned = true;
        return DONE;
    }

    boolean isPlanned() {
        return planned;
    }

    int batches() {
        return batches;
    }

    /** Returns a hash of the records' lengths. */
    long hash() {
        return hash;
    }

    void hold() {
        users.incrementAndGet();
    }

    void release() {
        users.decrementAndGet();
    }

    boolean isUnused() {
        return users.get() == 0;
    }

    void throwFailure() throws IOException {
        if (failure != null) {
            throw Faults.checked(failure);
        }
    }

    /** Fills in the rank's part of a batch, and the place after it. */
    void fill(int batch, Step step) throws IOException {
        throwFailure();
        // Ranks take all of a pool's rows in turn, so that small batches do not keep going to the same ones.
        long turn = version1 ? 0 : (key >>> 2) + batcher.rowsBefore(batch);
        batcher.fill(batch, Math.floorMod(plan.rank() - turn, plan.worldSize()), plan.worldSize(), step);
        for (int entry = 0; entry < step.count; entry++) {
            step.ids[entry] = ids[step.poolPositions[entry]];
        }
        step.firstPosition = number * plan.batching().positionsInPool();
        boolean endsPool = batch + 1 == batches;
        step.nextPool = endsPool ? number + 1 : number;
        step.nextBatchInPool = endsPool ? 0 : batch + 1;
        step.nextPoolHash = endsPool ? 0 : hash;
    }

    private int group() throws IOException {
        Batching batching = plan.batching();
        long first = number * batching.positionsInPool();
        int count = (int) (end(number, order, batching) - first);
        // An epoch's first pool comes before its window, and what is located together is fetched side by side.
        boolean fetches = ids.length == 0 && RemoteSource.isWithin(plan.source());
        if (ids.length < count) {
            ids = new long[count];
        }
        order.fill(first, 1, count, ids);
        int[] each = fetches ? lengths.of(ids, 0, count, FETCHED_AT_ONCE) : lengths.of(ids, 0, count);
        hash = count;
        for (int i = 0; i < count; i++) {
            each[i] = Math.min(each[i], batching.maxLength());
            hash = (hash + each[i]) * HASH_FACTOR;
        }
        key = Hash.of(Hash.of(Hash.of(plan.seed(), epoch), DOMAIN), number);
        return batcher.group(each, count, key, first + count == order.size());
    }
}
