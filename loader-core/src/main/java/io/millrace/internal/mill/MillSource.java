package io.millrace.internal.mill;

import io.millrace.internal.cache.Fetcher;
import io.millrace.internal.cache.HeadAndTail;
import io.millrace.internal.view.Tabled;
import io.millrace.schema.DataException;
import io.millrace.schema.Schema;
import io.millrace.schema.Statistics;
import io.millrace.source.DataFile;
import io.millrace.source.RangeIndex;
import io.millrace.source.RemoteFile;
import io.millrace.source.SegmentTable;
import io.millrace.source.Source;
import io.millrace.source.Spans;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The records of one {@code .mill} file. Opening reads the header and the footer, and keeps nothing per record. */
public final class MillSource implements Source, Tabled {
    private final DataFile file;
    private final String name;
    private final FileLayout layouts;
    private final RowLayout rows;
    private final RangeIndex chunks;
    private final Pages pages;
    private final Totals totals;
    private volatile @Nullable SegmentTable table;

    /** What is kept of the footer besides its table. Statistics stay in the file, as shards can be very many. */
    record Totals(long valueBytes, long fingerprint, BitSet markingMissing) {}

    MillSource(DataFile file, String name, FileLayout layouts, Pages pages, Totals totals) {
        this.file = file;
        this.name = name;
        this.layouts = layouts;
        this.pages = pages;
        this.totals = totals;
        rows = layouts.rows();
        chunks = pages.records();
    }

    /** Takes the file over, and closes it if it cannot be read. Messages call it {@code name}. */
    public static MillSource open(DataFile file, String name) throws IOException {
        try {
            Header.read(file);
            Footer footer = Footer.read(file);
            Pages pages = new Pages(file, footer.headerBytes(), footer.chunks());
            file.recheckWith(pages::recheckUsed);
            return of(pages, name, footer);
        } catch (IOException | RuntimeException e) {
            file.close();
            throw e;
        }
    }

    /** Opens a remote file, of which it fetches the header and the footer. */
    public static MillSource open(RemoteFile file, Fetcher fetcher) throws IOException {
        return Fetcher.untilIntact(() -> {
            HeadAndTail opened = new HeadAndTail(file);
            DataFile opening = DataFile.of(opened, file.name());
            if (!recognizes(opening.read(0, Math.min(Long.BYTES, opened.size())))) {
                throw new DataException(file.name() + " is not a .mill file, and only those and their folders are read"
                        + " from a URL; download it, or convert it and upload the result");
            }
            Header.read(opening);
            Footer footer = Footer.read(opening);
            return of(RemotePages.of(opened, file.name(), fetcher, footer), file.name(), footer);
        });
    }

    private static MillSource of(Pages pages, String name, Footer footer) {
        BitSet markingMissing = StatisticsLayout.markingMissing(footer.statistics());
        Totals totals = new Totals(footer.valueBytes(), footer.fingerprint(), markingMissing);
        return new MillSource(pages.file, name, FileLayout.of(footer.schema()), pages, totals);
    }

    /** Tells whether a file's first bytes are those of this format. */
    public static boolean recognizes(ByteBuffer head) {
        return head.limit() >= Long.BYTES
                && head.duplicate().order(ByteOrder.LITTLE_ENDIAN).getLong(0) == Frames.FILE_MAGIC;
    }

    /** Returns this file under an equal schema, whose memory it then shares with other files. */
    public MillSource sharing(FileLayout shared) {
        return new MillSource(file, name, shared, pages, totals);
    }

    /** Returns the bytes of all records' values, framing left out. */
    public long valueBytes() {
        return totals.valueBytes();
    }

    /** Returns the length of the file. */
    public long fileBytes() {
        return file.size();
    }

    /**
     * Brings the rows of some records of a remote file into the cache, and their variable values if so told.
     *
     * @param ahead whether they are for later, rather than for a reader who is waiting
     */
    public void fetch(long from, long to, boolean withValues, boolean ahead) throws IOException {
        ((RemotePages) pages).fetch(from, to, withValues, ahead);
    }

