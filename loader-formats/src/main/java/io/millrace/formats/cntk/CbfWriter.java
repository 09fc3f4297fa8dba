package io.millrace.formats.cntk;

import io.millrace.Cursor;
import io.millrace.Dataset;
import io.millrace.Value;
import io.millrace.WriteOptions;
import io.millrace.formats.internal.unindexed.ValueOutput;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import io.millrace.schema.Limits;
import io.millrace.schema.Statistics;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.stream.Stream;
import org.agrona.collections.LongArrayList;

/** Writes a dataset as CBF. A chunk holds its sequences stream by stream, so they are read once for each stream. */
final class CbfWriter {
    private static final double EXACT_IN_FLOAT32 = 0x1p24;

    private final Dataset data;
    private final List<Column> columns;
    private final ValueOutput out;
    private final Cursor cursor;
    private final ElementType precision;
    // Two words for each chunk, as the header has them.
    private final LongArrayList chunkEntries = new LongArrayList();
    // An index in the high half, and its element's number in the low.
    private long[] sparseOrder = {};

    private CbfWriter(Dataset data, ValueOutput out) throws IOException {
        this.data = data;
        this.out = out;
        columns = data.schema().columns();
        cursor = data.cursor();
        if (columns.isEmpty()) {
            throw out.refusal("it has no column");
        }
        boolean wide = false;
        for (Column column : columns) {
            check(column);
            wide = wide || needsDoubles(column);
        }
        // CNTK cannot read a file whose streams differ in precision.
        precision = wide ? ElementType.FLOAT64 : ElementType.FLOAT32;
    }

    /** Writes chunks that end when they reach the options' size, and also before each sequence that is a break. */
    static void write(Dataset data, Path path, WriteOptions options, LongPredicate breaks) throws IOException {
        ValueOutput.write(data, path, options, "CBF", (out, task) -> {
            CbfWriter writer = new CbfWriter(data, out);
            out.putLong(CbfHeader.MAGIC);
            out.putInt(CbfHeader.VERSION);
            for (long first = 0; first < data.size(); ) {
                task.reach(first);
                first = writer.writeChunk(first, options.chunkBytes(), breaks);
            }
            writer.writeHeader();
        });
    }

    private static int samples(Value value) {
        return value.column().isFixed() ? 1 : value.size(0);
    }

    private void check(Column column) throws DataException {
        if (!column.type().isNumeric()) {
            throw out.refusal(column, "is not made of numbers, which are all that the format holds");
        }
        if (Arrays.stream(column.shape()).skip(1).anyMatch(size -> size == Column.VARIABLE)) {
            throw out.refusal(column, "varies along an axis other than its first, which a stream cannot");
        }
        if (column.fixedElements() == 0) {
            throw out.refusal(column, "has a fixed size of 0, which a stream cannot");
        }
        if (column.name().getBytes(StandardCharsets.UTF_8).length > Limits.NAME_LENGTH) {
            throw out.refusal(column, "has a name of more than " + Limits.NAME_LENGTH + " bytes");
        }
    }

    private boolean needsDoubles(Column column) throws IOException {
        if (column.type().isFloat() || ElementType.FLOAT32.holds(column.type())) {
            return column.type() == ElementType.FLOAT64;
        }
        Statistics range = data.statistics(column.name());
        return Stream.of(range.min(), range.max())
                .anyMatch(bound -> bound != null && Math.abs(bound.doubleValue()) > EXACT_IN_FLOAT32);
    }

    /** Writes the chunk that starts with a sequence, and returns the next one's first sequence. */
    private long writeChunk(long first, int chunkBytes, LongPredicate breaks) throws IOException {
        chunkEntries.addLong(out.position());
        long end = first;
        long bytes = 0;
        long totalLength = 0;
        cursor.seek(first);
        // A length is below 2^31, so one more always fits the chunk's 32-bit total.
        while (bytes < chunkBytes && totalLength <= Integer.MAX_VALUE && cursor.next()) {
            if (end > first && breaks.test(end)) {
                break;
            }
            int length = nominalLength();
            out.putInt(length);
            totalLength += length;
            bytes += sequenceBytes();
            end++;
        }
        chunkEntries.addLong(totalLength << Integer.SIZE | (end - first));
        for (int stream = 0; stream < columns.size(); stream++) {
            cursor.seek(first);
            for (long sequence = first; sequence < end && cursor.next(); sequence++) {
                writeRecord(cursor.value(stream), sequence);
            }
        }
        return end;
    }

    private int nominalLength() {
        if (data.schema().hasNominalLengths()) {
            return cursor.length();
        }
        int longest = 0;
        for (int stream = 0; stream < columns.size(); stream++) {
            longest = Math.max(longest, samples(cursor.value(stream)));
        }
        return longest;
    }

    private long sequenceBytes() throws DataException {
        long total = Integer.BYTES;
        for (int stream = 0; stream < columns.size(); stream++) {
            Value value = cursor.value(stream);
            long words = value.column().isSparse() ? 2L + value.count() + value.size(0) : 1;
            long bytes = words * Integer.BYTES + (long) value.count() * precision.bytes();
            if (bytes > Limits.RECORD_BYTES) {
                throw out.refusal(value.column(), "would pass the limit of 1 GiB in record " + cursor.id());
            }
            total += bytes;
        }
        return total;
    }

    private void writeRecord(Value value, long sequence) throws IOException {
        out.putInt(samples(value));
        if (!value.column().isSparse()) {
            out.putElements(value, 0, value.count(), precision, sequence);
            return;
        }
        out.putInt(value.count());
        sortWithinSamples(value);
        for (int i = 0; i < value.count(); i++) {
            int element = (int) sparseOrder[i];
            out.putElements(value, element, element + 1, precision, sequence);
        }
        for (int i = 0; i < value.count(); i++) {
            out.putInt(sparseOrder[i] >>> Integer.SIZE);
        }
        for (int sample = 0; sample < value.size(0); sample++) {
            out.putInt(value.sampleCount(sample));
        }
    }

    /** CNTK expects each sample's indices to ascend. */
    private void sortWithinSamples(Value value) {
        if (sparseOrder.length < value.count()) {
            sparseOrder = new long[value.count() + value.count() / 2];
        }
        for (int i = 0; i < value.count(); i++) {
            sparseOrder[i] = (long) value.sparseIndex(i) << Integer.SIZE | i;
        }
        int start = 0;
        for (int sample = 0; sample < value.size(0); sample++) {
            int end = start + value.sampleCount(sample);
            Arrays.sort(sparseOrder, start, end);
            start = end;
        }
    }

    private void writeHeader() throws IOException {
        long position = out.position();
        out.putLong(CbfHeader.MAGIC);
        out.putInt(chunkEntries.size() / 2);
        out.putInt(columns.size());
        for (Column column : columns) {
            byte[] name = column.name().getBytes(StandardCharsets.UTF_8);
            out.putBytes((byte) (column.isSparse() ? 1 : 0));
            out.putInt(name.length);
            out.putBytes(name);
            out.putBytes((byte) (precision == ElementType.FLOAT64 ? 1 : 0));
            out.putInt(column.fixedElements());
        }
        for (int word = 0; word < chunkEntries.size(); word++) {
            out.putLong(chunkEntries.getLong(word));
        }
        out.putLong(position);
    }
}
