package io.millrace.internal.cache;

import io.millrace.internal.io.Faults;
import io.millrace.internal.io.Loan;
import io.millrace.internal.io.Piece;
import io.millrace.internal.io.SharedFile;
import io.millrace.internal.io.Storage;
import io.millrace.schema.DataException;
import io.millrace.source.RemoteFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A remote file, whose pages are fetched when they are first needed and verified before anyone sees them. Since they are
 * verified against the footer that was read on opening, a file that changes is an error and never a blend.
 */
public final class CachedFile implements Storage {
    /**
     * The log evicts in order, so what reading ahead finds further back in it than this share is stored again. It has to
     * last while one window is used up, and then its own.
     */
    private static final double MAX_AGE_AHEAD = 0.35;

    private static final int MIN_LOADED_BYTES = 32 << 10;

    private final RemoteFile file;
    private final Fetcher fetcher;
    private final CacheShare cache;
    private final Buffers buffers;
    private final long size;
    private final long key;
    private final ByteBuffer footer;
    private final Supplier<Checksums> checksums;
    private final Downloads downloads;
    private final Piece[] none = Piece.none(this);
    // The file takes room in the cache only once records are read.
    private volatile @Nullable RangeStore store;

    /** Takes a file whose footer, which starts at a position and which no page covers, has been verified. */
    public CachedFile(HeadAndTail opened, Fetcher fetcher, long footerPosition, Supplier<Checksums> checksums)
            throws IOException {
        this.checksums = checksums;
        file = opened.file;
        this.fetcher = fetcher;
        cache = fetcher.cache();
        buffers = cache.folder.buffers;
        size = opened.size();
        key = opened.key();
        downloads = new Downloads(cache.folder.locks, key, this::storeMissing);
        footer = ByteBuffer.allocate((int) (size - footerPosition));
        opened.read(footerPosition, footer);
    }

    @Override
    public long size() {
        return size;
    }

    /** What they show is right only where it has been {@linkplain #require required}. */
    @Override
    public Piece[] pieces() {
        try {
            SharedFile copy = store().inPlace();
            return copy == null ? none : copy.pieces();
        } catch (IOException e) {
            throw Faults.unchecked(e);
        }
    }

    @Override
    public void read(long position, ByteBuffer target) throws IOException {
        long inFooter = position - (size - footer.capacity());
        if (inFooter >= 0) {
            target.put(footer.slice((int) inFooter, target.remaining()));
        } else {
            read(position, target, true);
        }
    }

    @Override
    public @Nullable Loan lend(long position, int length) {
        RangeStore known = store;
        CachedRange range = known == null ? null : known.ranges().find(position);
        return range != null && range.verified && position + length <= range.end && range.isMapped() ? range : null;
    }

    /** Reads bytes that the caller checks itself, and so spares verifying the pages around them. */
    public void peek(long position, ByteBuffer target) throws IOException {
        read(position, target, false);
    }

    /** Tells whether all of a range is here and verified. */
    public boolean has(long start, long end) throws IOException {
        CachedRanges ranges = store().ranges();
        for (long at = start; at < end; ) {
            CachedRange range = ranges.find(at);
            if (range == null || !range.verified) {
                return false;
            }
            at = range.end;
        }
        return true;
    }

    /** Returns once a range is here and verified. */
    public void require(long start, long end) throws IOException {
        if (!has(start, end)) {
            fetch(List.of(new ByteRange(start, end)), false);
        }
    }

    /**
     * Fetches what is missing of some ranges, side by side.
     *
     * @param ahead whether they are for later, and so must not be evicted soon. What is there already counts as a hit
     */
    public void fetch(List<ByteRange> ranges, boolean ahead) throws IOException {
        Checksums pages = checksums.get();
        boolean first = true;
        for (ByteRange wanted : ranges) {
            long end = pages.pageEnd(wanted.end() - 1);
            for (long at = pages.pageStart(wanted.start()), next; at < end; at = next) {
                CachedRange range = store().ranges().findValid(at);
                next = range == null ? requestEnd(at, end) : Math.min(range.end, end);
                if (range != null && ahead) {
                    keepReady(range, at, next);
                } else if (range == null && next > at) {
                    if (!first) { // This thread sees to the first.
                        ByteRange gap = new ByteRange(at, next);
                        fetcher.start(() -> bring(gap.start(), gap.end(), false));
                    }
                    first = false;
                }
            }
        }
        for (ByteRange wanted : ranges) {
            bring(wanted.start(), wanted.end(), true);
        }
    }

