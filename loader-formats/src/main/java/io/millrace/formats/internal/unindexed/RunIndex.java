package io.millrace.formats.internal.unindexed;

import io.millrace.schema.DataException;
import io.millrace.source.RangeIndex;
import io.millrace.source.Spans;

/** The index of records that all have the same sizes and lie in evenly spaced runs. It keeps nothing per record. */
final class RunIndex implements ValueIndex {
    /** Each run is a position and a stride. */
    static final int LINE_LONGS = 2;

    private final RangeIndex runs;
    private final long[] lines;
    private final int[] sizes;

    /** Takes each run's first record followed by the total, and each run's first position and stride. */
    RunIndex(long[] starts, long[] lines, int[] sizes) {
        this.runs = RangeIndex.of(starts);
        this.lines = lines;
        this.sizes = sizes;
    }

    @Override
    public long position(long record) {
        int run = runs.find(record);
        return lines[LINE_LONGS * run] + (record - runs.start(run)) * lines[LINE_LONGS * run + 1];
    }

    @Override
    public int size(long record, int which) {
        return sizes[which];
    }

    @Override
    public void setSizes(Spans spans, int from, int to) {
        for (int which = 0; which < sizes.length; which++) {
            for (int entry = from; entry < to; entry++) {
                spans.setSize(entry, which, sizes[which]);
            }
        }
    }

    @Override
    public void place(Spans spans, int from, int to, long offset) throws DataException {
        if (runs.count() == 1) {
            long first = lines[0] + offset;
            long stride = lines[1];
            for (int entry = from; entry < to; entry++) {
                spans.place(entry, first + spans.id(entry) * stride);
            }
        } else {
            for (int entry = from; entry < to; entry++) {
                spans.place(entry, position(spans.id(entry)) + offset);
            }
        }
    }
}
