package io.millrace.internal.engine;

import io.millrace.internal.cache.CacheShare;
import io.millrace.internal.cache.Fetcher;
import io.millrace.internal.cache.Traffic;
import io.millrace.internal.plan.Batching;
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
 * What reading ahead adds for the remote datasets of a plan. It refuses a cache that is too small for them, and keeps reading ahead from evicting
 * records that have yet to be used. {@link ReadAhead} guards it.
 */
final class RemoteReadAhead {
    /** Reading ahead fills this much of the cache. The rest allows for evicting in steps, and for hits that are not new. */
    private static final double FILLED_SHARE = 0.8;
    /** About what a range brings besides its records: the rest of the pages that its rows and values reach into. */
    private static final int RANGE_MARGIN_BYTES = 48 << 10;

    private static final int SKIPPED_IN_PIECE_BYTES = 112 << 10;

    /** There may be no next epoch, so at most this share of one is fetched for it. */
    private static final double NEXT_EPOCH_SHARE = 0.05;

    private final Set<Fetcher> fetchers = new LinkedHashSet<>();
    // One for each cache that some dataset does not fit, and so passes through.
    private final Map<Path, CacheShare> passing = new HashMap<>();
    private final double recordBytes;
    // How many positions after a window opens its last record may be used.
    private final long lifetime;
    private final int ranks;
    private final long nextEpochRecords;
    private final double maxFilledBytes;
    private final Traffic.Totals before;
    private final AtomicLong waitedNanos = new AtomicLong();
    private final AtomicLong keptBytes = new AtomicLong();

    // Oldest first.
    private final Deque<Mark> marks = new ArrayDeque<>();
    private double bytesUnderWay;

    /** How much had passed through the cache when reading began of records that will all have been used at a position. */
    private record Mark(long loggedBytes, long usedAt) {}

    RemoteReadAhead(Plan plan) throws IOException {
        recordBytes = Footprint.recordBytes(plan.source(), this::note);
        Batching batching = plan.batching();
        long window = Math.min(plan.source().size(), plan.epochs().windowRecords());
        long step = batching.isPooled() ? batching.positionsInPool() : batching.positionsInStep();
        lifetime = Math.min(plan.source().size(), window + step);
        ranks = plan.worldSize();
        double room = Double.POSITIVE_INFINITY;
        for (Fetcher fetcher : fetchers) {
            CacheShare cache = fetcher.cache();
            if (!cache.holdsAll()) {
                // The records that are in use, and the next window.
                cache.reserve(
                        (long) (recordBytes * (double) (lifetime + window)),
                        step <= 2 * window ? "shuffle window" : batching.isPooled() ? "pool" : "batch");
                passing.put(cache.path(), cache);
                room = Math.min(room, (double) cache.room());
            }
        }
        maxFilledBytes = FILLED_SHARE * room;
        // Where the cache holds all, a later epoch lacks only what other ranks have fetched elsewhere.
        boolean lacks =
                exists() && plan.epochs().isShuffled() && window < plan.epochs().size() && (!keepsAll() || ranks > 1);
        nextEpochRecords =
                lacks ? (long) (NEXT_EPOCH_SHARE * (double) plan.epochs().size() / ranks) : 0;
        before = total();
    }

    /** Returns how many records of the next epoch's first window a rank may fetch before this epoch ends. */
    long nextEpochRecords() {
        return nextEpochRecords;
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
        double oldestKept = (double) loggedBytes() + bytesUnderWay * ranks - maxFilledBytes;
        long position = 0;
        for (Mark mark : marks) {
            if ((double) mark.loggedBytes() >= oldestKept) {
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
        if (marks.isEmpty() || marks.getLast().usedAt() != opensBefore + lifetime) {
            marks.add(new Mark(loggedBytes(), opensBefore + lifetime));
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
            return remote.fetcher().cache().holdsAll() ? 0 : remote.storedRecordBytes();
        }
        return 0;
    }

    private double bytesOf(long records) {
        return (double) records * recordBytes + RANGE_MARGIN_BYTES;
    }

    private long loggedBytes() {
        return passing.values().stream().mapToLong(CacheShare::loggedBytes).sum();
    }

    private Traffic.Totals total() {
        return fetchers.stream()
                .map(fetcher -> fetcher.traffic().totals())
                .reduce(Traffic.Totals.NONE, (sum, totals) -> sum.plus(1, totals));
    }
}
