package io.millrace.internal.mill;

import io.millrace.internal.kernel.OutOfLine;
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

    private static final int LEAST_TILE_ROWS = 64;
    private static final int MAX_CLEARED_BYTES = 512 << 10;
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
        for (ColumnInput input : variable) {
            OutOfLine.run(() -> addLengths(input));
        }
        for (int record = 0; record < valueStarts.length - 1; record++) {
            if (valueStarts[record + 1] + layout.offset(Source.NOMINAL_LENGTH) > Limits.RECORD_BYTES) {
                throw Refusals.tooLarge(firstRecord + record);
            }
            valueStarts[record + 1] += valueStarts[record];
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
        int[] nextValues = new int[variable.length == 0 ? 0 : Math.min(tile, to - from)];
        for (int done = from; done < to; done += tile) {
            int first = done;
            int end = Math.min(to, first + tile);
            int start = row + (first - from) * stride;
            if (fixed.length > FEW_COLUMNS && (end - first) * stride <= MAX_CLEARED_BYTES) {
                // Writing the tile in order first brings it into the cache far sooner than a walk down a column.
                Arrays.fill(chunk.rows().byteArray(), start, start + (end - first) * stride, (byte) 0);
            }
            for (ColumnInput input : fixed) {
                OutOfLine.run(
                        () -> input.copyFixed(first, end, chunk.rows(), start + layout.offset(input.index()), stride));
            }
            for (int record = first; variable.length > 0 && record < end; record++) {
                nextValues[record - first] = value + (int) variableBytes(from, record);
            }
            for (ColumnInput input : variable) {
                OutOfLine.run(() -> copyValues(input, first, end, chunk, start, nextValues));
            }
        }
    }

    private void addLengths(ColumnInput input) {
        for (int record = 0; record < count; record++) {
            valueStarts[record + 1] += input.byteLength(record);
        }
    }

    /** Writes a variable column's slots from a row on, and each value at its record's next place, which it moves on. */
    private void copyValues(ColumnInput input, int first, int end, ChunkBuilder chunk, int row, int[] nextValues) {
        UnsafeBuffer rows = chunk.rows();
        int sizes = layout.sizeCount(input.index());
        int stride = layout.rowBytes();
        for (int record = first, slot = row + layout.offset(input.index()); record < end; record++, slot += stride) {
            int at = nextValues[record - first];
            rows.putInt(slot, at);
            for (int which = 0; which < sizes; which++) {
                rows.putInt(slot + (which + 1) * Integer.BYTES, input.size(record, which));
            }
            input.copyValue(record, chunk.values(), at);
            nextValues[record - first] = at + (int) input.byteLength(record);
        }
    }

    private long variableBytes(int from, int to) {
        return variable.length == 0 ? 0 : valueStarts[to] - valueStarts[from];
    }
}
