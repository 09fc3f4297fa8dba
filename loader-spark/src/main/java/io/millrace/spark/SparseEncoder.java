package io.millrace.spark;

import io.millrace.ColumnWriter;
import io.millrace.schema.Column;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.ArrayData;

/** Writes an array of (indices, values) samples. A null array or sample is empty, and a null value is missing. */
final class SparseEncoder implements ColumnEncoder {
    private static final int SAMPLE_FIELDS = 2;

    private final int ordinal;
    private final String name;
    private final Numbers values;
    private int[] counts = {};
    private int[] indices = {};

    SparseEncoder(int ordinal, FieldType type, Column column) {
        this.ordinal = ordinal;
        name = column.name();
        values = new Numbers(type, column);
    }

    @Override
    public Numbers take(InternalRow row) {
        values.clear();
        IntStream.Builder places = IntStream.builder();
        counts = new int[length(row, ordinal)];
        for (int index = 0; index < counts.length; index++) {
            ArrayData samples = row.getArray(ordinal);
            counts[index] = samples.isNullAt(index) ? 0 : add(samples.getStruct(index, SAMPLE_FIELDS), places);
        }
        indices = places.build().toArray();
        return values;
    }

    @Override
    public void put(ColumnWriter writer) {
        if (values.hasMissing()) {
            writer.markMissing();
        }
        writer.putSparse(counts, indices, values.toDoubles());
    }

    private int add(InternalRow sample, IntStream.Builder places) {
        int count = length(sample, 0);
        if (count != length(sample, 1)) {
            throw refusal(count + " indices but " + length(sample, 1) + " values");
        }
        if (count > 0) {
            ArrayData sampleIndices = sample.getArray(0);
            ArrayData sampleValues = sample.getArray(1);
            for (int entry = 0; entry < count; entry++) {
                if (sampleIndices.isNullAt(entry)) {
                    throw refusal("a null index");
                }
                places.add(sampleIndices.getInt(entry));
                values.add(sampleValues, entry);
            }
        }
        return count;
    }

    private static int length(InternalRow row, int field) {
        return row.isNullAt(field) ? 0 : row.getArray(field).numElements();
    }

    private IllegalArgumentException refusal(String fault) {
        return new IllegalArgumentException(
                "column \"" + name + "\" has a sample with " + fault + "; give each value an index");
    }
}
