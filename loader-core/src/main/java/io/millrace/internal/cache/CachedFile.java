package io.millrace.internal.cache;

import io.millrace.internal.io.CacheFile;
import io.millrace.internal.io.Faults;
import io.millrace.internal.io.Loan;
import io.millrace.internal.io.Piece;
import io.millrace.internal.io.Storage;
import io.millrace.schema.DataException;
import io.millrace.source.RemoteFile;
import java.io.IOException;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A remote file, whose pages are fetched when they are first needed and verified before anyone sees them. Since they are
 * verified against the footer that was read on opening, a file that changes is an error and never a blend.
 */
public final class CachedFile implements Storage {

    private final RemoteFile file;
    private final Fetcher fetcher;
    private final long size;
    private final long key;
    private final ByteBuffer footer;
    private final Supplier<Checksums> checksums;
    private final Piece[] none = Piece.none(this);
    private volatile @Nullable Stock stock;

    /** It takes room in the cache only once records are read. */
    private record Stock(Shelf shelf, Extents extents, Claims claims) {}

    /** Takes a file whose footer, which starts at a position and which no page covers, has been verified. */
    public CachedFile(Ends ends, long footerPosition, Supplier<Checksums> checksums) throws IOException {
        this.checksums = checksums;
        file = ends.file;
        fetcher = ends.fetcher;
        size = ends.size();
        key = ends.key();
        footer = ByteBuffer.allocate((int) (size - footerPosition));
        ends.read(footerPosition, footer);
    }

    @Override
    public long size() {
        return size;
    }

    /** What they show is right only where it has been {@linkplain #require required}. */
    @Override
    public Piece[] pieces() {
        try {
            CacheFile copy = stock().shelf().inPlace();
            return copy == null ? none : copy.pieces();
        } catch (IOException e) {
            throw Faults.unchecked(e);
        }
    }

    @Override
    public void read(long position, ByteBuffer target) throws IOException {
        long inFooter = position - (size - footer.capacity());
        if (inFooter >= 0) {
            target.put(target.position(), footer, (int) inFooter, target.remaining())
                    .position(target.limit());
        } else {
            read(position, target, true);
        }
    }

    @Override
    public @Nullable Loan lend(long position, int length) {
        Stock known = stock;
        Extent extent = known == null ? null : known.extents().find(position);
        return extent != null && extent.verified && position + length <= extent.end && extent.isMapped()
                ? extent
                : null;
    }

    /** Reads bytes that the caller checks itself, and so spares verifying the pages around them. */
    public void peek(long position, ByteBuffer target) throws IOException {
        read(position, target, false);
    }

    /** Tells whether all of a range is here and verified. */
    public boolean has(long start, long end) throws IOException {
        Extents extents = stock().extents();
        for (long at = start; at < end; ) {
            Extent extent = extents.find(at);
            if (extent == null || !extent.verified) {
                return false;
            }
            at = extent.end;
        }
        return true;
    }

    /** Returns once a range is here and verified. */
    public void require(long start, long end) throws IOException {
        if (!has(start, end)) {
            fetch(List.of(new long[] {start, end}), false);
        }
    }

    /**
     * Fetches what is missing of some ranges, each a start and an end, side by side.
     *
     * @param ahead whether they are for later, and so must not be evicted soon. What is there already counts as a hit
     */
    public void fetch(List<long[]> ranges, boolean ahead) throws IOException {
        List<long[]> gaps = new ArrayList<>();
        for (long[] range : ranges) {
            survey(checksums.get().pageStart(range[0]), checksums.get().pageEnd(range[1] - 1), ahead, gaps);
        }
        gaps.stream().skip(1).forEach(gap -> fetcher.start(() -> bring(gap[0], gap[1], false)));
        for (long[] range : ranges) {
            bring(range[0], range[1], true);
        }
    }

    /** Fetches and verifies some pages past the cache, which would hide damage that the file has come by since. */
    public void recheck(long start, long end) throws IOException {
        fetcher.buffers.give(download(start, end));
    }

    @Override
    public synchronized void close() throws IOException {
        Stock known = stock;
        stock = null;
        if (known != null) {
            known.shelf().close();
        }
    }

    private void read(long position, ByteBuffer target, boolean verified) throws IOException {
        Stock known = stock();
        long origin = position - target.position();
        while (target.hasRemaining()) {
            long at = origin + target.position();
            Extent extent = known.extents().find(at);
            if (extent == null || (verified && !extent.verified) || !copy(extent, at, target)) {
                long end = Math.min(origin + target.limit(), at + Math.max(1, fetcher.strideBytes()));
                if (verified) {
                    fetch(List.of(new long[] {at, end}), false);
                } else {
                    bring(at, end, false);
                }
            }
        }
    }

