package io.millrace.internal.mill;

import io.millrace.schema.Limits;
import io.millrace.source.Source;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.agrona.concurrent.UnsafeBuffer;

/** A block of columns, as the rows and variable values that chunks are made of. Any range can be copied on its own. */
public final class Rows {
    /** Rows are filled column by column, so a tile of them has to stay in the cache. */
    private static final int TILE_BYTES = 128 << 10;

    private static final int LEAST_TILE_ROWS = 16;
    private static final int FEW_COLUMNS = 4;

    private final RowLayout layout;
    private final int count;
    private final ColumnInput[] fixed;
    private final ColumnInput[] variable;
    // The bytes of the variable values before each record, if there are such columns.
    private final long[] valueStarts;

    /** Takes columns in the schema's order, and refuses a record that is too large. */
    Rows(RowLayout layout, List<ColumnInput> columns, long firstRecord, int count) {
        this.layout = layout;
        this.count = count;
        fixed = columns.stream().filter(input -> layout.isFixed(input.index())).toArray(ColumnInput[]::new);
        variable =
                columns.stream().filter(input -> !layout.isFixed(input.index())).toArray(ColumnInput[]::new);
        valueStarts = new long[variable.length == 0 ? 0 : count + 1];
        for (int record = 0; record < valueStarts.length - 1; record++) {
            long bytes = 0;
            for (ColumnInput input : variable) {
                bytes += input.byteLength(record);
            }
            if (bytes + layout.offset(Source.NOMINAL_LENGTH) > Limits.RECORD_BYTES) {
                throw Refusals.tooLarge(firstRecord + record);
            }
            valueStarts[record + 1] = valueStarts[record] + bytes;
        }
    }

    int count() {
        return count;
    }

    /** Returns the bytes that some records take in a chunk. */
    long bytes(int from, int to) {
        return (long) (to - from) * layout.rowBytes() + variableBytes(from, to);
    }

    /** Returns where the fewest records from {@code from} on end that have so many bytes, but at most {@code limit}. */
    int end(int from, long bytes, int limit) {
        int low = from + 1;
        for (int high = limit; low < high; ) {
            int middle = (low + high) >>> 1;
            if (bytes(from, middle) >= bytes) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    /** Adds each column's number of missing values to its count. */
    void countMissing(long[] counts) {
        for (ColumnInput[] inputs : List.of(fixed, variable)) {
            for (ColumnInput input : inputs) {
                if (input.index() != Source.NOMINAL_LENGTH) {
                    counts[input.index()] += input.missingCount();
                }
            }
        }
    }

    /** Adds the columns that have a missing value before a record. */
    void markMissing(int end, BitSet columns) {
        for (ColumnInput[] inputs : List.of(fixed, variable)) {
            for (ColumnInput input : inputs) {
                if (input.hasMissingBefore(end)) {
                    columns.set(input.index());
                }
            }
        }
    }

    void copyTo(ChunkBuilder chunk, int from, int to) {
        int stride = layout.rowBytes();
        int row = chunk.addRows(to - from);
        int value = chunk.addValues((int) variableBytes(from, to));
        int tile = Math.max(LEAST_TILE_ROWS, TILE_BYTES / Math.max(stride, 1));
        for (int first = from, end; first < to; first = end) {
            end = first + Math.min(tile, to - first);
            if (fixed.length > FEW_COLUMNS && stride <= TILE_BYTES / LEAST_TILE_ROWS) {
                // Writing the tile in order first brings it into the cache far sooner than a walk down a column.
                Arrays.fill(chunk.rows().byteArray(), row, row + (end - first) * stride, (byte) 0);
            }
            for (ColumnInput input : fixed) {
                input.copyFixed(first, end, chunk.rows(), row + layout.offset(input.index()), stride);
            }
            for (int record = first; variable.length > 0 && record < end; record++) {
                value = copyValues(record, chunk, row + (record - first) * stride, value);
            }
            row += (end - first) * stride;
        }
    }

    /** Writes a record's variable values from {@code offset} on, and their slots, and returns where they end. */
    private int copyValues(int record, ChunkBuilder chunk, int row, int offset) {
        UnsafeBuffer rows = chunk.rows();
        int at = offset;
        for (ColumnInput input : variable) {
            int slot = row + layout.offset(input.index());
            rows.putInt(slot, at);
            for (int which = 0; which < layout.sizeCount(input.index()); which++) {
                rows.putInt(slot + (which + 1) * Integer.BYTES, input.size(record, which));
            }
            input.copyValue(record, chunk.values(), at);
            at += (int) input.byteLength(record);
        }
        return at;
    }

    private long variableBytes(int from, int to) {
        return variable.length == 0 ? 0 : valueStarts[to] - valueStarts[from];
    }
}
