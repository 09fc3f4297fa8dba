package io.millrace.internal.engine;

import io.millrace.internal.cache.Traffic;
import io.millrace.internal.io.Faults;
import io.millrace.internal.order.Order;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.plan.Planner;
import io.millrace.internal.threads.Crew;
import io.millrace.internal.view.Derived;
import io.millrace.source.Source;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the next window's blocks in large reads while the current one is consumed, so that data on disk arrives at
 * sequential speed instead of a page fault at a time. It has threads of its own, since they only wait on the disk.
 *
 * <p>A step that catches up with it can fetch just its own records. That is quick for one step, but scattered faults
 * slow the disk down and leave the file cached in small pages. So a step waits if the wait will be short, or if the
 * consumer takes batches so quickly that only the whole window can keep up with it.
 *
 * <p>Remote data comes the same way, with many more threads, and no further ahead than its cache has room for.
 */
final class ReadAhead implements Crew.Work {
    private static final System.Logger LOG = System.getLogger("io.millrace");
    private static final int THREADS = 4;
    private static final int REMOTE_THREADS = 128;
    /** Beside an epoch of this many remote bytes, it costs nothing to leave the network to the first step alone. */
    private static final long LONG_EPOCH_BYTES = 16L << 30;

    private static final long MIN_DATASET_BYTES = 16 << 20;
    private static final long MIN_LEAD_BYTES = 128 << 20;
    private static final long DEFAULT_WINDOW_BYTES = 4L << 30;
    private static final long PIECE_BYTES = 16 << 20;
    private static final int ROUNDS_PER_LEAD = 8;
    private static final int FINE_ROUNDS_PER_LEAD = 256;
    private static final int STRIPES = 8;
    private static final long OBSERVED_NANOS = 30_000_000;
    private static final long SHORT_WAIT_NANOS = 200_000_000;
    private static final long LONG_WAIT_NANOS = 1_000_000_000;

    private final Plan plan;
    private final Runnable onProgress;
    private final boolean worthwhile;
    private final boolean startsLate;
    private final long lead;
    private final long pieceRecords;
    private final RemoteReadAhead remote;
    private final Crew readers;

    // Guarded by this.
    private final ArrayDeque<Range> queued = new ArrayDeque<>();
    private final List<Range> beingRead = new ArrayList<>();
    private boolean started;
    private boolean listing;

    private volatile @Nullable Epoch epoch;
    private volatile long readyUpTo = Long.MAX_VALUE;
    private volatile long wakeAt = Long.MAX_VALUE;
    private volatile boolean heldBack;
    private volatile long recordsRead;
    private volatile long progressAt;

    // Under the scheduler's lock.
    private long letThrough = -1;
    private long awaited = -1;
    private long awaitedSince;
    private long recordsReadBefore;
    private boolean first;
    private boolean holdingUp;

    /**
     * Records that are needed from a position of the order on.
     *
     * @param streamed whether it is a piece of a long run. One thread reads those, so that the kernel sees a stream
     */
    private record Range(long firstId, long endId, long position, boolean streamed) {}

    /** An epoch, and the position up to which its records have been asked for. */
    private static final class Epoch {
        final long number;
        final Order order;
        final Planner planner;
        // One past the order's size if the next epoch's start is asked for too.
        final long end;
        volatile long asked;

        Epoch(long number, Order order, Planner planner, long asked, boolean readsOn) {
            this.number = number;
            end = order.size() + (readsOn ? 1 : 0);
            this.order = order;
            this.planner = planner;
            this.asked = asked;
        }
    }

    /** Calls {@code onProgress} when more steps have their records in memory. */
    ReadAhead(Plan plan, Runnable onProgress) throws IOException {
        this.plan = plan;
        this.onProgress = onProgress;
        Source source = plan.source();
        double storedBytes = Math.max(1, Derived.storedRecordBytes(source));
        long window = plan.epochs().windowRecords();
        // A window of a few narrow columns can span far more of the file than was meant to be in memory.
        boolean fits = storedBytes * (double) window
                <= 2 * Math.max(DEFAULT_WINDOW_BYTES, source.meanRecordBytes() * (double) window);
        remote = new RemoteReadAhead(plan);
        worthwhile = remote.exists() || (fits && storedBytes * (double) source.size() >= MIN_DATASET_BYTES);
        startsLate = remote.exists() && storedBytes * (double) source.size() / plan.worldSize() >= LONG_EPOCH_BYTES;
        lead = Math.max(window, Math.min((long) (MIN_LEAD_BYTES / storedBytes) + 1, remote.maxLead()));
        pieceRecords = remote.exists() ? RemoteReadAhead.pieceRecords(source) : (long) (PIECE_BYTES / storedBytes) + 1;
        readers = new Crew("millrace-read", remote.exists() ? REMOTE_THREADS : THREADS, this);
    }

