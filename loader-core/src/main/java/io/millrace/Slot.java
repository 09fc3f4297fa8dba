package io.millrace;

import io.millrace.internal.assembly.TensorData;
import io.millrace.internal.order.Order;
import io.millrace.internal.plan.Step;
import io.millrace.internal.prefetch.Prefetcher;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The pooled memory behind one {@link Batch} after another. It is reused once every hold on it has ended. */
final class Slot implements Prefetcher.Item {
    final Pipeline pipeline;
    final Step step = new Step();
    final TensorData[] data;
    final Tensor.Buffers[] buffers;

    private final AtomicInteger holds = new AtomicInteger();
    private @Nullable Cursor cursor;

    /** The step's records as an order. */
    private final class Records implements Order {
        @Override
        public long size() {
            return step.count();
        }

        @Override
        public long idAt(long position) {
            return step.ids()[(int) position];
        }

        @Override
        public Order fork() {
            return this;
        }

        @Override
        public void upcoming(long from, long to, int rank, int worldSize, Runs runs) {}
    }

    Slot(Pipeline pipeline) {
        this.pipeline = pipeline;
        data = pipeline.fields().stream().map(TensorData::new).toArray(TensorData[]::new);
        buffers = Arrays.stream(data).map(Tensor.Buffers::new).toArray(Tensor.Buffers[]::new);
    }

    /** Takes the first hold on an idle slot. */
    void acquire() {
        holds.lazySet(1);
    }

    void hold() {
        holds.incrementAndGet();
    }

    /** Ends a hold that is not the prefetcher's. */
    void release() {
        if (reclaim()) {
            pipeline.recycle(this);
        }
    }

    @Override
    public boolean reclaim() {
        return holds.decrementAndGet() == 0;
    }

    @Override
    public long bytes() {
        long bytes = (long) step.count() * Long.BYTES;
        return bytes + tensorBytes();
    }

    long tensorBytes() {
        long bytes = 0;
        for (TensorData tensor : data) {
            bytes += tensor.bytes();
        }
        return bytes;
    }

    Cursor newCursor() {
        cursor = cursor != null && cursor.isExpired()
                ? new Cursor(cursor)
                : new Cursor(pipeline.data(), new Records(), true);
        return cursor;
    }
}
