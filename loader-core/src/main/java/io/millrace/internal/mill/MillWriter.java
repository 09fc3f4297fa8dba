package io.millrace.internal.mill;

import io.millrace.schema.Agreement;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import io.millrace.schema.Statistics;
import io.millrace.source.AtomicFile;
import io.millrace.source.OrderedTasks;
import io.millrace.source.Source;
import java.io.Closeable;
import java.io.IOException;
import java.nio.IntBuffer;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Streams records and blocks into a file. The caller cuts them into chunks and writes the finished ones in order; other
 * threads summarize and checksum them in between, and also fill those of a large block. A chunk ends with the record
 * that fills it, so the file's bytes depend on the records alone. Only {@link #close} may come from a second thread.
 */
public final class MillWriter implements Closeable {
    private static final int MAX_CHUNK_RECORDS = 1 << 20;
    private static final long MAX_PENDING_BYTES =
            Math.min(48 << 20, Runtime.getRuntime().maxMemory() / 16);
    private static final Column NOMINAL_LENGTH = Column.of("nominal length", ElementType.INT32);

    private final String name;
    private final Schema schema;
    private final AtomicFile file;
    private final int chunkBytes;
    private final long headerBytes;
    private final RowLayout layout;
    private final StatisticsLayout statisticsLayout;
    private final int maxPending;
    private final OrderedTasks<ChunkBuilder.Sealed> tasks;
    private final ChunkSummary[] summaries;
    private final Deque<ChunkBuilder> spare = new ArrayDeque<>();
    private final BitSet markingMissing = new BitSet();
    private final long[] expectedMissing;
    private final List<ChunkEntry> chunks = new ArrayList<>();
    private final List<Statistics> statistics;

    private @Nullable PendingRecord record;
    private ChunkBuilder filling;
    private long submittedRecords;
    private long writtenRecords;
    private long valueBytes;
    private boolean closed;

    /** Takes the file over. A chunk is closed once it has {@code chunkBytes}. */
    public MillWriter(AtomicFile file, String name, Schema schema, int chunkBytes) throws IOException {
        this.file = file;
        this.name = name;
        this.schema = schema;
        this.chunkBytes = chunkBytes;
        layout = new RowLayout(schema);
        statisticsLayout = new StatisticsLayout(schema);
        filling = new ChunkBuilder(layout, chunkBytes);
        statistics = new ArrayList<>(Collections.nCopies(schema.columns().size(), Statistics.EMPTY));
        expectedMissing = new long[schema.columns().size()];
        file.write(Header.encode(schema, false));
        headerBytes = file.position();
        maxPending = (int) Math.min(2L * Runtime.getRuntime().availableProcessors(), MAX_PENDING_BYTES / chunkBytes);
        tasks = new OrderedTasks<>(name, maxPending, MAX_PENDING_BYTES, this::write);
        summaries = new ChunkSummary[tasks.threads()];
        Arrays.setAll(summaries, worker -> new ChunkSummary(schema, layout));
    }

    /** Returns the number of records added so far. */
    public long records() {
        return submittedRecords + filling.records();
    }

    /** Returns the record that {@link #endRecord} adds. It is made on first use, since a row may take a gigabyte. */
    public PendingRecord record() {
        if (record == null) {
            record = new PendingRecord(schema, layout);
        }
        return record;
    }

    public void endRecord() throws IOException {
        record().addTo(filling);
        if (filling.bytes() >= chunkBytes || filling.records() == MAX_CHUNK_RECORDS) {
            submit();
        }
    }

    /** Counts a column's NaNs as missing values, from the chunk that is being filled on. */
    public void markMissing(int column) {
        markingMissing.set(column);
    }

    /** Takes the number of missing values that are about to be added to an integer column. */
    public void expectMissing(int column, long count) {
        expectedMissing[column] += count;
        markingMissing.set(column, expectedMissing[column] > 0);
    }

    /** Checks a block that has each of the schema's columns, in order, and returns it ready to be added next. */
    public Rows check(int count, List<Given> columns, int[] nominalLengths) {
        List<ColumnInput> inputs = new ArrayList<>();
        for (int index = 0; index < columns.size(); index++) {
            inputs.add(columns.get(index).checked(schema.column(index), index, records(), count));
        }
        if (schema.hasNominalLengths()) {
            inputs.add(nominalLengths(nominalLengths, count));
        }
        return new Rows(layout, inputs, records(), count);
    }

