package io.millrace.spark;

import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.source.Composites;
import io.millrace.source.Spans;
import java.util.Arrays;
import org.apache.spark.sql.vectorized.ColumnVector;

/** Fills the vector of an array or string column: the elements end to end, under a list vector for each axis. */
final class DenseDecoder implements BatchFiller.Decoder {
    // Empty arrays take no bytes in a file, so its size does not bound their number.
    private static final int MAX_ARRAYS = 1 << 27;

    private final String source;
    private final Column column;
    private final Tile tile;
    private final Offsets strings = new Offsets();
    private final Offsets[] axes;
    private final ColumnVector vector;

    DenseDecoder(String source, Column column, boolean marksMissing) {
        this.source = source;
        this.column = column;
        tile = new Tile(source);
        axes = new Offsets[column.rank()];
        Arrays.setAll(axes, axis -> new Offsets());
        ColumnVector inner = column.type().isNumeric()
                ? NumberVector.packed(column.type(), marksMissing, tile)
                : BatchVector.strings(column.type(), tile, strings);
        for (int axis = column.rank() - 1; axis >= 0; axis--) {
            inner = column.size(axis) == Column.VARIABLE
                    ? BatchVector.lists(inner, axes[axis])
                    : BatchVector.lists(inner, column.size(axis));
        }
        vector = inner;
    }

    ColumnVector vector() {
        return vector;
    }

    @Override
    public void decode(Spans spans, int rows) throws DataException {
        if (column.variableAxes() > 0) {
            measure(spans, rows);
        }
        if (column.type().isNumeric()) {
            tile.gather(spans, rows);
        } else {
            copyStrings(spans, rows);
        }
    }

    private void measure(Spans spans, int rows) throws DataException {
        for (Offsets axis : axes) {
            axis.clear();
        }
        long total = 0;
        for (int row = 0; row < rows; row++) {
            long arrays = 1;
            for (int axis = 0; axis < axes.length; axis++) {
                total += arrays;
                if (total > MAX_ARRAYS) {
                    throw new DataException(source + ": column \"" + column.name() + "\" of record " + spans.id(row)
                            + " has too many inner arrays for Spark; leave the column out");
                }
                int length = spans.axis(row, axis);
                for (long left = column.size(axis) == Column.VARIABLE ? arrays : 0; left > 0; left--) {
                    axes[axis].add(length);
                }
                arrays *= length;
            }
        }
    }

    private void copyStrings(Spans spans, int rows) throws DataException {
        tile.clear();
        strings.clear();
        for (int row = 0; row < rows; row++) {
            Composites.check(spans, row, source, spans.id(row));
            int start = 0;
            int count = spans.elements(row);
            for (int index = 0; index < count; index++) {
                int end = Composites.stringEnd(spans, row, index);
                strings.add(end - start);
                start = end;
            }
            tile.append(spans.buffer(row), spans.offset(row), start);
        }
    }
}
