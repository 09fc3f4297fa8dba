package io.millrace.internal.plan;

import io.millrace.internal.order.Hash;
import io.millrace.internal.order.Order;
import io.millrace.internal.scan.Lengths;
import java.io.IOException;

/**
 * Batches that depend on records' lengths. The order is cut into pools of positions, each grouped on its own, so that
 * starting anywhere costs one pool's lengths. The last pool takes the remainder rather than leaving a small one.
 */
final class PooledPlanner implements Planner {
    // Sets the keys of pools apart from those of the order.
    private static final long DOMAIN = 0x706f6f6c73L;

    private final Plan plan;
    private final Order order;
    private final Lengths lengths;
    private final Grouping grouping;
    private final long epoch;
    private final int poolSize;
    private final long pools;
    private long[] ids = {};
    private long step;
    private long pool;
    private long batch;
    private long loadedPool = -1;
    private int batches;
    private volatile long position;

    PooledPlanner(Plan plan, Place place) {
        this.plan = plan;
        order = plan.ordering().epoch(place.epoch());
        lengths = plan.lengths();
        grouping = plan.batching().isPacked() ? new Packing(plan.batching()) : new Budget(plan.batching());
        epoch = place.epoch();
        poolSize = plan.batching().positionsInPool();
        pools = order.size() == 0 ? 0 : Math.max(1, order.size() / poolSize);
        step = place.step();
        pool = place.pool();
        batch = place.batchInPool();
        position = Math.min(pool, pools) * poolSize;
    }

    @Override
    public boolean hasMore() throws IOException {
        // Only dropping the epoch's last batch can leave a pool with none, so other pools need not be read to tell.
        if (pool < pools && (batch > 0 || (pool == pools - 1 && plan.batching().dropLast()))) {
            load();
            advance(0);
        }
        return pool < pools;
    }

    @Override
    public void next(Step next) throws IOException {
        load();
        grouping.fill((int) batch, plan.rank(), plan.worldSize(), next);
        next.order = null;
        next.epoch = epoch;
        next.number = step;
        advance(1);
        next.nextPool = pool;
        next.nextBatchInPool = batch;
        next.last = !hasMore();
    }

    @Override
    public Place skip(long steps) throws IOException {
        for (long left = steps; left > 0 && hasMore(); ) {
            load();
            long taken = Math.min(left, batches - batch);
            advance(taken);
            left -= taken;
        }
        return new Place(epoch, step, pool, batch);
    }

    @Override
    public long position() {
        return position;
    }

    private void advance(long steps) {
        step += steps;
        batch += steps;
        if (batch >= batches) {
            pool++;
            batch = 0;
        }
    }

    private void load() throws IOException {
        if (loadedPool == pool) {
            return;
        }
        boolean last = pool == pools - 1;
        long first = pool * poolSize;
        int count = last ? (int) (order.size() - first) : poolSize;
        position = first + count;
        if (ids.length < count) {
            ids = new long[count];
        }
        order.fill(first, 1, count, ids);
        int[] each = lengths.of(ids, 0, count);
        int maxLength = plan.batching().maxLength();
        for (int i = 0; i < count; i++) {
            each[i] = Math.min(each[i], maxLength);
        }
        batches = grouping.group(ids, each, count, Hash.of(Hash.of(Hash.of(plan.seed(), epoch), DOMAIN), pool), last);
        loadedPool = pool;
    }
}