    /** Adds a block. If it is {@code shared}, other threads may read it until this returns. */
    public void add(Rows rows, boolean shared) throws IOException {
        rows.countMissing(expectedMissing);
        long borrowedUntil = 0;
        for (int next = 0; next < rows.count(); ) {
            int from = next;
            int limit = from + Math.min(rows.count() - from, MAX_CHUNK_RECORDS - filling.records());
            int to = rows.end(from, chunkBytes - filling.bytes(), limit);
            int records = filling.records() + to - from;
            long bytes = filling.bytes() + rows.bytes(from, to);
            rows.markMissing(to, markingMissing);
            // The block's last chunks are filled here, so that returning seldom has to wait for the others.
            if (shared && rows.bytes(to, rows.count()) > (maxPending + 1L) * chunkBytes) {
                submit(records, bytes, chunk -> rows.copyTo(chunk, from, to));
                borrowedUntil = submittedRecords;
            } else {
                rows.copyTo(filling, from, to);
                if (bytes >= chunkBytes || records == MAX_CHUNK_RECORDS) {
                    submit();
                }
            }
            next = to;
        }
        if (writtenRecords < borrowedUntil) {
            finishTasks();
        }
    }

    /** Writes the last chunk and the footer, and returns the file's hidden path. */
    public synchronized Path finish() throws IOException {
        if (filling.records() > 0) {
            submit();
        }
        finishTasks();
        if (checkMissingIntegers()) {
            file.overwrite(0, Header.encode(schema, true));
        }
        file.write(new Footer(schema, headerBytes, valueBytes, chunks, statistics).encode());
        return file.hiddenPath();
    }

    /** Puts the finished file in place; if {@code durable}, after a sync. */
    public synchronized void publish(boolean durable) throws IOException {
        if (durable) {
            file.commit();
        } else {
            file.publish();
        }
    }

    /** Discards the file, unless it was committed. */
    @Override
    public synchronized void close() throws IOException {
        closed = true;
        tasks.close();
        spare.clear();
        file.close();
    }

    RowLayout layout() {
        return layout;
    }

    ColumnInput nominalLengths(int[] samples, int count) {
        Given given = Given.of(new Given.Numbers(ElementType.INT32, IntBuffer.wrap(samples)));
        GivenColumn input = GivenColumn.of(NOMINAL_LENGTH, Source.NOMINAL_LENGTH, records(), count, given);
        for (int i = 0; i < count; i++) {
            if (samples[i] < 0) {
                throw input.refusal(i, "must be 0 or more, not " + samples[i]);
            }
        }
        return input;
    }

    /** Tells whether an integer column has missing values, and refuses one in which a number could be taken for one. */
    private boolean checkMissingIntegers() throws DataException {
        boolean any = false;
        for (int index = 0; index < expectedMissing.length; index++) {
            Column column = schema.column(index);
            if (column.type().isInteger() && expectedMissing[index] > 0) {
                any = true;
                if (statistics.get(index).missing() != expectedMissing[index]
                        || Agreement.refusalOfMissing(column, statistics.get(index))
                                .isPresent()) {
                    throw Agreement.reservedInUse(column).error(name + " cannot be written");
                }
            }
        }
        return any;
    }

    private void submit() throws IOException {
        submit(filling.records(), filling.bytes(), chunk -> {});
    }

    /** Hands on the chunk that is being filled, which has so many records and bytes once the {@code rest} is added. */
    private synchronized void submit(int records, long bytes, Consumer<ChunkBuilder> rest) throws IOException {
        checkOpen();
        ChunkBuilder chunk = filling;
        long firstRecord = submittedRecords;
        BitSet marking = (BitSet) markingMissing.clone();
        tasks.submit(bytes, worker -> {
            rest.accept(chunk);
            return chunk.seal(firstRecord, summaries[worker].of(chunk, marking), statisticsLayout);
        });
        submittedRecords += records;
        valueBytes += bytes - (long) records * (layout.rowBytes() - layout.offset(Source.NOMINAL_LENGTH));
        filling = spare.isEmpty() ? new ChunkBuilder(layout, chunkBytes) : spare.pop();
    }

    private synchronized void finishTasks() throws IOException {
        checkOpen();
        tasks.finish();
    }

    private void write(ChunkBuilder.Sealed chunk) throws IOException {
        chunk.writeTo(file);
        chunks.add(chunk.entry());
        writtenRecords += chunk.entry().records();
        for (int column = 0; column < statistics.size(); column++) {
            statistics.set(
                    column, statistics.get(column).merge(chunk.statistics().get(column)));
        }
        if (spare.isEmpty() || !chunk.builder().isOversized()) {
            spare.push(chunk.builder().clear());
        }
    }

    private void checkOpen() {
        if (closed) {
            throw new IllegalStateException("the writer of " + name + " is closed");
        }
    }
}
