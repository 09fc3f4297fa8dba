package io.millrace.internal.plan;

import io.millrace.internal.order.Order;
import io.millrace.internal.order.RecordRandom;
import io.millrace.internal.scan.Lengths;
import java.io.IOException;
import java.util.Objects;
import org.agrona.collections.Long2LongCounterMap;
import org.jspecify.annotations.Nullable;

/** Does the part of planning a step that threads can do side by side. For one thread. */
public final class StepResolver {
    private final Plan plan;
    private @Nullable Order shared;
    private @Nullable Order own;
    private @Nullable Lengths lengths;
    private long[] globalIds = {};
    private final Long2LongCounterMap comings = new Long2LongCounterMap(0);

    public StepResolver(Plan plan) {
        this.plan = plan;
    }

    /** Works out one of a range's steps. At a fixed size, rank r takes the positions that are r modulo the world size. */
    @SuppressWarnings("ReferenceEquality") // Storing a reference pays the collector's barrier.
    public void resolve(StepRange range, int index, Step step) throws IOException {
        Order order = Objects.requireNonNull(range.order);
        if (step.order != order) {
            step.order = order;
        }
        step.epoch = range.epoch;
        step.number = range.first + index;
        step.last = range.endsEpoch && index == range.count - 1;
        if (range.pool != null) {
            range.pool.fill(range.firstInPool + index, step);
            step.overlong += (index == 0 ? range.droppedBefore : 0) + (step.last ? range.droppedAfter : 0);
            return;
        }
        step.firstPosition =
                range.firstPosition + (long) index * plan.batching().batchSize();
        step.globalRecords = (int) Math.min(plan.batching().batchSize(), order.size() - step.firstPosition);
        step.globalSamples = Step.UNKNOWN;
        int worldSize = plan.worldSize();
        int skipped = skipped(step);
        step.count = (int) (((long) step.globalRecords - skipped + worldSize - 1) / worldSize);
        step.rows = step.count;
        step.reserve(step.count);
        fork(order).fill(step.firstPosition + skipped, worldSize, step.count, step.ids);
    }

    /**
     * Returns the key of an entry's random numbers, which differs for each coming and each piece of a record. Entries are
     * asked for in order.
     */
    public long randomKey(Step step, int entry) {
        long id = step.ids[entry];
        if (step.order == null) {
            if (entry == 0) {
                comings.clear();
            }
            return RecordRandom.again(id, comings.getAndIncrement(id));
        }
        Batching batching = plan.batching();
        long offset = batching.isPooled() ? step.poolPositions[entry] : skipped(step) + (long) entry * plan.worldSize();
        long key = fork(step.order).randomKey(step.firstPosition + offset, id);
        // Negative, so that no piece shares its numbers with a later coming.
        return batching.isPacked() && !plan.followsVersion1(step.epoch)
                ? RecordRandom.again(key, -step.pieceStarts[entry])
                : key;
    }

    /** Returns the samples of all ranks' records, after truncation. */
    public long globalSamples(Step step) throws IOException {
        if (step.globalSamples == Step.UNKNOWN) {
            if (lengths == null) {
                lengths = plan.lengths();
            }
            int[] each = lengths.of(globalIds(step), 0, step.globalRecords);
            long total = 0;
            for (int i = 0; i < step.globalRecords; i++) {
                total += Math.min(each[i], plan.batching().maxLength());
            }
            step.globalSamples = total;
        }
        return step.globalSamples;
    }

    /** Returns the entries of all ranks, for a step that {@linkplain Step#keepWhole keeps them}. */
    public Step whole(Step step) {
        if (step.count == step.globalRecords) {
            return step;
        }
        Step whole = Objects.requireNonNull(step.whole);
        if (!plan.batching().isPooled()) {
            whole.count = step.globalRecords;
            whole.reserve(whole.count);
            System.arraycopy(globalIds(step), 0, whole.ids, 0, whole.count);
        }
        return whole;
    }

    /** Returns how many of a global batch's positions come before the rank's first. */
    private int skipped(Step step) {
        return Math.floorMod(plan.rank() - step.firstPosition, plan.worldSize());
    }

    private long[] globalIds(Step step) {
        if (step.order == null || step.count == step.globalRecords) {
            return step.ids;
        }
        if (globalIds.length < step.globalRecords) {
            globalIds = new long[step.globalRecords];
        }
        fork(step.order).fill(step.firstPosition, 1, step.globalRecords, globalIds);
        return globalIds;
    }

    private Order fork(Order order) {
        if (own == null || order != shared) {
            shared = order;
            own = order.fork();
        }
        return own;
    }
}
