package io.millrace.internal.engine;

import io.millrace.internal.cache.Fetcher;
import io.millrace.internal.cache.Traffic;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.remote.RemoteSource;
import io.millrace.internal.view.Derived;
import io.millrace.internal.view.Footprint;
import io.millrace.source.Source;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The remote datasets of a plan. It refuses a cache that is too small for them, and keeps reading ahead from evicting
 * records that have yet to be used. {@link ReadAhead} guards it.
 */
final class RemoteSupply {
    /** The window that is in use, and the next one. */
    private static final double WINDOWS_NEEDED = 2;
    /** Reading ahead fills this much of the cache. The rest allows for evicting in steps, and for hits that are not new. */
    private static final double FILLED_SHARE = 0.8;
    /** About what a range brings besides its records: the rest of the pages that its rows and values reach into. */
    private static final int RANGE_MARGIN_BYTES = 48 << 10;

    private static final int SKIPPED_IN_PIECE_BYTES = 112 << 10;

    private final Set<Fetcher> fetchers = new LinkedHashSet<>();
    // One for each cache that some dataset does not fit, and so passes through.
    private final Map<Path, Fetcher> passing = new HashMap<>();
    private final double recordBytes;
    private final long window;
    private final int ranks;
    private final double maxFilledBytes;
    private final Traffic.Totals before;
    private final AtomicLong waitedNanos = new AtomicLong();
    private final AtomicLong keptBytes = new AtomicLong();

    // Oldest first.
    private final Deque<Mark> marks = new ArrayDeque<>();
    private double bytesUnderWay;

    /** How much had passed through the cache when reading began of records that will all have been used at a position. */
    private record Mark(long passedBytes, long usedAt) {}

    RemoteSupply(Plan plan) throws IOException {
        recordBytes = Footprint.recordBytes(plan.source(), this::note);
        window = Math.min(
                plan.source().size(),
                Math.max(plan.epochs().windowRecords(), plan.batching().positionsInStep()));
        ranks = plan.worldSize();
        double room = Double.POSITIVE_INFINITY;
        for (Fetcher fetcher : fetchers) {
            if (!fetcher.holdsAll()) {
                fetcher.reserve(recordBytes * (double) window, WINDOWS_NEEDED);
                passing.put(fetcher.folder(), fetcher);
                room = Math.min(room, (double) fetcher.room());
            }
        }
        maxFilledBytes = FILLED_SHARE * room;
        before = total();
    }

    boolean exists() {
        return !fetchers.isEmpty();
    }

    /** Tells whether what has been read once stays in the cache. */
    boolean keepsAll() {
        return passing.isEmpty();
    }

    /** Returns how many records one thread should read at a time. It fetches a filter's runs one after another. */
    static long pieceRecords(Source source) throws IOException {
        double spanned = Math.max(1, Footprint.recordBytes(source, Source::meanRecordBytes));
        double skipped = Math.max(0, spanned - Derived.storedRecordBytes(source));
        return (long) Math.min(Fetcher.PIECE_BYTES / spanned, SKIPPED_IN_PIECE_BYTES / skipped) + 1;
    }

    /** Returns how many positions reading should run ahead at most, where the window does not decide. */
    long maxLead() {
        return (long) (maxFilledBytes / recordBytes / 2);
    }

    /**
     * Returns the position from which on there is room for a range that is needed at another. The cache evicts in order,
     * so what counts is all that anyone has added since the oldest records that are still of use.
     */
    long roomAt(long needed) {
        // The other ranks may share the cache, and have as much under way.
        double oldestKept = (double) passedBytes() + bytesUnderWay * ranks - maxFilledBytes;
        long position = 0;
        for (Mark mark : marks) {
            if ((double) mark.passedBytes() >= oldestKept) {
                break;
            }
            position = mark.usedAt();
        }
        return Math.min(position, needed);
    }

    /** Notes records that are being read for a window that opens before a position, while another position is in use. */
    void noteBegun(long records, long opensBefore, long inUse) {
        if (keepsAll()) {
            return;
        }
        while (!marks.isEmpty() && marks.getFirst().usedAt() <= inUse) {
            marks.removeFirst();
        }
        if (marks.isEmpty() || marks.getLast().usedAt() != opensBefore + window) {
            marks.add(new Mark(passedBytes(), opensBefore + window));
        }
        bytesUnderWay += bytesOf(records);
    }

    void noteEnded(long records) {
        bytesUnderWay = Math.max(0, bytesUnderWay - bytesOf(records));
    }

    void noteNewEpoch() {
        marks.clear();
    }

    /** Notes an epoch that has nothing to read, since the cache has kept all that the first one brought. */
    void noteKept() {
        Traffic.Totals brought = total().plus(-1, before);
        keptBytes.addAndGet(brought.fetchedBytes() + brought.cachedBytes());
    }

    /** Notes how long the consumer has waited for reading ahead. */
    void noteWait(long nanos) {
        if (exists()) {
            waitedNanos.addAndGet(nanos);
        }
    }

    /** Returns the traffic since this was made. Any thread may ask. */
    Traffic.Totals traffic() {
        return total().plus(-1, before).plus(1, new Traffic.Totals(0, 0, keptBytes.get(), waitedNanos.get()));
    }

    /** Takes note of a file or folder, and returns how many bytes of each of its records pass through a cache. */
    private double note(Source file) {
        if (file instanceof RemoteSource remote) {
            fetchers.add(remote.fetcher());
            return remote.fetcher().holdsAll() ? 0 : remote.storedRecordBytes();
        }
        return 0;
    }

    private double bytesOf(long records) {
        return (double) records * recordBytes + RANGE_MARGIN_BYTES;
    }

    private long passedBytes() {
        return passing.values().stream().mapToLong(Fetcher::passedBytes).sum();
    }

    private Traffic.Totals total() {
        return fetchers.stream()
                .map(fetcher -> fetcher.traffic().totals())
                .reduce(Traffic.Totals.NONE, (sum, totals) -> sum.plus(1, totals));
    }
}
