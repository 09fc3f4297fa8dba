package io.millrace.internal.prefetch;

import io.millrace.internal.memory.Faults;
import io.millrace.internal.order.Order;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.plan.Planner;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the next window's blocks in large reads while the current one is consumed, so that data on disk arrives at
 * sequential speed instead of a page fault at a time. A step that catches up waits for it, since its scattered faults
 * would slow the disk down and leave the file cached in small pages.
 */
public final class ReadAhead {
    private static final System.Logger LOG = System.getLogger("io.millrace");
    private static final int THREADS = 2;
    private static final long MIN_DATASET_BYTES = 16 << 20;
    private static final long MIN_LEAD_BYTES = 128 << 20;
    private static final long PIECE_BYTES = 64 << 20;
    private static final long PAUSE_NANOS = 200_000;
    private static final int ROUNDS_PER_LEAD = 8;

    private final Plan plan;
    private final boolean worthwhile;
    private final long lead;
    private final long pieceRecords;
    private final List<Background> readers;
    private final ArrayDeque<Range> ranges = new ArrayDeque<>();
    private final List<Range> beingRead = new ArrayList<>();
    private volatile long readyUpTo = Long.MAX_VALUE;
    private volatile boolean closed;
    private volatile @Nullable Epoch epoch;
    private boolean started;

    /** Records that are needed from a position of the order on. */
    private record Range(long firstId, long endId, long position) {}

    /** An epoch, and the position up to which its records have been asked for. */
    private static final class Epoch {
        final Order order;
        final Planner planner;
        volatile long asked;

        Epoch(Order order, Planner planner, long asked) {
            this.order = order;
            this.planner = planner;
            this.asked = asked;
        }
    }

    public ReadAhead(Plan plan) throws IOException {
        this.plan = plan;
        double recordBytes = Math.max(1, plan.source().meanRecordBytes());
        worthwhile = recordBytes * (double) plan.source().size() >= MIN_DATASET_BYTES;
        lead = Math.max(plan.ordering().windowRecords(), (long) (MIN_LEAD_BYTES / recordBytes) + 1);
        pieceRecords = (long) (PIECE_BYTES / recordBytes) + 1;
        readers = IntStream.range(0, THREADS)
                .mapToObj(number -> new Background("millrace-read-" + number, this::read, this::hasWork))
                .toList();
    }

    /** Follows a planner through an epoch. Data that fits the window is read only once. */
    public synchronized void start(long number, Planner planner) {
        long window = plan.ordering().windowRecords();
        if (worthwhile && (!started || window < plan.ordering().size())) {
            started = true;
            ranges.clear();
            epoch = new Epoch(plan.ordering().epoch(number), planner, Math.max(0, planner.position() - window));
            updateReady();
        }
        if (hasWork()) {
            readers.forEach(Background::wake);
        }
    }

    /** Comes before each step is planned. It wakes the readers when more is due, and helps them until the open windows are in. */
    public void advance() {
        Epoch current = epoch;
        if (isDue(current)) {
            readers.forEach(Background::wake);
        }
        while (current != null && readyUpTo <= current.planner.position() && !closed) {
            if (Thread.currentThread().isInterrupted()) {
                return;
            }
            if (!read()) {
                LockSupport.parkNanos(this, PAUSE_NANOS);
            }
        }
    }

    public void close() {
        closed = true;
        readers.forEach(Background::close);
    }

    private boolean isDue(@Nullable Epoch current) {
        return current != null
                && current.asked < current.order.size()
                && current.asked < current.planner.position() + lead;
    }

    private synchronized boolean hasWork() {
        return !isStreaming() && (!ranges.isEmpty() || isDue(epoch));
    }

    private boolean read() {
        Range range = nextRange();
        if (range == null) {
            return false;
        }
        try {
            Faults.guard(
                    plan.source().name(), source -> source.readAhead(range.firstId(), range.endId()), plan.source());
        } catch (IOException | RuntimeException e) {
            LOG.log(Level.DEBUG, "reading ahead failed; a batch that needs these records will report why", e);
        } finally {
            finish(range);
        }
        return true;
    }

    /** A long range is read by one thread at a time, since the kernel would not see a stream in several. */
    private boolean isStreaming() {
        return beingRead.stream().anyMatch(range -> range.endId() - range.firstId() == pieceRecords);
    }

    private synchronized @Nullable Range nextRange() {
        if (isStreaming()) {
            return null;
        }
        Epoch current = epoch;
        while (ranges.isEmpty() && current != null && isDue(current)) {
            long from = current.asked;
            long to = Math.min(current.order.size(), from + lead / ROUNDS_PER_LEAD + 1);
            boolean ownLanes = !plan.batching().isPooled();
            current.order.upcoming(
                    from,
                    to,
                    ownLanes ? plan.rank() : 0,
                    ownLanes ? plan.worldSize() : 1,
                    (firstId, endId) -> ranges.add(new Range(firstId, endId, from)));
            current.asked = to;
        }
        Range range = ranges.poll();
        if (range != null && range.endId() - range.firstId() > pieceRecords) {
            long split = range.firstId() + pieceRecords;
            ranges.addFirst(new Range(split, range.endId(), range.position()));
            range = new Range(range.firstId(), split, range.position());
        }
        if (range != null) {
            beingRead.add(range);
        }
        updateReady();
        return range;
    }

    private synchronized void finish(Range range) {
        beingRead.remove(range);
        updateReady();
    }

    /** Finds the first position whose records may not have been read yet. */
    private void updateReady() {
        Epoch current = epoch;
        long ready = current == null || current.asked == current.order.size() ? Long.MAX_VALUE : current.asked;
        for (Range range : beingRead) {
            ready = Math.min(ready, range.position());
        }
        readyUpTo = ranges.isEmpty() ? ready : Math.min(ready, ranges.getFirst().position());
    }
}
