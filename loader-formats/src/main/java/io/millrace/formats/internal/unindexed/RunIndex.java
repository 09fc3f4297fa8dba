package io.millrace.formats.internal.unindexed;

import io.millrace.schema.DataException;
import io.millrace.source.RangeIndex;
import io.millrace.source.Spans;

/** The index of records that all have the same sizes and lie in evenly spaced runs. It keeps nothing per record. */
final class RunIndex implements ValueIndex {
    /** A run's place is two numbers: the position of its first record, and its stride. */
    static final int RUN_LONGS = 2;

    private final RangeIndex runs;
    private final long[] places;
    private final int[] sizes;

    /** Takes each run's first record followed by the total, and each run's first position and stride. */
    RunIndex(long[] starts, long[] places, int[] sizes) {
        this.runs = RangeIndex.of(starts);
        this.places = places;
        this.sizes = sizes;
    }

    @Override
    public long position(long record) {
        int run = runs.find(record);
        return places[RUN_LONGS * run] + (record - runs.start(run)) * places[RUN_LONGS * run + 1];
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
            long first = places[0] + offset;
            long stride = places[1];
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