    /** Follows a planner through an epoch. Data that fits the window is read only once. */
    void start(long number, Planner planner) {
        long window = plan.epochs().windowRecords();
        synchronized (this) {
            if (worthwhile && (!started || window < plan.epochs().size() || !remote.keepsAll())) {
                started = true;
                queued.clear();
                remote.noteNewEpoch();
                long reach = window + plan.batching().positionsInStep();
                long asked = Math.max(0, planner.position() - reach);
                epoch = new Epoch(number, plan.epochs().epoch(number), planner, asked, remote.nextEpochRecords() > 0);
                updateReady();
            } else {
                remote.noteKept();
            }
        }
        letThrough = -1;
        awaited = -1;
        first = remote.exists();
        heldBack = startsLate;
        holdingUp = false;
        progressAt = System.nanoTime();
        if (!heldBack && exists(0)) {
            readers.wakeOne();
        }
    }

    /**
     * Tells whether the planner's next step may begin, and wakes the readers when more is due.
     *
     * @param needed whether the consumer is waiting for it
     * @param quick whether the consumer does next to nothing with a batch
     */
    boolean admits(boolean needed, boolean quick) {
        Epoch current = epoch;
        if (current == null) {
            return true;
        }
        long position = current.planner.position();
        if (position >= wakeAt && !heldBack) {
            readers.wakeOne();
        }
        if (position > admitted() && needed && (first || !isWorthWaiting(position, quick))) {
            letThrough = position;
        }
        boolean admitted = position <= admitted();
        if (holdingUp && admitted) {
            remote.noteWait(System.nanoTime() - awaitedSince);
        }
        holdingUp = !admitted && (needed || holdingUp);
        first &= !admitted;
        return admitted;
    }

    /** Says that a step has been made, so that the readers need no longer leave the network to the first. */
    void noteMade() {
        if (heldBack) {
            heldBack = false;
            readers.wakeOne();
        }
    }

    /** Returns the last position whose record may be fetched now. */
    long admitted() {
        return Math.max(readyUpTo - 1, letThrough);
    }

    Traffic.Totals traffic() {
        return remote.traffic();
    }

    void close() {
        if (remote.exists()) {
            readers.abort();
        } else {
            readers.close();
        }
    }

    @Override
    public boolean run(int worker) {
        Range range = nextRange();
        if (range == null) {
            return listMore();
        }
        if (exists(worker)) {
            readers.wakeOne();
        }
        try {
            Source source = plan.source();
            Faults.guard(source.name(), ahead -> ahead.readAhead(range.firstId(), range.endId()), source);
        } catch (IOException | RuntimeException e) {
            LOG.log(Level.DEBUG, "reading ahead failed; a batch that needs these records will report why", e);
        } finally {
            finish(range);
        }
        return true;
    }

    @Override
    public synchronized boolean exists(int worker) {
        Epoch current = epoch;
        return queued.isEmpty() ? !listing && current != null && isDue(current) : mayRead();
    }

    private boolean isDue(Epoch current) {
        return current.asked < current.end && current.asked <= current.planner.position() + lead;
    }

    private boolean isWorthWaiting(long position, boolean quick) {
        long now = System.nanoTime();
        if (awaited != position) {
            awaited = position;
            awaitedSince = now;
            recordsReadBefore = recordsRead;
        }
        long waited = now - awaitedSince;
        if (quick) {
            return waited < LONG_WAIT_NANOS && now - progressAt < LONG_WAIT_NANOS;
        }
        return waited < OBSERVED_NANOS
                || (double) unreadFor(position) * (double) waited
                        < (double) (recordsRead - recordsReadBefore) * (double) (SHORT_WAIT_NANOS - waited);
    }

    private synchronized long unreadFor(long position) {
        return Stream.concat(queued.stream(), beingRead.stream())
                .filter(range -> range.position() <= position)
                .mapToLong(range -> range.endId() - range.firstId())
                .sum();
    }

    /** Tells whether the first of the queued ranges may be read now. */
    private boolean mayRead() {
        Epoch current = epoch;
        if (queued.isEmpty() || current == null) {
            return false;
        }
        if (!remote.exists()) {
            return beingRead.stream().noneMatch(Range::streamed);
        }
        return current.planner.position() >= remote.roomAt(queued.getFirst().position());
    }

