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
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.OptionalLong;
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

    private static final int MIB = 1 << 20;

    private final Set<Fetcher> fetchers = new LinkedHashSet<>();
    private final Traffic.Totals before;
    private final long window;
    private final long roomRecords;
    private final AtomicLong waitedNanos = new AtomicLong();
    // What has been read and may not have been used yet. Oldest first.
    private final Deque<Held> held = new ArrayDeque<>();
    private long heldRecords;

    /** Records that will all have been used at a position. */
    private record Held(long records, long usedAt) {}

    RemoteSupply(Plan plan) throws IOException {
        Source source = plan.source();
        Map<Fetcher, String> passing = new LinkedHashMap<>();
        double recordBytes = Footprint.recordBytes(source, file -> {
            if (!(file instanceof RemoteSource remote)) {
                return 0;
            }
            fetchers.add(remote.fetcher());
            if (!remote.fetcher().holdsAll()) {
                passing.put(remote.fetcher(), remote.name());
                return remote.storedRecordBytes();
            }
            return 0;
        });
        before = total();
        window = Math.min(
                source.size(),
                Math.max(plan.epochs().windowRecords(), plan.batching().positionsInStep()));
        long room = Long.MAX_VALUE;
        for (Fetcher fetcher : passing.keySet()) {
            reserve(fetcher, passing.get(fetcher), recordBytes * (double) window);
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
        if (roomRecords == Long.MAX_VALUE) {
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
        return total().plus(-1, before).plus(1, new Traffic.Totals(0, 0, 0, waitedNanos.get()));
    }

    private Traffic.Totals total() {
        return fetchers.stream()
                .map(fetcher -> fetcher.traffic().totals())
                .reduce(Traffic.Totals.NONE, (sum, totals) -> sum.plus(1, totals));
    }

    private static void reserve(Fetcher fetcher, String name, double windowBytes) {
        OptionalLong needed = fetcher.reserve((long) (WINDOWS_NEEDED * windowBytes));
        if (needed.isPresent()) {
            throw new IllegalArgumentException("the cache of " + fetcher.limit() / MIB + " MiB is too small for " + name
                    + ", whose window takes " + (long) Math.ceil(windowBytes / MIB)
                    + " MiB of it at a time; it needs a cache size of "
                    + (needed.getAsLong() / MIB + 1) + "MiB, or else a smaller window, which changes the order");
        }
    }
}
