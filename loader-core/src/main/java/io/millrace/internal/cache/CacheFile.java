package io.millrace.internal.cache;

import io.millrace.internal.io.SharedFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.zip.CRC32C;

/**
 * One file of the cache. Ranges fill it from its start, and a journal of them from its end backwards. An entry is
 * written after its range, so a process that is killed leaves nothing half done. The journal is for one thread at a time.
 *
 * <pre>
 * entry | key 8 | start 8 | offset 8 | length 4 | hash of these 4 |
 * </pre>
 */
final class CacheFile {
    static final int ENTRY_BYTES = 32;
    /** The number of a file that is no part of the log, and so is never evicted while it is open. */
    static final long NOT_IN_LOG = Long.MAX_VALUE;

    final long number;
    final SharedFile bytes;
    private final Counters counters;
    private final Path path;
    private final ByteBuffer entry = ByteBuffer.allocate(ENTRY_BYTES);
    private long dataEnd;
    private long journalStart;

    /** Opens a file whose first bytes are kept for ranges. The caller has the folder's lock. */
    CacheFile(Path path, long number, long keptBytes, Counters counters, boolean mapped) throws IOException {
        this.path = path;
        this.number = number;
        this.counters = counters;
        bytes = new SharedFile(path, mapped);
        dataEnd = keptBytes;
        journalStart = bytes.size();
    }

    boolean isEvicted() {
        return number < counters.get(Counters.OLDEST_LOG_FILE);
    }

    /** Returns where the last range ends. */
    long dataEnd() {
        return dataEnd;
    }

    /** Returns the room for one more range. It is negative if not even its entry would fit. */
    long freeBytes() {
        return journalStart - ENTRY_BYTES - dataEnd;
    }

    /** Hands over the ranges that other processes have added since the last call. */
    void readJournal(Consumer<CachedRange> added) throws IOException {
        while (freeBytes() >= 0) {
            bytes.read(journalStart - ENTRY_BYTES, entry.clear());
            if (entry.getInt(ENTRY_BYTES - Integer.BYTES) != hashOfEntry()) {
                return;
            }
            entry.flip();
            added.accept(
                    note(new CachedRange(this, entry.getLong(), entry.getLong(), entry.getLong(), entry.getInt())));
        }
    }

    /** Stores verified pages, from 0 to the buffer's limit. No other process knows of them until they are listed. */
    CachedRange write(long key, long start, long offset, ByteBuffer pages) throws IOException {
        write(pages, offset);
        CachedRange range = new CachedRange(this, key, start, offset, pages.limit());
        range.verified = true;
        return range;
    }

    /** Adds a range to the journal, if that has room. The caller has the folder's lock, and has read the journal. */
    void list(CachedRange range) throws IOException {
        if (freeBytes() >= 0) {
            entry.clear().putLong(range.key).putLong(range.start).putLong(range.offset);
            entry.putInt((int) (range.end - range.start)).putInt(hashOfEntry());
            write(entry, journalStart - ENTRY_BYTES);
            note(range);
        }
    }

    private CachedRange note(CachedRange listed) {
        journalStart -= ENTRY_BYTES;
        dataEnd = Math.max(dataEnd, listed.offset + listed.end - listed.start);
        return listed;
    }

    private int hashOfEntry() {
        CRC32C hash = new CRC32C();
        hash.update(entry.array(), 0, ENTRY_BYTES - Integer.BYTES);
        return (int) hash.getValue();
    }

    private void write(ByteBuffer source, long position) throws IOException {
        try {
            PrivateFiles.write(path, source, position);
        } catch (IOException e) {
            throw new IOException(
                    "the cache in " + path.getParent() + " cannot be written (" + e.getMessage()
                            + "); if its disk is full, make room, lower its size or put it elsewhere",
                    e);
        }
    }
}
