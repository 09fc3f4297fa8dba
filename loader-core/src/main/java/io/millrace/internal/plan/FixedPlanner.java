package io.millrace.internal.plan;

import io.millrace.internal.order.Order;
import java.util.concurrent.atomic.AtomicLong;

/** Batches of a fixed size, each of the positions that follow those of the one before. */
final class FixedPlanner implements Planner {
    private final Order order;
    private final long epoch;
    private final int batchSize;
    // The position that step 0 would start at, had the epoch always had this batch size.
    private final long zero;
    private final long steps;
    private final AtomicLong next = new AtomicLong();

    FixedPlanner(Plan plan, Bookmark bookmark) {
        order = plan.epochs().epoch(bookmark.epoch());
        epoch = bookmark.epoch();
        batchSize = plan.batching().batchSize();
        zero = plan.position(Bookmark.startOf(epoch));
        steps = (order.size() - zero + (plan.batching().dropLast() ? 0 : batchSize - 1)) / batchSize;
        skip(bookmark.step());
    }

    @Override
    public boolean hasMore() {
        return next.get() < steps;
    }

    @Override
    public Bookmark skip(long count) {
        return new Bookmark(epoch, next.addAndGet(Math.min(count, steps - next.get())), 0, 0, 0);
    }

    @Override
    public boolean claim(int max, StepRange range) {
        range.epoch = epoch;
        range.order = order;
        range.first = next.get();
        range.firstPosition = zero + range.first * batchSize;
        range.count = (int) Math.min(max, steps - range.first);
        range.endsEpoch = range.first + range.count == steps;
        next.lazySet(range.first + range.count);
        return range.count > 0;
    }

    @Override
    public long position() {
        return Math.min(zero + (next.get() + 1) * batchSize, order.size()) - 1;
    }
}
