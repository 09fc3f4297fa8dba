package io.millrace.internal.plan;

import io.millrace.internal.hash.Hash;
import io.millrace.internal.io.Faults;
import io.millrace.internal.order.Order;
import io.millrace.internal.scan.Lengths;
import io.millrace.internal.threads.Job;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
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

    private static final BitSet NO_PIECES = new BitSet(0);

    private final Plan plan;
    private final long epoch;
    private final boolean version1;
    private final Order order;
    private final Pools pools;
    private final EpochStart start;
    private final Lengths lengths;
    private final Batcher batcher;
    private final AtomicInteger users = new AtomicInteger();
    private long number;
    private long first;
    private int count;
    private long[] ids = {};
    private int[] each = {};
    private int dropped;
    private long key;
    private long hash;
    private int batches;
    private @Nullable Throwable failure;
    private volatile boolean planned;

    Pool(Plan plan, long epoch, Order shared, Pools pools) {
        this.pools = pools;
        start = plan.start(epoch);
        this.plan = plan;
        this.epoch = epoch;
        version1 = plan.followsVersion1(epoch);
        order = shared.fork();
        lengths = plan.lengths();
        boolean varied = !version1 && plan.epochs().isShuffled();
        Batching batching = plan.batching();
        batcher = batching.isPacked()
                ? new Packing(batching, varied, this::deliveredBefore)
                : new Budget(batching, varied);
    }

    /** Becomes a pool that is yet to be planned, and that the caller holds. */
    Pool become(long newNumber) {
        number = newNumber;
        first = pools.first(number);
        count = (int) (pools.first(number + 1) - first);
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

    /** Returns how many of its records are left out for being too long. */
    int dropped() {
        return dropped;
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
        fill(batch, Math.floorMod(plan.rank() - turn, plan.worldSize()), plan.worldSize(), step);
        if (step.whole != null && step.count < step.globalRecords) {
            fill(batch, 0, 1, step.whole);
        }
        step.overlong += droppedBy(batch + 1) - droppedBy(batch);
        step.firstPosition = first;
        boolean endsPool = batch + 1 == batches;
        step.nextPool = endsPool ? number + 1 : number;
        step.nextBatchInPool = endsPool ? 0 : batch + 1;
        step.nextPoolHash = endsPool ? 0 : hash;
    }

    /** Returns the records that are still due after so many of the pool's batches. */
    List<UndeliveredRecord> pendingAfter(long deliveredBatches) {
        Batching batching = plan.batching();
        BitSet[] delivered = new BitSet[count];
        Arrays.setAll(delivered, record -> deliveredBefore(record).clone());
        Step step = new Step();
        for (int batch = 0; batch < Math.min(deliveredBatches, batches); batch++) {
            batcher.fill(batch, 0, 1, step);
            for (int entry = 0; entry < step.count; entry++) {
                int piece = batching.isPacked() ? step.pieceStarts[entry] / batching.rowLength() : 0;
                delivered[step.poolPositions[entry]].set(piece);
            }
        }
        List<UndeliveredRecord> pending = new ArrayList<>();
        long passedOver = droppedBy(deliveredBatches);
        for (int record = 0; record < count; record++) {
            int pieces = batching.pieces(each[record]);
            if (pieces == 0 ? passedOver-- <= 0 : delivered[record].cardinality() < pieces) {
                long position = first + record;
                UndeliveredRecord earlier = start.pendingAt(position);
                long drawnAt = earlier == null ? position : earlier.drawnAt();
                pending.add(new UndeliveredRecord(
                        ids[record], order.randomKey(position, ids[record]), drawnAt, delivered[record]));
            }
        }
        return pending;
    }

    /** Returns the pieces of a record that came before the run changed its options. */
    private BitSet deliveredBefore(int record) {
        UndeliveredRecord pending = start.pendingAt(first + record);
        return pending == null ? NO_PIECES : pending.deliveredPieces();
    }

    /** Dropped records are spread over the batches, so that what remains of a pool is a fair sample of it. */
    private long droppedBy(long batch) {
        return batch >= batches ? dropped : dropped * batch / batches;
    }

    private void fill(int batch, int rank, int worldSize, Step step) {
        batcher.fill(batch, rank, worldSize, step);
        for (int entry = 0; entry < step.count; entry++) {
            step.ids[entry] = ids[step.poolPositions[entry]];
        }
    }

    private int group() throws IOException {
        Batching batching = plan.batching();
        if (ids.length < count) {
            ids = new long[count];
        }
        order.fill(first, 1, count, ids);
        each = lengths.of(ids, 0, count);
        hash = count;
        for (int i = 0; i < count; i++) {
            each[i] = Math.min(each[i], batching.maxLength());
            hash = (hash + each[i]) * HASH_FACTOR;
        }
        dropped = 0;
        for (int i = 0; batching.overlong() == Batching.Overlong.DROP && i < count; i++) {
            dropped += batching.isOverlong(each[i]) ? 1 : 0;
        }
        key = Hash.of(Hash.of(Hash.of(plan.seed(), epoch), DOMAIN), number);
        return batcher.group(each, count, key, first + count == order.size());
    }
}
