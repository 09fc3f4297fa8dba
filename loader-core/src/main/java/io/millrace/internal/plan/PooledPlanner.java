package io.millrace.internal.plan;

import io.millrace.internal.order.Order;
import io.millrace.internal.threads.Job;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Batches that depend on records' lengths. The order is cut into {@link Pool}s, each grouped on its own, so that starting
 * anywhere costs one pool's lengths and several pools can be planned at once.
 */
final class PooledPlanner implements Planner {
    private static final int THREADS_PER_POOL = 4;
    private static final int MAX_POSITIONS_AHEAD = 1 << 23;

    private final Plan plan;
    private final Order order;
    private final long epoch;
    private final Pools pools;
    private final int poolsAhead;
    private final long savedHash;
    // The current pool and, from the following one on, those that have been begun.
    private final List<Pool> begun = new ArrayList<>();
    private final ArrayDeque<Pool> passed = new ArrayDeque<>();
    private long step;
    private long batch;
    private long pool;
    // The pools between the current one and this have no batches.
    private volatile long following;
    // The records dropped from such pools, before and after the current one.
    private long droppedBefore;
    private long droppedAfter;

    PooledPlanner(Plan plan, Bookmark bookmark, int threads) {
        this.plan = plan;
        epoch = bookmark.epoch();
        order = plan.epochs().epoch(epoch);
        pools = new Pools(
                plan.start(epoch).position(), order.size(), plan.batching().positionsInPool());
        poolsAhead = Math.max(1, Math.min(threads / THREADS_PER_POOL, MAX_POSITIONS_AHEAD / pools.size()));
        step = bookmark.step();
        pool = bookmark.pool();
        following = pool + 1;
        batch = bookmark.batchInPool();
        savedHash = batch == 0 ? 0 : bookmark.poolHash();
    }

    @Override
    public boolean hasMore() throws IOException {
        while (pool < pools.count()
                && (batch > 0 || mayBeEmpty(pool))
                && batch >= planNow().batches()) {
            droppedAfter += droppedBefore + planNow().dropped();
            advance(planNow(), 0);
        }
        return pool < pools.count();
    }

    @Override
    public Bookmark skip(long steps) throws IOException {
        for (long left = steps; hasMore() && left > 0; ) {
            Pool current = planNow();
            long taken = Math.min(left, current.batches() - batch);
            advance(current, taken);
            left -= taken;
        }
        return new Bookmark(
                epoch,
                step,
                pool,
                batch,
                batch == 0 || begun.isEmpty() ? 0 : begun.get(0).hash());
    }

    @Override
    public boolean claim(int max, StepRange range) {
        if (!isPlanned(0)) {
            return false;
        }
        passEmptyPools();
        Pool current = begun.get(0);
        int count = (int) Math.min(max, current.batches() - batch);
        boolean endsPool = batch + count == current.batches();
        if (count == 0 || (endsPool && mayBeEmpty(following) && !hasBatches(1))) {
            return false;
        }
        range.epoch = epoch;
        range.order = order;
        range.first = step;
        range.count = count;
        range.endsEpoch = endsPool && following == pools.count();
        range.pool = current;
        range.firstInPool = (int) batch;
        range.droppedBefore = batch == 0 ? droppedBefore : 0;
        range.droppedAfter = range.endsEpoch ? droppedAfter : 0;
        current.hold();
        advance(current, count);
        return true;
    }

    @Override
    public @Nullable Job chore(long maxPosition) {
        boolean due = unbegun() < pools.count() && begun.size() <= poolsAhead;
        return due && pools.first(unbegun() + 1) - 1 <= maxPosition ? begin() : null;
    }

    @Override
    public long position() {
        long next = following;
        return pools.first(mayBeEmpty(next) ? next + 1 : next) - 1;
    }

    /** Does the work of {@link Plan#restartAt}, for the bookmark that the planner started from. */
    EpochStart restart() throws IOException {
        List<UndeliveredRecord> pending = pool < pools.count() ? planNow().pendingAfter(batch) : List.of();
        return plan.start(epoch).movedTo(step, pools.first(pool + 1), pending);
    }

    /** Only dropping, of long records or of the epoch's last batch, can leave a pool with no batches. */
    private boolean mayBeEmpty(long number) {
        return plan.batching().overlong() == Batching.Overlong.DROP
                ? number < pools.count()
                : number == pools.count() - 1 && plan.batching().dropLast();
    }

    private boolean isPlanned(int ahead) {
        return ahead < begun.size() && begun.get(ahead).isPlanned();
    }

    private boolean hasBatches(int ahead) {
        return isPlanned(ahead) && begun.get(ahead).batches() > 0;
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Other threads only read it.
    private void passEmptyPools() {
        while (isPlanned(1) && !hasBatches(1)) {
            droppedAfter += begun.get(1).dropped();
            pass(1);
            following++;
        }
    }

    private long unbegun() {
        return begun.isEmpty() ? pool : following + begun.size() - 1;
    }

    private Pool begin() {
        Pool oldest = passed.peek();
        Pool next = oldest != null && oldest.isUnused() ? passed.remove() : new Pool(plan, epoch, order, pools);
        begun.add(next.become(unbegun()));
        return next;
    }

    private Pool planNow() throws IOException {
        if (begun.isEmpty()) {
            Pool current = begin();
            current.advance(0);
            current.throwFailure();
            if (batch > 0 && savedHash != 0 && savedHash != current.hash()) {
                throw new IllegalArgumentException("the checkpoint comes from other data: the lengths of records in "
                        + plan.source().name()
                        + " have changed, so its batches would differ. Resume with the same data, or start afresh");
            }
        }
        return begun.get(0);
    }

    private void advance(Pool current, long steps) {
        step += steps;
        batch += steps;
        if (batch >= current.batches()) {
            pass(0);
            pool = following;
            following = pool + 1;
            batch = 0;
            droppedBefore = droppedAfter;
            droppedAfter = 0;
        }
    }

    private void pass(int ahead) {
        Pool done = begun.remove(ahead);
        passed.add(done);
        done.release();
    }
}
