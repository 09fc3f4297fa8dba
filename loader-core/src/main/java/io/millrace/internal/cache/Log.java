package io.millrace.internal.cache;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Ranges of any files, in the order in which they came. It grows a segment at a time, and loses its oldest. */
final class Log {
    private static final int SEGMENTS = 32;
    /** What came within the last eighth of the log outlasts the records that are read ahead now. */
    private static final int YOUNG_SHARE = 8;

    private static final long MAX_SEGMENT_BYTES = 512 << 20;

    private final Cache cache;
    private final Map<Long, Extents> files = new ConcurrentHashMap<>();
    // Changed in turn. Oldest first.
    private final Deque<Known> segments = new ArrayDeque<>();
    private long nextSegment;
    private volatile long additionsSeen = -1;

    private record Known(Segment segment, List<Extent> extents) {}

    Log(Cache cache) {
        this.cache = cache;
    }

    /** Returns the capacity of a segment in a cache of some size. */
    static long segmentBytes(long limit) {
        return Math.min(limit / SEGMENTS, MAX_SEGMENT_BYTES);
    }

    /** Returns the shelf of a file, for a reader who keeps the cache within a limit. */
    Shelf shelf(long key, long limit) {
        Extents extents = extentsOf(key);
        return new Shelf() {
            @Override
            public Extents extents() {
                return extents;
            }

            @Override
            public void catchUp() throws IOException {
                if (additionsSeen != cache.counters.get(Counters.ADDITIONS)) {
                    cache.inTurn(Log.this::catchUp);
                }
            }

            @Override
            public void put(long start, ByteBuffer pages, Checksums bounds) throws IOException {
                for (int done = 0; done < pages.limit(); ) {
                    long at = start + done;
                    ByteBuffer rest = pages.slice(done, pages.limit() - done);
                    done += cache.inTurn(() -> append(key, at, rest, bounds, limit));
                }
            }

            @Override
            public boolean isExpiring(Extent extent) {
                long later = cache.counters.get(Counters.NEXT_SEGMENT) - 1 - extent.segment.name.id();
                return later * segmentBytes(limit) > cache.room(limit) / YOUNG_SHARE;
            }
        };
    }

    private Extents extentsOf(long key) {
        return files.computeIfAbsent(key, unused -> new Extents());
    }

    private long catchUp() throws IOException {
        while (!segments.isEmpty() && !segments.getFirst().segment().isAlive()) {
            Known evicted = segments.removeFirst();
            evicted.extents().forEach(extent -> extentsOf(extent.key).remove(extent));
            evicted.segment().file.close();
        }
        long additions = cache.counters.get(Counters.ADDITIONS);
        if (additions != additionsSeen && !segments.isEmpty()) {
            segments.getLast().segment().catchUp().forEach(this::addToLast);
        }
        if (nextSegment != cache.counters.get(Counters.NEXT_SEGMENT)) {
            nextSegment = Math.max(nextSegment, cache.counters.get(Counters.OLDEST_SEGMENT));
            for (SegmentName name : SegmentName.list(cache.folder)) {
                if (name.isLog() && name.id() >= nextSegment) {
                    open(name).catchUp().forEach(this::addToLast);
                }
            }
            nextSegment = cache.counters.get(Counters.NEXT_SEGMENT);
        }
        additionsSeen = additions;
        return additions;
    }

    /** Adds as many pages as one segment has room for, and returns their bytes. */
    private int append(long key, long start, ByteBuffer pages, Checksums bounds, long limit) throws IOException {
        additionsSeen = catchUp() + 1;
        cache.counters.set(Counters.ADDITIONS, additionsSeen);
        Segment last = segments.isEmpty() ? null : segments.getLast().segment();
        long firstPage = bounds.pageEnd(start) - start;
        if (last == null || last.isJournalFull() || last.usedBytes() + firstPage > last.name.capacity()) {
            SegmentName name = new SegmentName(true, nextSegment, Math.max(segmentBytes(limit), firstPage));
            if (!cache.makeRoom(name.charge(), limit)) {
                throw new IOException("datasets that are open fill the cache in " + cache.folder + " past its size of "
                        + limit + " bytes; give all who share it one size, large enough for them all");
            }
            cache.counters.add(Counters.NEXT_SEGMENT, 1);
            last = open(name);
            catchUp();
        }
        long free = last.name.capacity() - last.usedBytes();
        int length = free >= pages.limit() ? pages.limit() : (int) (bounds.pageStart(start + free) - start);
        addToLast(last.list(last.write(key, start, last.usedBytes(), pages.limit(length))));
        cache.counters.add(Counters.LOGGED_BYTES, length);
        return length;
    }

    private Segment open(SegmentName name) throws IOException {
        Segment segment = new Segment(cache, name, true);
        segments.add(new Known(segment, new ArrayList<>()));
        nextSegment = name.id() + 1;
        return segment;
    }

    private void addToLast(Extent extent) {
        segments.getLast().extents().add(extent);
        extentsOf(extent.key).add(extent);
    }
}
