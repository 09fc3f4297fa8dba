package io.millrace.internal.assembly;

import io.millrace.internal.kernel.Destination;
import io.millrace.internal.plan.Step;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;

/** Writes a mask, segment ids or positions: a number for each sample of a sequence. */
final class MarkWriter extends IndexWriter {
    private final Content.Mark mark;
    private final boolean packed;

    MarkWriter(Context context, Content.Mark mark, boolean packed) {
        super(context, new int[] {Column.VARIABLE});
        this.mark = mark;
        this.packed = packed;
    }

    @Override
    boolean writesSeparator() {
        return true;
    }

    @Override
    int index(int entry, int cell, Step step) {
        return packed ? cell - step.pieceStart(entry) : cell;
    }

    @Override
    void write(Runs runs, int from, int to, Destination out, Step step) throws DataException {
        if (mark == Content.Mark.POSITION) {
            super.write(runs, from, to, out, step);
            return;
        }
        int segment = 0;
        for (int run = from; run < to; run++) {
            long bits = one();
            if (mark == Content.Mark.SEGMENT && packed) {
                segment = run == from ? segmentOf(runs, run, step) : sameRow(runs, run, step) ? segment + 1 : 1;
                bits = bitsOf(segment, runs.entry(run), step);
            }
            out.fill(type, runs.target(run), runs.cells(run), bits);
        }
    }

    private static int segmentOf(Runs runs, int run, Step step) {
        int first = run;
        while (first > 0 && sameRow(runs, first, step)) {
            first--;
        }
        return run - first + 1;
    }

    private static boolean sameRow(Runs runs, int run, Step step) {
        return step.pieceRow(runs.entry(run)) == step.pieceRow(runs.entry(run - 1));
    }
}
