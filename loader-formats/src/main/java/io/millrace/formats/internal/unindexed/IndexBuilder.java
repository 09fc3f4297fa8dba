package io.millrace.formats.internal.unindexed;

import static io.millrace.formats.internal.unindexed.RunIndex.RUN_LONGS;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Builds a {@link ValueIndex} record by record: as runs while the records are regular, and as a table otherwise. */
public final class IndexBuilder {
    // Past the first FREE_RUNS, runs must be LEAST_MEAN_RUN records long on average, or a table takes their place.
    private static final int FREE_RUNS = 64;
    private static final int LEAST_MEAN_RUN = 16;

    private final int[] commonSizes;
    private long[] starts = new long[1];
    private long[] places = new long[RUN_LONGS];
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
        int strideAt = RUN_LONGS * runs - 1;
        if (runs > 0 && records - starts[runs - 1] == 1) {
            places[strideAt] = position - lastPosition;
        } else if (runs == 0 || position - lastPosition != places[strideAt]) {
            if (runs > FREE_RUNS + records / LEAST_MEAN_RUN) {
                return false;
            }
            if (runs == starts.length) {
                starts = Arrays.copyOf(starts, 2 * runs);
                places = Arrays.copyOf(places, 2 * RUN_LONGS * runs);
            }
            starts[runs] = records;
            places[RUN_LONGS * runs++] = position;
        }
        lastPosition = position;
        records++;
        return true;
    }

    private RunIndex runIndex() {
        long[] bounds = Arrays.copyOf(starts, runs + 1);
        bounds[runs] = records;
        return new RunIndex(bounds, places, commonSizes);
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
