package io.millrace.internal.mill;

import io.millrace.internal.cache.ByteRange;
import io.millrace.internal.cache.CachedFile;
import io.millrace.internal.cache.Checksums;
import io.millrace.internal.cache.Fetcher;
import io.millrace.internal.cache.HeadAndTail;
import io.millrace.schema.DataException;
import io.millrace.schema.Schema;
import io.millrace.source.DataFile;
import io.millrace.source.RangeIndex;
import io.millrace.source.ValueLayout;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The pages of a remote file. The cache verifies them as they arrive, and a chunk's head counts as one too. */
final class RemotePages extends Pages implements Checksums {
    private static final int ROWS_TILE_BYTES = 64 << 10;
    private static final int RECHECKS_AT_ONCE = 24;

    private final CachedFile cached;
    private final Fetcher fetcher;
    private final RowLayout rows;
    private final Schema schema;
    private final boolean hasSlots;
    // Where each chunk's head starts, and then where the footer does.
    private final long[] starts;

    private RemotePages(CachedFile cached, String name, Fetcher fetcher, Footer footer) {
        super(DataFile.of(cached, name), footer.headerBytes(), footer.chunks());
        this.cached = cached;
        this.fetcher = fetcher;
        schema = footer.schema();
        rows = new RowLayout(schema);
        hasSlots = !IntStream.range(0, schema.columns().size()).allMatch(rows::isFixed);
        starts = new long[footer.chunks().size() + 1];
        starts[0] = footer.headerBytes();
        for (int chunk = 1; chunk < starts.length; chunk++) {
            starts[chunk] = bodyEnd(chunk - 1);
        }
    }

    static RemotePages of(HeadAndTail opened, String name, Fetcher fetcher, Footer footer) throws IOException {
        long end = footer.headerBytes()
                + footer.chunks().stream().mapToLong(ChunkEntry::totalBytes).sum();
        RemotePages[] pages = new RemotePages[1];
        pages[0] = new RemotePages(new CachedFile(opened, fetcher, end, () -> pages[0]), name, fetcher, footer);
        return pages[0];
    }

    @Override
    public long pageStart(long position) {
        int chunk = chunkOf(position);
        long offset = position - bodyPosition(chunk);
        return offset < 0 ? starts[chunk] : position - offset % Frames.PAGE_BYTES;
    }

    @Override
    public long pageEnd(long position) {
        int chunk = chunkOf(position);
        return position < bodyPosition(chunk)
                ? bodyPosition(chunk)
                : Math.min(pageStart(position) + Frames.PAGE_BYTES, bodyEnd(chunk));
    }

    @Override
    public void check(long position, ByteBuffer pages) throws IOException {
        long end = position + pages.limit();
        for (int chunk = chunkOf(position); starts[chunk] < end; chunk++) {
            long body = bodyPosition(chunk);
            int[] checksums = starts[chunk] < position
                    ? cachedChecksums(chunk)
                    : checksums(chunk, slice(pages, position, starts[chunk], body));
            for (long at = Math.max(position, body); at < Math.min(end, bodyEnd(chunk)); at += Frames.PAGE_BYTES) {
                long pageEnd = Math.min(at + Frames.PAGE_BYTES, bodyEnd(chunk));
                if (Frames.checksum(slice(pages, position, at, pageEnd))
                        != checksums[(int) (at - body) >> Frames.PAGE_SHIFT]) {
                    throw failed(chunk, at, pageEnd);
                }
            }
        }
    }

    /** Values that are not shown in place are read from the cache, which sees to them itself. */
    @Override
    boolean verify(int chunk, long offset, int length) throws IOException {
        if (cached.pieces()[0].capacity() == 0) {
            return false;
        }
        long body = bodyPosition(chunk);
        cached.require(body + offset, body + offset + length);
        return cached.has(body, bodyEnd(chunk));
    }

    @Override
    void recheckAll(String name, Consumer<String> damage) throws IOException {
        Deque<Future<?>> open = new ArrayDeque<>();
        for (long at = starts[0], end = starts[starts.length - 1]; at < end || !open.isEmpty(); ) {
            if (at < end && open.size() < RECHECKS_AT_ONCE) {
                long from = at;
                long most = bodyEnd(chunkOf(at));
                long to = pageEnd(Math.min(most, at + Fetcher.PIECE_BYTES + Frames.PAGE_BYTES) - 1);
                open.add(fetcher.submit(() -> cached.recheck(from, to)));
                at = to;
            } else {
                try {
                    Fetcher.await(open.remove());
                } catch (DataException e) {
                    damage.accept(String.valueOf(e.getMessage()));
                }
            }
        }
    }

