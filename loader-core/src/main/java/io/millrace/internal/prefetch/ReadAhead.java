package io.millrace.internal.prefetch;

import io.millrace.internal.memory.Faults;
import io.millrace.internal.order.Order;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.plan.Planner;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.ArrayDeque;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the next window's blocks in large reads while the current one is consumed, so that data on disk arrives at
 * sequential speed instead of a page fault at a time.
 */
public final class ReadAhead {
    private static final System.Logger LOG = System.getLogger("io.millrace");
    private static final int THREADS = 2;
    private static final long MIN_DATASET_BYTES = 16 << 20;
    private static final long MIN_LEAD_BYTES = 128 << 20;
    private static final long PIECE_BYTES = 8 << 20;
    private static final int ROUNDS_PER_LEAD = 8;

    private final Plan plan;
    private final boolean worthwhile;
    private final long lead;
    private final long pieceRecords;
    private final List<Background> readers;
    private final ArrayDeque<long[]> ranges = new ArrayDeque<>();
    private volatile @Nullable Epoch epoch;
    private boolean started;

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
        }
        advance();
    }

    /** Wakes the readers if the planner has moved far enough. It is cheap otherwise. */
    public void advance() {
        if (isDue(epoch)) {
            readers.forEach(Background::wake);
        }
    }

    public void close() {
        readers.forEach(Background::close);
    }

    private boolean isDue(@Nullable Epoch current) {
        return current != null
                && current.asked < current.order.size()
                && current.asked < current.planner.position() + lead;
    }

    private synchronized boolean hasWork() {
        return !ranges.isEmpty() || isDue(epoch);
    }

    private boolean read() {
        long[] range = nextRange();
        if (range == null) {
            return false;
        }
        try {
            Faults.guard(plan.source().name(), source -> source.readAhead(range[0], range[1]), plan.source());
        } catch (IOException | RuntimeException e) {
            LOG.log(Level.DEBUG, "reading ahead failed; a batch that needs these records will report why", e);
        }
        return true;
    }

    private synchronized long @Nullable [] nextRange() {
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
                    (firstId, endId) -> ranges.add(new long[] {firstId, endId}));
            current.asked = to;
        }
        long[] range = ranges.poll();
        if (range != null && range[1] - range[0] > pieceRecords) {
            ranges.addFirst(new long[] {range[0] + pieceRecords, range[1]});
            range[1] = range[0] + pieceRecords;
        }
        return range;
    }
}