    /** Returns the statistics of every column; those of text and bytes are empty. */
    public List<Statistics> allStatistics() throws IOException {
        return layouts.statistics()
                .decode(file.read(statisticsPosition(), layouts.statistics().totalBytes()));
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Schema schema() {
        return layouts.schema();
    }

    @Override
    public long size() {
        return chunks.start(chunks.count());
    }

    @Override
    public long fingerprint() {
        return totals.fingerprint();
    }

    @Override
    public void locate(int column, Spans spans, int from, int to) throws IOException {
        table().locate(rows.offset(column), spans, from, to);
    }

    @Override
    public SegmentTable table() {
        SegmentTable known = table;
        if (known == null) {
            known = SegmentTable.of(
                    file, chunks, rows.rowBytes(), pages::bodyPosition, pages::bodyBytes, pages::verify);
            table = known;
        }
        return known;
    }

    @Override
    public long runEnd(int column, long id) throws IOException {
        return rows.isUnbroken(column) ? table().runEnd(id) : id + 1;
    }

    @Override
    public int offsetInRow(int column) {
        return rows.offset(column);
    }

    @Override
    public OptionalInt distance(int column, int other) {
        return rows.distance(column, other);
    }

    @Override
    public double meanRecordBytes() {
        return (double) valueBytes() / Math.max(size(), 1);
    }

    @Override
    public RangeIndex chunks() {
        return chunks;
    }

    @Override
    public Optional<Statistics> statistics(int column) throws IOException {
        return statisticsAt(statisticsPosition(), column);
    }

    @Override
    public Optional<Statistics> statistics(int column, int chunk) throws IOException {
        StatisticsLayout layout = layouts.statistics();
        int start = pages.bodyBytes(chunk) - layout.totalBytes();
        pages.verify(chunk, (long) start + layout.offset(column), layout.length(column));
        return statisticsAt(pages.bodyPosition(chunk) + start, column);
    }

    @Override
    public boolean marksMissing(int column) {
        return totals.markingMissing().get(column);
    }

    @Override
    public void readAhead(long from, long to) throws IOException {
        if (from >= to) {
            return;
        }
        int first = chunks.find(from);
        int last = chunks.find(to - 1);
        long firstRow = from - chunks.start(first);
        long endRow = to - chunks.start(last);
        pages.readHeadAhead(first);
        if (first == last) {
            readAhead(first, firstRow, endRow);
            return;
        }
        long start = pages.bodyPosition(first) + firstRow * rows.rowBytes();
        file.readAhead(start, pages.bodyPosition(last) - start);
        readAhead(last, 0, endRow);
    }

    @Override
    public void verify(Consumer<String> damage) throws IOException {
        pages.recheckAll(name, damage);
    }

    @Override
    public boolean verifies(int column) {
        return rows.isFixed(column);
    }

    @Override
    public void close() throws IOException {
        file.close();
        table = null;
    }

    private long statisticsPosition() {
        return file.size() - Frames.TRAILER_BYTES - layouts.statistics().totalBytes();
    }

    private Optional<Statistics> statisticsAt(long position, int column) throws IOException {
        if (schema().column(column).isEncoded()) {
            return Optional.empty();
        }
        StatisticsLayout layout = layouts.statistics();
        return Optional.of(
                layout.length(column) == 0
                        ? Statistics.EMPTY
                        : layout.decode(column, file.read(position + layout.offset(column), layout.length(column))));
    }

    /** Reads some rows of a chunk, and the same share of its variable values. */
    private void readAhead(int chunk, long firstRow, long endRow) throws IOException {
        long body = pages.bodyPosition(chunk);
        long records = chunks.size(chunk);
        long rowsBytes = records * rows.rowBytes();
        long restBytes = pages.bodyBytes(chunk) - rowsBytes;
        file.readAhead(body + firstRow * rows.rowBytes(), (endRow - firstRow) * rows.rowBytes());
        file.readAhead(body + rowsBytes + restBytes * firstRow / records, restBytes * (endRow - firstRow) / records);
    }
}
