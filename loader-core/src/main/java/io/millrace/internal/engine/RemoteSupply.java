package io.millrace.internal.engine;

import io.millrace.internal.cache.Fetcher;
import io.millrace.internal.cache.Traffic;
import io.millrace.internal.order.WindowedOrder;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.remote.RemoteSource;
import io.millrace.internal.view.Footprint;
import io.millrace.source.Source;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The remote datasets of a plan. It refuses a cache that is too small for them, and keeps reading ahead from evicting
 * records that have yet to be used. {@link ReadAhead} guards it.
 */
final class RemoteSupply {
    /** The window that is in use, the next one, and the pages that their blocks reach into. */
    private static final double WINDOWS_NEEDED = 2.5;
    /** Of the cache, this much is filled with records; the rest is for those pages, and for evicting in steps. */
    private static final double FILLED_SHARE = 0.75;

    private final Set<Fetcher> fetchers = new LinkedHashSet<>();
    private final Traffic.Totals before;
    private final long window;
    private final long roomRecords;
    private final AtomicLong waitedNanos = new AtomicLong();
    private final AtomicLong keptBytes = new AtomicLong();
    // What has been read and may not have been used yet. Oldest first.
    private final Deque<Held> held = new ArrayDeque<>();
    private long heldRecords;

    /** Records that will all have been used at a position. */
    private record Held(long records, long usedAt) {}

    RemoteSupply(Plan plan) throws IOException {
        Source source = plan.source();
        double recordBytes = Footprint.recordBytes(source, this::note);
        List<Fetcher> passing =
                fetchers.stream().filter(fetcher -> !fetcher.holdsAll()).toList();
        before = total();
        window = Math.min(
                source.size(),
                Math.max(plan.epochs().windowRecords(), plan.batching().positionsInStep()));
        long room = Long.MAX_VALUE;
        for (Fetcher fetcher : passing) {
            fetcher.reserve(recordBytes * (double) window, WINDOWS_NEEDED);
            room = Math.min(room, fetcher.room());
        }
        // Ranks that read their own blocks may all be sharing the cache.
        int sharers = plan.batching().isPooled()
                ? 1
                : Math.min(Integer.lowestOneBit(plan.worldSize()), WindowedOrder.MAX_LANES);
        roomRecords =
                passing.isEmpty() ? Long.MAX_VALUE : (long) (FILLED_SHARE * (double) room / recordBytes / sharers);
    }

    boolean exists() {
        return !fetchers.isEmpty();
    }

    /** Tells whether what has been read once stays in the cache. */
    boolean keepsAll() {
        return roomRecords == Long.MAX_VALUE;
    }

    /** Notes an epoch that has nothing to read, since the cache has kept all that the first one brought. */
    void noteKept() {
        Traffic.Totals brought = total().plus(-1, before);
        keptBytes.addAndGet(brought.fetchedBytes() + brought.cachedBytes());
    }

    /** Returns how many positions reading should run ahead at most, where the window does not decide. */
    long maxLead() {
        return roomRecords / 2;
    }

    /** Returns the position from which on there is room for a range that is needed at another. */
    long roomAt(long needed) {
        long records = heldRecords;
        long position = 0;
        for (Iterator<Held> oldest = held.iterator(); records > roomRecords; ) {
            Held next = oldest.next();
            records -= next.records();
            position = next.usedAt();
        }
        return Math.min(position, needed);
    }

    /** Notes records that are being read for a window that opens before a position. */
    void noteRead(long records, long opensBefore) {
        if (keepsAll()) {
            return;
        }
        long usedAt = opensBefore + window;
        long earlier = !held.isEmpty() && held.getLast().usedAt() == usedAt
                ? held.removeLast().records()
                : 0;
        held.add(new Held(earlier + records, usedAt));
        heldRecords += records;
        while (heldRecords - held.getFirst().records() > roomRecords) {
            heldRecords -= held.removeFirst().records(); // Room depends on a later one now.
        }
    }

    void clear() {
        held.clear();
        heldRecords = 0;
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

    private Traffic.Totals total() {
        return fetchers.stream()
                .map(fetcher -> fetcher.traffic().totals())
                .reduce(Traffic.Totals.NONE, (sum, totals) -> sum.plus(1, totals));
    }
}
