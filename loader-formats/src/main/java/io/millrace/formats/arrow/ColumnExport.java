package io.millrace.formats.arrow;

import io.millrace.formats.internal.ipc.Body;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.source.Composites;
import io.millrace.source.MissingValues;
import io.millrace.source.Source;
import io.millrace.source.Spans;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.agrona.concurrent.UnsafeBuffer;

/** Copies runs of one column's values into Arrow's arrays. For one thread. */
final class ColumnExport {

    private final Source source;
    private final int index;
    private final Spans spans;
    private final Column column;
    private final ElementType type;
    private final boolean marksMissing;

    ColumnExport(Source source, int index) {
        this.source = source;
        this.index = index;
        spans = Spans.of(source.schema(), index);
        column = spans.column();
        type = column.type();
        marksMissing = index != Source.NOMINAL_LENGTH && source.marksMissing(index);
    }

    /** Adds the values of so many records, from {@code first} on. Those of {@code fixed} columns have been copied. */
    void add(Body body, long first, int records, Map<Integer, ByteBuffer> fixed) throws IOException {
        ByteBuffer copied = fixed.get(index);
        if (copied != null) {
            Encoder.addAxes(body, column, records, spans::axis);
            addNumbers(body, copied);
            return;
        }
        spans.loadRange(source, index, first, records);
        spans.read(() -> {
            for (int entry = 0; entry < records; entry++) {
                Composites.check(spans, entry, source.name(), first + entry);
            }
            if (column.isSparse()) {
                addSparse(body, records);
                return;
            }
            if (Fields.isTensor(column)) {
                body.addParents(records);
                body.addLists(records, spans::elements);
            } else {
                Encoder.addAxes(body, column, records, spans::axis);
            }
            if (type.isNumeric()) {
                addNumbers(body, joined(records, entry -> 0, spans::byteLength));
            } else {
                addStrings(body, records);
            }
            if (Fields.isTensor(column)) {
                addShapes(body, records);
            }
        });
    }

    private void addNumbers(Body body, ByteBuffer numbers) {
        Encoder.addNumbers(body, type, numbers, nulls(numbers));
    }

    private void addStrings(Body body, int records) {
        int strings = IntStream.range(0, records).map(spans::elements).sum();
        int[] lengths = new int[strings];
        for (int entry = 0, next = 0; entry < records; entry++) {
            for (int string = 0, count = spans.elements(entry); string < count; string++) {
                lengths[next++] =
                        Composites.stringEnd(spans, entry, string) - Composites.stringEnd(spans, entry, string - 1);
            }
        }
        body.addStrings(
                strings,
                string -> lengths[string],
                joined(records, entry -> 0, entry -> Composites.stringEnd(spans, entry, spans.elements(entry) - 1)));
    }

    private void addShapes(Body body, int records) {
        ByteBuffer shapes = Encoder.allocate(ElementType.INT32, (long) records * column.rank());
        for (int entry = 0; entry < records; entry++) {
            for (int axis = 0; axis < column.rank(); axis++) {
                shapes.putInt(spans.axis(entry, axis));
            }
        }
        body.addParents(records);
        Encoder.addNumbers(body, ElementType.INT32, shapes.flip(), Encoder.NO_NULLS);
    }

    private void addSparse(Body body, int records) {
        IntUnaryOperator valueBytes = entry -> spans.elements(entry) * type.bytes();
        IntUnaryOperator indexBytes = entry -> spans.elements(entry) * Integer.BYTES;
        int[] counts = new int[body.addLists(records, entry -> spans.size(entry, 0))];
        joined(
                        records,
                        entry -> valueBytes.applyAsInt(entry) + indexBytes.applyAsInt(entry),
                        entry -> spans.size(entry, 0) * Integer.BYTES)
                .asIntBuffer()
                .get(counts);
        ByteBuffer values = joined(records, entry -> 0, valueBytes);
        Encoder.addSamples(body, counts, joined(records, valueBytes, indexBytes), type, values, nulls(values));
    }

    /** Copies a part of each entry, given where that starts and how long it is. */
    private ByteBuffer joined(int records, IntUnaryOperator start, IntUnaryOperator length) {
        ByteBuffer bytes = Encoder.allocate(
                ElementType.UINT8,
                IntStream.range(0, records).mapToLong(length::applyAsInt).sum());
        UnsafeBuffer target = new UnsafeBuffer(bytes);
        for (int entry = 0, offset = 0; entry < records; offset += length.applyAsInt(entry++)) {
            spans.copy(entry, start.applyAsInt(entry), length.applyAsInt(entry), target, offset);
        }
        return bytes;
    }

    private BitSet nulls(ByteBuffer numbers) {
        BitSet nulls = new BitSet();
        UnsafeBuffer buffer = new UnsafeBuffer(numbers);
        for (int at = 0; marksMissing && at < numbers.limit() / type.bytes(); at++) {
            if (MissingValues.isAt(type, buffer, at * type.bytes())) {
                nulls.set(at);
            }
        }
        return nulls;
    }
}
