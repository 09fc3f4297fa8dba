package io.millrace.spark;

import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import io.millrace.source.Composites;
import io.millrace.source.Spans;
import org.agrona.DirectBuffer;
import org.apache.spark.sql.vectorized.ColumnVector;

/** Fills the vector of a sparse column: an array of samples, each a struct of indices and values. */
final class SparseDecoder implements BatchFiller.Decoder {
    private final String source;
    private final Tile indices;
    private final Tile values;
    private final Offsets samples = new Offsets();
    private final Offsets entries = new Offsets();
    private final ColumnVector vector;

    SparseDecoder(String source, Column column, boolean marksMissing) {
        this.source = source;
        indices = new Tile(source);
        values = new Tile(source);
        ColumnVector sample = BatchVector.samples(
                BatchVector.lists(NumberVector.packed(ElementType.INT32, false, indices), entries),
                BatchVector.lists(NumberVector.packed(column.type(), marksMissing, values), entries));
        vector = BatchVector.lists(sample, samples);
    }

    ColumnVector vector() {
        return vector;
    }

    @Override
    public void decode(Spans spans, int rows) throws DataException {
        indices.clear();
        values.clear();
        samples.clear();
        entries.clear();
        for (int row = 0; row < rows; row++) {
            Composites.check(spans, row, source, spans.id(row));
            DirectBuffer buffer = spans.buffer(row);
            int indicesAt = Composites.indicesOffset(spans, row);
            int countsAt = Composites.countsOffset(spans, row);
            values.append(buffer, spans.offset(row), indicesAt - spans.offset(row));
            indices.append(buffer, indicesAt, countsAt - indicesAt);
            int count = spans.axis(row, 0);
            samples.add(count);
            for (int sample = 0; sample < count; sample++) {
                entries.add(buffer.getInt(countsAt + sample * Integer.BYTES));
            }
        }
    }
}
