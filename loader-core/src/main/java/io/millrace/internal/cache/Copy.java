package io.millrace.internal.cache;

import io.millrace.internal.io.CacheFile;
import java.io.IOException;
import java.nio.ByteBuffer;

/** A sparse copy of a remote file, which has all its room from the start and is held until it is closed. */
final class Copy implements Shelf {
    private final Cache cache;
    private final Segment segment;
    private final Extents extents = new Extents();
    private volatile long additionsSeen = -1;

    /** Takes a segment that the caller holds. */
    Copy(Cache cache, Segment segment) {
        this.cache = cache;
        this.segment = segment;
    }

    @Override
    public Extents extents() {
        return extents;
    }

    @Override
    public void catchUp() throws IOException {
        if (additionsSeen != cache.counters.get(Counters.ADDITIONS)) {
            cache.inTurn(this::catchUpInTurn);
        }
    }

    @Override
    public void put(long start, ByteBuffer pages, Checksums bounds) throws IOException {
        Extent written = segment.write(segment.name.id(), start, start, pages);
        cache.inTurn(() -> {
            long additions = catchUpInTurn() + 1;
            cache.counters.set(Counters.ADDITIONS, additions);
            extents.add(segment.list(written));
            additionsSeen = additions;
            return additions;
        });
    }

    @Override
    public CacheFile inPlace() {
        return segment.file;
    }

    @Override
    public void close() throws IOException {
        // The action must not lead back to the mapping, or that would never be collected.
        Cache owner = cache;
        long key = segment.name.id();
        segment.file.close(() -> owner.release(key));
    }

    private long catchUpInTurn() throws IOException {
        long additions = cache.counters.get(Counters.ADDITIONS);
        if (additions != additionsSeen) {
            segment.catchUp().forEach(extents::add);
            additionsSeen = additions;
        }
        return additions;
    }
}