    /** Asks the order for more ranges, outside the lock, and tells whether any were due. */
    private boolean listMore() {
        Epoch current;
        synchronized (this) {
            current = epoch;
            if (current == null || !queued.isEmpty() || listing || !isDue(current)) {
                return false;
            }
            listing = true;
        }
        long from = current.asked;
        long size = current.order.size();
        long to = from < size ? Math.min(size, from + round()) : current.end;
        List<Range> ranges = new ArrayList<>();
        try {
            if (from < size) {
                upcoming(current.order, from, to, (firstId, endId) -> addRun(firstId, endId, from, ranges));
            } else {
                long[] left = {remote.nextEpochRecords()};
                upcoming(plan.epochs().epoch(current.number + 1), 0, Math.min(size, round()), (firstId, endId) -> {
                    addRun(firstId, Math.min(endId, firstId + left[0]), size, ranges);
                    left[0] -= endId - firstId;
                });
            }
        } finally {
            synchronized (this) {
                listing = false;
                current.asked = to;
                if (current.equals(epoch)) {
                    queued.addAll(ranges);
                }
            }
            finish(null);
        }
        return true;
    }

    private void upcoming(Order order, long from, long to, Order.Runs runs) {
        boolean ownLanes = !plan.batching().isPooled();
        order.upcoming(from, to, ownLanes ? plan.rank() : 0, ownLanes ? plan.worldSize() : 1, runs);
    }

    /** A long remote run is cut into stripes that take turns, since writes to one file of the cache go one at a time. */
    private void addRun(long firstId, long endId, long position, List<Range> ranges) {
        long stripe = remote.exists() ? Math.max(pieceRecords, (endId - firstId) / STRIPES + 1) : endId - firstId;
        for (long first = firstId; first < endId; first += stripe) {
            long end = Math.min(endId, first + stripe);
            ranges.add(new Range(first, end, position, end - first > pieceRecords));
        }
    }

    /** Returns how many positions are listed at a time. In a tight cache it matters just when each window opens. */
    private long round() {
        boolean tight = !remote.keepsAll() && lead == plan.epochs().windowRecords();
        return lead / (tight ? FINE_ROUNDS_PER_LEAD : ROUNDS_PER_LEAD) + 1;
    }

    private synchronized @Nullable Range nextRange() {
        Range range = mayRead() ? queued.poll() : null;
        if (range != null && range.endId() - range.firstId() > pieceRecords) {
            long cut = range.firstId() + pieceRecords;
            Range rest = new Range(cut, range.endId(), range.position(), true);
            if (remote.exists() && !queued.isEmpty() && queued.getLast().position() == rest.position()) {
                queued.addLast(rest);
            } else {
                queued.addFirst(rest);
            }
            range = new Range(range.firstId(), cut, range.position(), true);
        }
        if (range != null) {
            beingRead.add(range);
            long inUse = Objects.requireNonNull(epoch).planner.position();
            remote.noteBegun(range.endId() - range.firstId(), range.position() + round(), inUse);
            updateWakeAt();
        }
        return range;
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // It is written under the lock.
    private void finish(@Nullable Range range) {
        long before = readyUpTo;
        synchronized (this) {
            if (range != null) {
                beingRead.remove(range);
                remote.noteEnded(range.endId() - range.firstId());
                recordsRead += range.endId() - range.firstId();
            }
            progressAt = System.nanoTime();
            updateReady();
        }
        if (readyUpTo > before) {
            onProgress.run();
        }
    }

    /** Finds the first position whose records may not have been read yet. */
    private void updateReady() {
        Epoch current = epoch;
        long ready = current == null || current.asked >= current.order.size() ? Long.MAX_VALUE : current.asked;
        for (Range range : beingRead) {
            ready = Math.min(ready, range.position());
        }
        readyUpTo = queued.isEmpty() ? ready : Math.min(ready, queued.getFirst().position());
        updateWakeAt();
    }

    /** Finds the position at which the readers will have more to do than they have now. */
    private void updateWakeAt() {
        Epoch current = epoch;
        if (!queued.isEmpty()) {
            wakeAt = remote.exists() && !mayRead()
                    ? remote.roomAt(queued.getFirst().position())
                    : Long.MAX_VALUE;
        } else {
            wakeAt = current == null || current.asked == current.end ? Long.MAX_VALUE : current.asked - lead;
        }
    }
}
