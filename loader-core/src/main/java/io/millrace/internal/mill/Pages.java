package io.millrace.internal.mill;

import io.millrace.internal.scan.Ranges;
import io.millrace.schema.DataException;
import io.millrace.source.DataFile;
import io.millrace.source.RangeIndex;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;

/** Knows where each chunk's body lies, and verifies each of its pages once, on first use. For many threads. */
sealed class Pages permits RemotePages {
    /** Stands for a chunk whose pages have all passed, so that their table can go. */
    private static final Table VERIFIED = new Table(new int[0]);

    final DataFile file;
    private final List<ChunkEntry> chunks;
    private final long[] bodyPositions;
    private final RangeIndex records;
    private final AtomicReferenceArray<Table> tables;

    private static final class Table {
        final int[] checksums;
        final AtomicIntegerArray passed;
        final AtomicInteger unverified;
        volatile boolean triedLastPage;

        Table(int[] checksums) {
            this.checksums = checksums;
            passed = new AtomicIntegerArray(checksums.length);
            unverified = new AtomicInteger(checksums.length);
        }
    }

    /** Takes chunks that follow one another from a position on. */
    Pages(DataFile file, long position, List<ChunkEntry> chunks) {
        this.file = file;
        this.chunks = chunks;
        bodyPositions = new long[chunks.size()];
        long[] starts = new long[chunks.size() + 1];
        long end = position;
        for (int chunk = 0; chunk < bodyPositions.length; chunk++) {
            end += chunks.get(chunk).totalBytes();
            bodyPositions[chunk] = end - bodyBytes(chunk);
            starts[chunk + 1] = starts[chunk] + chunks.get(chunk).records();
        }
        records = RangeIndex.of(starts);
        tables = new AtomicReferenceArray<>(chunks.size());
    }

    /** Returns the pages of one chunk, for a caller who checks them itself. */
    static Pages unchecked(DataFile file, long position, ChunkEntry chunk) {
        Pages pages = new Pages(file, position, List.of(chunk));
        pages.tables.set(0, VERIFIED);
        return pages;
    }

    /** Returns the records of each chunk. */
    RangeIndex records() {
        return records;
    }

    long bodyPosition(int chunk) {
        return bodyPositions[chunk];
    }

    /** Brings in the checksums of a chunk's pages. Finding them missing later would read far more around them. */
    void readHeadAhead(int chunk) throws IOException {
        int headBytes = Frames.headBytes(bodyBytes(chunk));
        if (tables.get(chunk) == null) {
            file.readAhead(bodyPositions[chunk] - headBytes, headBytes);
        }
    }

    int bodyBytes(int chunk) {
        return chunks.get(chunk).bodyBytes();
    }

    /** Verifies the pages under some bytes of a chunk's body, unless that has been done. Tells whether all now are. */
    boolean verify(int chunk, long offset, int length) throws IOException {
        Table table = tables.get(chunk);
        if (table == VERIFIED || length == 0) {
            return table == VERIFIED;
        }
        if (table == null) {
            tables.compareAndSet(chunk, null, new Table(readChecksums(chunk)));
            return verify(chunk, offset, length);
        }
        int last = (int) ((offset + length - 1) >>> Frames.PAGE_SHIFT);
        for (int page = (int) (offset >>> Frames.PAGE_SHIFT); page <= last; page++) {
            if (table.passed.get(page) == 0) {
                check(chunk, page, table.checksums[page]);
                if (table.passed.compareAndSet(page, 0, 1) && table.unverified.decrementAndGet() == 0) {
                    tables.set(chunk, VERIFIED);
                }
            }
        }
        int lastPage = table.checksums.length - 1;
        if (table.unverified.get() == 1 && last < lastPage && !table.triedLastPage) {
            table.triedLastPage = true;
            verifyLastPage(chunk);
        }
        return table.unverified.get() == 0;
    }

    /** Checks every byte on all cores, whether or not that has been done, and reports each damaged chunk. */
    void recheckAll(String name, Consumer<String> damage) throws IOException {
        long[] starts = new long[chunks.size() + 1];
        for (int chunk = 0; chunk < chunks.size(); chunk++) {
            starts[chunk + 1] = starts[chunk] + Math.max(1, Frames.pages(bodyBytes(chunk))); // There is always a head.
        }
        Ranges.Check check =
                (chunk, from, to) -> recheck(chunk, (int) (from - starts[chunk]), (int) (to - starts[chunk]));
        Ranges.check(name, RangeIndex.of(starts), Ranges.BYTES >> Frames.PAGE_SHIFT, () -> check, damage);
    }

    /** Checks every byte of a chunk, whether or not that has been done. */
    void recheck(int chunk) throws IOException {
        recheck(chunk, 0, Integer.MAX_VALUE);
    }

    /** Checks again the chunks that have been read from, whose pages are no longer verified on use. */
    void recheckUsed() throws IOException {
        for (int chunk = 0; chunk < chunks.size(); chunk++) {
            if (tables.get(chunk) != null) {
                recheck(chunk);
            }
        }
    }

    private void recheck(int chunk, int firstPage, int endPage) throws IOException {
        int[] checksums = readChecksums(chunk);
        for (int page = firstPage; page < Math.min(endPage, checksums.length); page++) {
            check(chunk, page, checksums[page]);
        }
    }

    /** The last page may hold only statistics, and the chunk would then never count as verified. */
    private void verifyLastPage(int chunk) throws IOException {
        try {
            verify(chunk, bodyBytes(chunk) - 1, 1);
        } catch (DataException e) {
            // Whoever needs that page will be told.
        }
    }

    final int[] readChecksums(int chunk) throws IOException {
        int headBytes = Frames.headBytes(bodyBytes(chunk));
        return checksums(chunk, file.read(bodyPositions[chunk] - headBytes, headBytes));
    }

    /** Verifies a chunk's head, and returns the checksums of its pages. */
    final int[] checksums(int chunk, ByteBuffer head) throws DataException {
        if (!Frames.isIntact(head)
                || Frames.storedChecksum(head) != chunks.get(chunk).headChecksum()) {
            throw Damage.in(file, "chunk " + chunk, "has a head that fails its checksum");
        }
        int[] checksums = new int[Frames.pages(bodyBytes(chunk))];
        head.position(Frames.PAGE_TABLE_OFFSET).asIntBuffer().get(checksums);
        return checksums;
    }

    private void check(int chunk, int page, int expected) throws IOException {
        int offset = page << Frames.PAGE_SHIFT;
        long position = bodyPositions[chunk] + offset;
        int length = Math.min(Frames.PAGE_BYTES, bodyBytes(chunk) - offset);
        if (Frames.checksum(file, position, length) != expected) {
            throw failed(chunk, position, position + length);
        }
    }

    final DataException failed(int chunk, long start, long end) {
        return Damage.in(file, "chunk " + chunk, "fails its checksum in bytes " + start + " to " + end);
    }
}