    /** Implements {@link MillSource#fetch}. */
    void fetch(long from, long to, boolean withValues, boolean ahead) throws IOException {
        List<ByteRange> ranges = new ArrayList<>();
        List<ByteRange> partialRows = new ArrayList<>();
        RangeIndex records = records();
        for (int chunk = records.find(from); records.start(chunk) < to; chunk++) {
            long first = Math.max(from - records.start(chunk), 0);
            long end = Math.min(to - records.start(chunk), records.size(chunk));
            long body = bodyPosition(chunk);
            ByteRange ownRows = new ByteRange(body + first * rows.rowBytes(), body + end * rows.rowBytes());
            boolean whole = end - first == records.size(chunk);
            boolean toEnd = end == records.size(chunk) && (!hasSlots || (whole && withValues));
            add(ranges, starts[chunk], bodyPosition(chunk));
            add(ranges, ownRows.start(), toEnd ? bodyEnd(chunk) : ownRows.end());
            if (withValues && hasSlots && !whole && cached.has(bodyPosition(chunk), bodyEnd(chunk))) {
                // Nothing is missing, so about the same share of the values will do.
                long values = bodyPosition(chunk) + records.size(chunk) * rows.rowBytes();
                long rest = bodyEnd(chunk) - values;
                add(ranges, values + rest * first / records.size(chunk), values + rest * end / records.size(chunk));
            } else if (withValues && hasSlots && !whole) {
                partialRows.add(ownRows);
            }
        }
        cached.fetch(ranges, ahead);
        ranges.clear();
        for (ByteRange ownRows : partialRows) {
            addValues(ownRows.start(), ownRows.end(), ranges);
        }
        cached.fetch(ranges, ahead);
    }

    /** Adds the ranges of the variable values that some rows of one chunk lead to. */
    private void addValues(long start, long end, List<ByteRange> ranges) throws IOException {
        int chunk = chunkOf(start);
        long values = bodyPosition(chunk) + records().size(chunk) * rows.rowBytes();
        long tile = Math.max(1, ROWS_TILE_BYTES / rows.rowBytes()) * (long) rows.rowBytes();
        List<ByteRange> found = new ArrayList<>();
        for (long at = start; at < end; at += tile) {
            ByteBuffer read = file.read(at, Math.min(tile, end - at));
            for (int column = 0; column < schema.columns().size(); column++) {
                if (!rows.isFixed(column)) {
                    addValues(read, column, values, bodyEnd(chunk), found);
                }
            }
        }
        found.sort(Comparator.comparingLong(ByteRange::start));
        found.forEach(range -> add(ranges, range.start(), range.end()));
    }

    private void addValues(ByteBuffer read, int column, long values, long end, List<ByteRange> ranges) {
        ValueLayout layout = ValueLayout.stored(schema.column(column));
        int[] sizes = new int[layout.sizeCount()];
        for (int slot = rows.offset(column); slot < read.limit(); slot += rows.rowBytes()) {
            for (int which = 0; which < sizes.length; which++) {
                sizes[which] = read.getInt(slot + (1 + which) * Integer.BYTES);
            }
            long start = values + Integer.toUnsignedLong(read.getInt(slot));
            add(ranges, start, start + Math.min(layout.byteLength(sizes, 0), end - start));
        }
    }

    /** Adds a range, as part of the last one if less than a page lies between them. */
    private static void add(List<ByteRange> ranges, long start, long end) {
        ByteRange last = ranges.isEmpty() ? null : ranges.get(ranges.size() - 1);
        if (start < end && last != null && start >= last.start() && start - last.end() < Frames.PAGE_BYTES) {
            ranges.set(ranges.size() - 1, new ByteRange(last.start(), Math.max(last.end(), end)));
        } else if (start < end) {
            ranges.add(new ByteRange(start, end));
        }
    }

    private int[] cachedChecksums(int chunk) throws IOException {
        ByteBuffer head = Frames.allocate(bodyPosition(chunk) - starts[chunk]);
        cached.peek(starts[chunk], head);
        try {
            return checksums(chunk, head.flip());
        } catch (DataException e) {
            return readChecksums(chunk); // The cache has a bad copy, which this replaces.
        }
    }

    private int chunkOf(long position) {
        int found = Arrays.binarySearch(starts, position);
        return found < 0 ? -found - 2 : found;
    }

    private long bodyEnd(int chunk) {
        return bodyPosition(chunk) + bodyBytes(chunk);
    }

    private static ByteBuffer slice(ByteBuffer pages, long position, long start, long end) {
        return pages.slice((int) (start - position), (int) (end - start)).order(ByteOrder.LITTLE_ENDIAN);
    }
}
