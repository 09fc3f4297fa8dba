package io.millrace.internal.mill;

import io.millrace.schema.DataException;
import io.millrace.schema.Schema;
import io.millrace.schema.Statistics;
import io.millrace.source.DataFile;
import io.millrace.source.RangeIndex;
import io.millrace.source.Source;
import io.millrace.source.Spans;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import org.agrona.DirectBuffer;

/** The records of one {@code .mill} file. Opening reads the header and the footer, and keeps nothing per record. */
public final class MillSource implements Source {
    private final DataFile file;
    private final String name;
    private final Footer footer;
    private final RowLayout rows;
    private final StatisticsLayout statisticsLayout;
    private final RangeIndex chunks;
    private final Pages pages;

    private MillSource(DataFile file, String name, Footer footer) {
        this.file = file;
        this.name = name;
        this.footer = footer;
        rows = new RowLayout(footer.schema());
        statisticsLayout = new StatisticsLayout(footer.schema());
        long[] starts = new long[footer.chunks().size() + 1];
        for (int chunk = 1; chunk < starts.length; chunk++) {
            starts[chunk] = starts[chunk - 1] + footer.chunks().get(chunk - 1).records();
        }
        chunks = RangeIndex.of(starts);
        pages = new Pages(file, footer);
    }

    /** Takes the file over, and closes it if it cannot be read. Messages call it {@code name}. */
    public static MillSource open(DataFile file, String name) throws IOException {
        try {
            Header.read(file);
            return new MillSource(file, name, Footer.read(file));
        } catch (IOException | RuntimeException e) {
            file.close();
            throw e;
        }
    }

    /** Tells whether a file's first bytes are those of this format. */
    public static boolean recognizes(ByteBuffer head) {
        return head.limit() >= Long.BYTES
                && head.duplicate().order(ByteOrder.LITTLE_ENDIAN).getLong(0) == Frames.FILE_MAGIC;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Schema schema() {
        return footer.schema();
    }

    @Override
    public long size() {
        return chunks.start(chunks.count());
    }

    @Override
    public long fingerprint() {
        return footer.fingerprint();
    }

    @Override
    public void locate(int column, Spans spans, int from, int to) throws IOException {
        if (rows.isFixed(column)) {
            locateInRows(rows.offset(column), spans, from, to);
            return;
        }
        Spans slots = spans.index(rows.length(column));
        locateInRows(rows.offset(column), slots, from, to);
        slots.touch(from, to, 1);
        int sizeCount = rows.length(column) / Integer.BYTES - 1;
        boolean verify = spans.wantsBytes() && !pages.allVerified();
        for (int entry = from; entry < to; entry++) {
            DirectBuffer slot = slots.buffer(entry);
            int at = slots.offset(entry);
            for (int which = 0; which < sizeCount; which++) {
                spans.setSize(entry, which, slot.getInt(at + (which + 1) * Integer.BYTES));
            }
            int chunk = chunks.find(spans.id(entry));
            long offset = chunks.size(chunk) * rows.rowBytes() + Integer.toUnsignedLong(slot.getInt(at));
            spans.place(entry, pages.bodyPosition(chunk) + offset);
            if (verify) {
                pages.verify(chunk, offset, spans.byteLength(entry));
            }
        }
        file.resolve(spans, from, to);
    }

    @Override
    public OptionalInt distance(int column, int other) {
        return rows.distance(column, other);
    }

    @Override
    public double meanRecordBytes() {
        return (double) footer.valueBytes() / Math.max(size(), 1);
    }

    @Override
    public RangeIndex chunks() {
        return chunks;
    }

    @Override
    public Optional<Statistics> statistics(int column) {
        return Optional.of(footer.statistics().get(column));
    }

    @Override
    public Optional<Statistics> statistics(int column, int chunk) throws IOException {
        int offset = pages.bodyBytes(chunk) - statisticsLayout.totalBytes() + statisticsLayout.offset(column);
        int length = statisticsLayout.length(column);
        pages.verify(chunk, offset, length);
        return Optional.of(statisticsLayout.decode(column, file.read(pages.bodyPosition(chunk) + offset, length)));
    }

    @Override
    public boolean marksMissing(int column) {
        return footer.statistics().get(column).missing() > 0;
    }

    @Override
    public void readAhead(long from, long to) throws IOException {
        for (long first = from; first < to; ) {
            int chunk = chunks.find(first);
            long end = Math.min(to, chunks.start(chunk + 1));
            readAhead(chunk, first - chunks.start(chunk), end - chunks.start(chunk));
            first = end;
        }
    }

    @Override
    public void verify(Consumer<String> damage) throws IOException {
        for (int chunk = 0; chunk < chunks.count(); chunk++) {
            try {
                pages.recheck(chunk);
            } catch (DataException e) {
                damage.accept(String.valueOf(e.getMessage()));
            }
        }
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private void locateInRows(int offsetInRow, Spans spans, int from, int to) throws IOException {
        long rowBytes = rows.rowBytes();
        boolean verify = spans.wantsBytes() && !pages.allVerified();
        for (int entry = from; entry < to; entry++) {
            long id = spans.id(entry);
            int chunk = chunks.find(id);
            long offset = (id - chunks.start(chunk)) * rowBytes + offsetInRow;
            spans.place(entry, pages.bodyPosition(chunk) + offset);
            if (verify) {
                pages.verify(chunk, offset, spans.byteLength(entry));
            }
        }
        file.resolve(spans, from, to);
    }

    /** Reads some rows of a chunk, and the same share of its variable values. */
    private void readAhead(int chunk, long firstRow, long endRow) throws IOException {
        long body = pages.bodyPosition(chunk);
        long records = chunks.size(chunk);
        if (endRow - firstRow == records) {
            int headBytes = Frames.headBytes(pages.bodyBytes(chunk));
            file.readAhead(body - headBytes, (long) headBytes + pages.bodyBytes(chunk));
            return;
        }
        long rowsBytes = records * rows.rowBytes();
        long valuesBytes = pages.bodyBytes(chunk) - rowsBytes;
        file.readAhead(body + firstRow * rows.rowBytes(), (endRow - firstRow) * rows.rowBytes());
        file.readAhead(
                body + rowsBytes + valuesBytes * firstRow / records, valuesBytes * (endRow - firstRow) / records);
    }
}
