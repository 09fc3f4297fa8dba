package io.millrace.internal.assembly;

import io.millrace.schema.Column;
import io.millrace.source.Spans;
import org.agrona.DirectBuffer;

/**
 * Where a column's values lie for the step being assembled.
 *
 * @param spans shared with the columns that are stored next to it
 * @param shift how many bytes into each span its value starts
 */
record Input(Column column, Spans spans, int shift) {
    DirectBuffer buffer(int entry) {
        return spans.buffer(entry);
    }

    int offset(int entry) {
        return spans.offset(entry) + shift;
    }

    int axis(int entry, int axis) {
        return column.size(axis) == Column.VARIABLE ? spans.axis(entry, axis) : column.size(axis);
    }
}