    /** Fetches and verifies some pages past the cache, which would hide damage that the file has come by since. */
    public void recheck(long start, long end) throws IOException {
        buffers.give(download(start, end));
    }

    @Override
    public synchronized void close() throws IOException {
        RangeStore known = store;
        store = null;
        if (known != null) {
            known.close();
        }
    }

    private void read(long position, ByteBuffer target, boolean verified) throws IOException {
        long origin = position - target.position();
        while (target.hasRemaining()) {
            long at = origin + target.position();
            CachedRange range = store().ranges().find(at);
            if (range == null || (verified && !range.verified) || !range.copy(at, target)) {
                long end = Math.min(origin + target.limit(), at + cache.strideBytes());
                if (verified) {
                    fetch(List.of(new ByteRange(at, end)), false);
                } else {
                    bring(at, end, false);
                }
            }
        }
    }

    /** Takes part of a range that reading ahead has found in the cache. */
    private void keepReady(CachedRange range, long start, long end) throws IOException {
        fetcher.traffic().cachedBytes.add(end - start);
        if (cache.isOlder(range, MAX_AGE_AHEAD)) {
            renew(range, start, end);
        } else if (range.verified && end - start > MIN_LOADED_BYTES) {
            range.load(start, end);
        }
    }

    /** Makes some bytes present, one request after another. */
    private void bring(long from, long to, boolean verified) throws IOException {
        long end = checksums.get().pageEnd(to - 1);
        try {
            for (long at = checksums.get().pageStart(from); at < end; ) {
                CachedRange range = store().ranges().findValid(at);
                if (range == null) {
                    fetcher.beforeWaiting();
                    long gapEnd = requestEnd(at, end);
                    at = gapEnd > at ? downloads.runOrAwait(at, gapEnd) : at;
                } else if (!verified || verify(range)) {
                    at = range.end;
                }
            }
        } catch (InterruptedException e) {
            throw Fetcher.interrupted();
        }
    }

    /** Returns where one request for the missing pages from a position on should end. */
    private long requestEnd(long start, long end) throws IOException {
        long most = start + Math.min(Buffers.LARGEST_USUAL_BYTES, cache.limit / 8);
        Checksums pages = checksums.get();
        return store().ranges()
                .firstPresent(start, most >= end ? end : Math.max(pages.pageStart(most), pages.pageEnd(start)));
    }

    /** Verifies a range that another process has stored, and forgets it if it is bad. */
    private boolean verify(CachedRange range) throws IOException {
        synchronized (range) {
            if (!range.verified) {
                ByteBuffer pages = buffers.take(range.end - range.start);
                range.verified = copyIntact(range, range.start, pages);
                buffers.give(pages);
            }
        }
        if (!range.verified) {
            store().ranges().remove(range);
        }
        return range.verified;
    }

    /** Stores part of an old range again, which costs less than fetching it once it has been evicted. */
    private void renew(CachedRange range, long start, long end) throws IOException {
        ByteBuffer pages = buffers.take(end - start);
        if (copyIntact(range, start, pages)) {
            store().put(start, pages);
        }
        buffers.give(pages);
    }

    private boolean copyIntact(CachedRange range, long start, ByteBuffer pages) throws IOException {
        try {
            if (!range.copy(start, pages)) {
                return false;
            }
            checksums.get().check(start, pages.flip());
            return true;
        } catch (DataException e) {
            return false;
        }
    }

    private long storeMissing(long start, long end) throws IOException {
        store().refresh();
        long gapEnd = store().ranges().firstPresent(start, end);
        if (gapEnd > start) {
            ByteBuffer pages = download(start, gapEnd);
            store().put(start, pages);
            buffers.give(pages);
        }
        return gapEnd;
    }

    /** Returns verified pages, in a buffer that the caller gives back. */
    private ByteBuffer download(long start, long end) throws IOException {
        ByteBuffer pages = buffers.take(end - start);
        try {
            return Fetcher.untilIntact(() -> {
                if (file.read(start, pages.position(0)) != size) {
                    throw HeadAndTail.changed(file);
                }
                checksums.get().check(start, pages.flip());
                return pages;
            });
        } catch (DataException e) {
            throw new HeadAndTail(file).key() == key ? e : HeadAndTail.changed(file);
        }
    }

    private RangeStore store() throws IOException {
        RangeStore known = store;
        return known != null ? known : openStore();
    }

    private synchronized RangeStore openStore() throws IOException {
        fetcher.checkOpen();
        RangeStore known = store;
        if (known == null) {
            known = cache.store(key, size, checksums.get());
            store = known;
            known.refresh();
        }
        return known;
    }
}
