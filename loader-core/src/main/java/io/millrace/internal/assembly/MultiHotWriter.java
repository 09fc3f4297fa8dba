package io.millrace.internal.assembly;

import io.millrace.internal.kernel.Destination;
import io.millrace.internal.plan.Step;
import io.millrace.schema.DataException;

/** Writes one vector for a record, with a 1 wherever any of its one-hot vectors would have one. */
final class MultiHotWriter extends PartWriter {
    private final IndexWriter labels;
    private final int maxLength;

    MultiHotWriter(IndexWriter labels, int maxLength) {
        super(labels.context, new int[0], new int[0], labels.cellWidth);
        this.labels = labels;
        this.maxLength = labels.isSequence() ? maxLength : Integer.MAX_VALUE;
    }

    @Override
    void write(CellRuns runs, int from, int to, Destination out, Step step) throws DataException {
        clear(runs, from, to, out);
        for (int run = from; run < to; run++) {
            int entry = runs.entry(run);
            int cells = 1;
            for (int axis = 0; axis < labels.cellShape.length; axis++) {
                cells *= axis == 0 ? Math.min(input.axis(entry, 0), maxLength) : input.axis(entry, axis);
            }
            for (int cell = 0; cell < cells; cell++) {
                out.putBits(type, runs.target(run) + labels.index(entry, cell, step), labels.one());
            }
        }
    }
}