    /** Copies what an extent has from a position on, and tells whether it did; if not, it has been evicted. */
    private static boolean copy(Extent extent, long position, ByteBuffer target) throws IOException {
        int from = target.position();
        int limit = target.limit();
        try {
            target.limit((int) Math.min(limit, from + extent.end - position));
            extent.segment.file.read(extent.offsetOf(position), target);
            VarHandle.acquireFence();
            if (extent.isValid()) {
                return true;
            }
            Faults.raise(); // The copy may have met the file while it was cut.
        } catch (IOException | IllegalStateException | InternalError e) {
            if (extent.isValid()) {
                throw e;
            }
        } finally {
            target.limit(limit);
        }
        target.position(from);
        return false;
    }

    /** Lists the gaps in some pages, cut to the size of a request. */
    private void survey(long start, long end, boolean ahead, List<long[]> gaps) throws IOException {
        Stock known = stock();
        for (long at = start, next; at < end; at = next) {
            Extent extent = alive(known, at);
            next = extent == null ? known.extents().firstPresent(at, requestEnd(at, end)) : Math.min(extent.end, end);
            if (extent == null && next > at) {
                gaps.add(new long[] {at, next});
            } else if (extent != null && ahead) {
                fetcher.traffic().cachedBytes.add(next - at);
                if (known.shelf().isExpiring(extent)) {
                    renew(known.shelf(), extent, at, next);
                } else if (extent.verified && next - at > Fetcher.PIECE_BYTES / 64) {
                    extent.segment.file.readAhead(extent.offsetOf(at), extent.offsetOf(next));
                }
            }
        }
    }

    /** Makes a range present, one request after another. */
    private void bring(long from, long to, boolean verified) throws IOException {
        Stock known = stock();
        long end = checksums.get().pageEnd(to - 1);
        for (long at = checksums.get().pageStart(from); at < end; ) {
            Extent extent = alive(known, at);
            if (extent == null) {
                at = known.claims().fill(at, requestEnd(at, end), this::store);
            } else if (!verified || verify(known, extent)) {
                at = extent.end;
            }
        }
    }

    private static @Nullable Extent alive(Stock known, long position) {
        Extent extent = known.extents().find(position);
        while (extent != null && !extent.isValid()) {
            known.extents().remove(extent);
            extent = known.extents().find(position);
        }
        return extent;
    }

    private long requestEnd(long start, long end) {
        long most = start + fetcher.requestBytes();
        return most >= end
                ? end
                : Math.max(checksums.get().pageStart(most), checksums.get().pageEnd(start));
    }

    /** Verifies an extent that another process has stored, and forgets it if it is bad. */
    private boolean verify(Stock known, Extent extent) throws IOException {
        synchronized (extent) {
            if (!extent.verified) {
                ByteBuffer pages = fetcher.buffers.take(extent.end - extent.start);
                try {
                    extent.verified = copyIntact(extent, extent.start, pages);
                } finally {
                    fetcher.buffers.give(pages);
                }
            }
        }
        if (!extent.verified) {
            known.extents().remove(extent);
        }
        return extent.verified;
    }

    /** Stores part of an old extent again, which costs less than fetching it once it has been evicted. */
    private void renew(Shelf shelf, Extent extent, long start, long end) throws IOException {
        ByteBuffer pages = fetcher.buffers.take(end - start);
        try {
            if (copyIntact(extent, start, pages)) {
                shelf.put(start, pages, checksums.get());
            }
        } finally {
            fetcher.buffers.give(pages);
        }
    }

    private boolean copyIntact(Extent extent, long start, ByteBuffer pages) throws IOException {
        try {
            if (!copy(extent, start, pages)) {
                return false;
            }
            checksums.get().check(start, pages.flip());
            return true;
        } catch (DataException e) {
            return false;
        }
    }

    private void store(long start, long end) throws IOException {
        ByteBuffer pages = download(start, end);
        try {
            stock().shelf().put(start, pages, checksums.get());
        } finally {
            fetcher.buffers.give(pages);
        }
    }

    /** Returns verified pages, in a buffer that the caller gives back. */
    private ByteBuffer download(long start, long end) throws IOException {
        ByteBuffer pages = fetcher.buffers.take(end - start);
        try {
            return Fetcher.untilIntact(() -> {
                if (fetcher.read(file, start, pages.position(0)) != size) {
                    throw Ends.changed(file);
                }
                checksums.get().check(start, pages.flip());
                return pages;
            });
        } catch (DataException e) {
            throw new Ends(file, fetcher).key() == key ? e : Ends.changed(file);
        }
    }

    private Stock stock() throws IOException {
        Stock known = stock;
        return known != null ? known : takeRoom();
    }

    private synchronized Stock takeRoom() throws IOException {
        fetcher.checkOpen();
        Stock known = stock;
        if (known == null) {
            Shelf shelf = fetcher.shelf(key, size);
            known = new Stock(shelf, shelf.extents(), new Claims(fetcher, key, shelf));
            stock = known;
            shelf.catchUp();
        }
        return known;
    }
}
