package io.millrace.internal.cache;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Ranges of any remote files, in the order in which they came. It grows a file at a time, and loses its oldest. */
final class RangeLog {
    private static final int FILES = 32;
    private static final long MAX_FILE_BYTES = 512 << 20;

    private final CacheFolder folder;
    private final Counters counters;
    private final Map<Long, CachedRanges> byKey = new ConcurrentHashMap<>();

    // Changed under the folder's lock.
    private final Deque<CachedRange> oldestFirst = new ArrayDeque<>();
    private @Nullable CacheFile newest;
    private volatile long loggedBytesSeen = -1;

    RangeLog(CacheFolder folder) {
        this.folder = folder;
        counters = folder.counters;
    }

    /** Returns the length of the log's files in a cache of some size. */
    static long fileBytes(long limit) {
        return Math.min(limit / FILES, MAX_FILE_BYTES) & -CacheFolder.DISK_BLOCK_BYTES;
    }

    /** Returns the part of the log that is one remote file's, for a reader who keeps the cache within a limit. */
    RangeStore store(long key, Checksums checksums, long limit) {
        CachedRanges ranges = rangesOf(key);
        return new RangeStore() {
            @Override
            public CachedRanges ranges() {
                return ranges;
            }

            @Override
            public void refresh() throws IOException {
                if (loggedBytesSeen != counters.get(Counters.LOGGED_BYTES)) {
                    folder.locked(RangeLog.this::refresh);
                }
            }

            @Override
            public void put(long start, ByteBuffer pages) throws IOException {
                for (int done = 0; done < pages.limit(); ) {
                    long at = start + done;
                    ByteBuffer rest = pages.slice(done, pages.limit() - done);
                    done += folder.locked(() -> append(key, at, rest, checksums, limit));
                }
            }
        };
    }

    private CachedRanges rangesOf(long key) {
        return byKey.computeIfAbsent(key, unused -> new CachedRanges());
    }

    /** Forgets the ranges that are evicted, learns those that are new, and returns the file that is being filled. */
    private Optional<CacheFile> refresh() throws IOException {
        while (!oldestFirst.isEmpty() && !oldestFirst.getFirst().isValid()) {
            CachedRange evicted = oldestFirst.removeFirst();
            rangesOf(evicted.key).remove(evicted);
        }
        CacheFile last = newest == null || newest.isEvicted() ? null : newest;
        if (last != null) {
            last.readJournal(this::add);
        }
        long unseen = last == null ? counters.get(Counters.OLDEST_LOG_FILE) : last.number + 1;
        for (long number = unseen; number < counters.get(Counters.NEXT_LOG_FILE); number++) {
            if (Files.exists(folder.logFile(number))) {
                last = open(number);
                last.readJournal(this::add);
            }
        }
        newest = last;
        loggedBytesSeen = counters.get(Counters.LOGGED_BYTES);
        return Optional.ofNullable(last);
    }

    /** Adds as many pages as one file has room for, and returns their bytes. */
    private int append(long key, long start, ByteBuffer pages, Checksums checksums, long limit) throws IOException {
        CacheFile file = refresh().orElse(null);
        long firstPage = checksums.pageEnd(start) - start;
        if (file == null || file.freeBytes() < firstPage) {
            file = startFile(Math.max(fileBytes(limit), firstPage + CacheFile.ENTRY_BYTES), limit);
        }
        long free = file.freeBytes();
        int length = free >= pages.limit() ? pages.limit() : (int) (checksums.pageStart(start + free) - start);
        loggedBytesSeen = counters.add(Counters.LOGGED_BYTES, length);
        CachedRange range = file.write(key, start, file.dataEnd(), pages.limit(length));
        file.list(range);
        add(range);
        return length;
    }

    private CacheFile startFile(long length, long limit) throws IOException {
        long number = counters.get(Counters.NEXT_LOG_FILE);
        if (!folder.create(folder.logFile(number), length, limit)) {
            throw new IOException("datasets that are open fill the cache in " + folder.path + " past its size of "
                    + limit + " bytes; give all who share it one size, large enough for them all");
        }
        counters.set(Counters.NEXT_LOG_FILE, number + 1);
        newest = open(number);
        return newest;
    }

    private CacheFile open(long number) throws IOException {
        return new CacheFile(folder.logFile(number), number, 0, counters, true);
    }

    private void add(CachedRange range) {
        oldestFirst.add(range);
        rangesOf(range.key).add(range);
    }
}
