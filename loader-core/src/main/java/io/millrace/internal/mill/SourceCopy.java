package io.millrace.internal.mill;

import io.millrace.internal.scan.Lengths;
import io.millrace.internal.scan.Scan;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import io.millrace.source.Composites;
import io.millrace.source.Conversion;
import io.millrace.source.Source;
import io.millrace.source.Spans;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;

/** Adds the records of a source to a file, a block at a time. */
public final class SourceCopy {
    private static final int MAX_BLOCK_RECORDS = 1 << 12;
    private static final int BLOCK_BYTES = 1 << 20;
    /** About what spans keep for each value. */
    private static final int ENTRY_BYTES = 32;

    private final Source source;
    private final Schema schema;
    private final int[] theirs;
    private final MillWriter file;
    private final List<StoredColumn> columns = new ArrayList<>();
    private final Lengths lengths;

    /** Finds the file's columns by name. */
    public SourceCopy(Source source, Schema schema, MillWriter file) {
        this.source = source;
        this.schema = schema;
        this.file = file;
        lengths = new Lengths(source, null);
        theirs = schema.columns().stream()
                .mapToInt(column -> source.schema().indexOf(column.name(), source.name()))
                .toArray();
        // Columns that lie side by side in both places, and need no converting, are copied as one.
        RowLayout layout = file.layout();
        for (int first = 0, next; first < theirs.length; first = next) {
            int bytes = layout.length(first);
            for (next = first + 1; next < theirs.length && follows(first, next, bytes); next++) {
                bytes += layout.length(next);
            }
            Column other = source.schema().column(theirs[first]);
            Spans spans = next - first > 1
                    ? Spans.reaching(other, bytes)
                    : schema.column(first).isEncoded() ? Spans.ofFiles(other) : Spans.of(other);
            columns.add(new StoredColumn(schema.column(first), first, spans, source.marksMissing(theirs[first])));
        }
    }

    /** Copies every record, and now and then reports how many are done. */
    public void run(LongConsumer progress) throws IOException {
        for (int index = 0; index < theirs.length; index++) {
            ElementType type = schema.column(index).type();
            if (type.isFloat() && source.marksMissing(theirs[index])) {
                file.markMissing(index);
            } else if (type.canBeMissing() && source.marksMissing(theirs[index])) {
                file.expectMissing(index, Scan.statistics(source, theirs[index]).missing());
            }
        }
        long size = source.size();
        long nextReport = 0;
        int count = 1;
        for (long first = 0; first < size; ) {
            count = (int) Math.min(count, size - first);
            long bytes = copy(first, count) + (long) count * columns.size() * ENTRY_BYTES;
            if (first >= nextReport) {
                progress.accept(first);
                nextReport = first + MAX_BLOCK_RECORDS;
            }
            first += count;
            long affordable = (long) BLOCK_BYTES * count / Math.max(bytes, 1);
            count = (int) Math.max(1, Math.min(Math.min(2L * count, MAX_BLOCK_RECORDS), affordable));
        }
    }

    /** Copies a block, and returns its bytes. */
    private long copy(long first, int count) throws IOException {
        List<ColumnInput> inputs = new ArrayList<>();
        for (StoredColumn column : columns) {
            Spans spans = column.spans();
            spans.loadRange(source, theirs[column.index()], first, count);
            boolean composite =
                    spans.column().isSparse() || !spans.column().type().isNumeric();
            for (int entry = 0; composite && entry < count; entry++) {
                Composites.check(spans, entry, source.name(), first + entry);
            }
            column.check(0, count, file.records());
            Column target = schema.column(column.index());
            inputs.add(target.isEncoded() ? ImageInput.of(target, column, 0, count, file.records()) : column);
        }
        if (schema.hasNominalLengths()) {
            int[] samples = lengths.of(LongStream.range(first, first + count).toArray(), 0, count);
            inputs.add(file.nominalLengths(Arrays.copyOf(samples, count), count));
        }
        Rows rows = new Rows(file.layout(), inputs, file.records(), count);
        try {
            file.add(rows, false);
        } finally {
            for (StoredColumn column : columns) {
                column.spans().confirm(); // A file that has been written over may also seem not to fit.
            }
        }
        return rows.bytes(0, count);
    }

    private boolean follows(int first, int next, int bytes) {
        return isPlain(first)
                && isPlain(next)
                && source.distance(theirs[first], theirs[next]).equals(OptionalInt.of(bytes));
    }

    private boolean isPlain(int index) {
        Column column = schema.column(index);
        Column other = source.schema().column(theirs[index]);
        return column.isFixed()
                && !column.isEncoded()
                && new Conversion(other.type(), column.type()).isCopy()
                && Arrays.equals(column.shape(), other.shape());
    }
}
