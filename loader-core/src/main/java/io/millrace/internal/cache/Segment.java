package io.millrace.internal.cache;

import io.millrace.internal.io.CacheFile;
import io.millrace.internal.io.Interrupts;
import io.millrace.source.Fingerprint;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;

/**
 * One file of the cache: room for data, and then a journal of the extents in it. An entry is written after its data, so
 * a process that is killed leaves nothing half done. It is created, and its journal is used, in turn.
 *
 * <pre>
 * entry | key 8 | start 8 | offset 8 | length 4 | hash of these 4 |
 * </pre>
 */
final class Segment {
    private static final int ENTRY_BYTES = 32;

    final SegmentName name;
    final CacheFile file;
    private final Counters counters;
    private final Path path;
    private long journalEnd;
    private long usedBytes;

    /** Opens a segment, and creates it if need be. */
    Segment(Cache cache, SegmentName name, boolean mapped) throws IOException {
        this.name = name;
        counters = cache.counters;
        path = name.in(cache.folder);
        journalEnd = name.capacity();
        Interrupts.survive(() -> {
            try (FileChannel channel = PrivateFiles.open(path)) {
                return channel.size() < name.capacity()
                        ? channel.write(ByteBuffer.allocate(1), name.capacity() - 1)
                        : 0;
            }
        });
        file = new CacheFile(path, mapped);
    }

    /** Tells whether it has not been evicted. A copy is not while it is open. */
    boolean isAlive() {
        return !name.isLog() || name.id() >= counters.get(Counters.OLDEST_SEGMENT);
    }

    /** Returns where its last extent ends. */
    long usedBytes() {
        return usedBytes;
    }

    boolean isJournalFull() {
        return journalEnd + ENTRY_BYTES > name.charge();
    }

    /** Returns the extents that others have added since the last call. */
    List<Extent> catchUp() throws IOException {
        ByteBuffer entries;
        try (RandomAccessFile journal = new RandomAccessFile(path.toFile(), "r")) {
            long bytes = Math.max(0, Math.min(journal.length(), name.charge()) - journalEnd);
            entries = ByteBuffer.allocate(Math.toIntExact(bytes - bytes % ENTRY_BYTES));
            journal.seek(journalEnd);
            journal.readFully(entries.array());
        }
        journalEnd += entries.capacity();
        List<Extent> found = new ArrayList<>();
        while (entries.hasRemaining()) {
            Extent extent = new Extent(this, entries.getLong(), entries.getLong(), entries.getLong(), entries.getInt());
            if (entries.getInt() == hash(extent)) {
                found.add(noted(extent));
            }
        }
        return found;
    }

    /** Stores verified bytes, from 0 to their limit, and returns their extent. No one knows of it until it is listed. */
    Extent write(long key, long start, long offset, ByteBuffer bytes) throws IOException {
        write(bytes, offset);
        Extent extent = new Extent(this, key, start, offset, bytes.limit());
        extent.verified = true;
        return extent;
    }

    /** Adds an extent to the journal, if that has room, and returns it. The caller has caught up. */
    Extent list(Extent extent) throws IOException {
        if (!isJournalFull()) {
            ByteBuffer entry = ByteBuffer.allocate(ENTRY_BYTES)
                    .putLong(extent.key)
                    .putLong(extent.start)
                    .putLong(extent.offset);
            write(entry.putInt((int) (extent.end - extent.start)).putInt(hash(extent)), journalEnd);
            journalEnd += ENTRY_BYTES;
        }
        return noted(extent);
    }

    private Extent noted(Extent extent) {
        usedBytes = Math.max(usedBytes, extent.offset + extent.end - extent.start);
        return extent;
    }

    private void write(ByteBuffer bytes, long position) throws IOException {
        try {
            Interrupts.survive(() -> {
                try (FileChannel channel = FileChannel.open(path, StandardOpenOption.WRITE)) {
                    for (bytes.position(0); bytes.hasRemaining(); ) {
                        channel.write(bytes, position + bytes.position());
                    }
                    return bytes;
                }
            });
        } catch (IOException e) {
            throw new IOException(
                    "the cache in " + path.getParent() + " cannot be written (" + e.getMessage()
                            + "); if its disk is full, make room, lower its size or put it elsewhere",
                    e);
        }
    }

    private static int hash(Extent extent) {
        return (int) new Fingerprint()
                .add("extent")
                .add(extent.key)
                .add(extent.start)
                .add(extent.end)
                .add(extent.offset)
                .value();
    }
}
