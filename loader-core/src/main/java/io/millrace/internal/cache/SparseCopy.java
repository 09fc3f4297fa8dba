package io.millrace.internal.cache;

import io.millrace.internal.io.SharedFile;
import java.io.IOException;
import java.nio.ByteBuffer;

/** A copy of a remote file that fills up in place. It has all its room from the start, and keeps it until it is closed. */
final class SparseCopy implements RangeStore {
    private static final int DATA_PER_JOURNAL_BYTE = 256;
    private final CacheFolder folder;
    private final long key;
    private final CacheFile file;
    private final CachedRanges ranges = new CachedRanges();

    /** Takes a file that the caller has {@linkplain CacheFolder#hold held}. */
    SparseCopy(CacheFolder folder, long key, CacheFile file) {
        this.folder = folder;
        this.key = key;
        this.file = file;
    }

    /** Returns the length of the copy of a file, with its journal. */
    static long length(long fileBytes) {
        int block = CacheFolder.DISK_BLOCK_BYTES;
        return ((fileBytes + fileBytes / DATA_PER_JOURNAL_BYTE) / block + 2) * block;
    }

    @Override
    public CachedRanges ranges() {
        return ranges;
    }

    @Override
    public synchronized void refresh() throws IOException {
        file.readJournal(ranges::add);
    }

    @Override
    public void put(long start, ByteBuffer pages) throws IOException {
        CachedRange written = file.write(key, start, start, pages);
        folder.locked(() -> list(written));
    }

    @Override
    public SharedFile inPlace() {
        return file.bytes;
    }

    @Override
    public void close() throws IOException {
        // The action must not lead back to the mapping, or that would never be collected.
        CacheFolder owner = folder;
        long held = key;
        file.bytes.close(() -> owner.release(held));
    }

    private synchronized CachedRange list(CachedRange written) throws IOException {
        refresh();
        file.list(written);
        ranges.add(written);
        return written;
    }
}
