package io.millrace.formats.internal.unindexed;

import static io.millrace.formats.internal.unindexed.RunIndex.LINE_LONGS;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Builds a {@link ValueIndex} record by record: as runs while the records are regular, and as a table otherwise. */
public final class IndexBuilder {
    private static final int FREE_RUNS = 64;
    private static final int LEAST_MEAN_RUN = 16;

    private final int[] commonSizes;
    private long[] starts = new long[1];
    private long[] lines = new long[LINE_LONGS];
    private int runs;
    private long records;
    private long lastPosition;
    private @Nullable TableIndex table;

    public IndexBuilder(int sizeCount) {
        commonSizes = new int[sizeCount];
    }

    /** Adds the next record. The sizes are copied. */
    public void add(long position, int[] sizes) {
        if (table == null) {
            if (records == 0) {
                System.arraycopy(sizes, 0, commonSizes, 0, commonSizes.length);
            }
            if (Arrays.equals(sizes, commonSizes) && addToRuns(position)) {
                return;
            }
            table = tabulate();
        }
        table.add(position, sizes);
    }

    public ValueIndex build() {
        return table == null ? runIndex() : table;
    }

    private boolean addToRuns(long position) {
        int strideAt = LINE_LONGS * runs - 1;
        if (runs > 0 && records - starts[runs - 1] == 1) {
            lines[strideAt] = position - lastPosition;
        } else if (runs == 0 || position - lastPosition != lines[strideAt]) {
            if (runs > FREE_RUNS + records / LEAST_MEAN_RUN) {
                return false;
            }
            if (runs == starts.length) {
                starts = Arrays.copyOf(starts, 2 * runs);
                lines = Arrays.copyOf(lines, 2 * LINE_LONGS * runs);
            }
            starts[runs] = records;
            lines[LINE_LONGS * runs++] = position;
        }
        lastPosition = position;
        records++;
        return true;
    }

    private RunIndex runIndex() {
        long[] bounds = Arrays.copyOf(starts, runs + 1);
        bounds[runs] = records;
        return new RunIndex(bounds, lines, commonSizes);
    }

    private TableIndex tabulate() {
        RunIndex known = runIndex();
        TableIndex rows = new TableIndex(commonSizes.length);
        for (long record = 0; record < records; record++) {
            rows.add(known.position(record), commonSizes);
        }
        return rows;
    }
}
