package io.millrace.internal.assembly;

import io.millrace.internal.kernel.Destination;
import io.millrace.internal.kernel.Elements;
import io.millrace.internal.plan.Step;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import java.util.Arrays;
import org.agrona.concurrent.UnsafeBuffer;

/** Writes a mask, segment ids or positions: a number for each sample of a sequence. */
final class MarkWriter extends IndexWriter {
    private final Content.Mark mark;
    private final boolean packed;
    private final UnsafeBuffer counting = new UnsafeBuffer(new byte[0]);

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
        return cell;
    }

    @Override
    void write(CellRuns runs, int from, int to, Destination out, Step step) throws DataException {
        if (mark == Content.Mark.POSITION) {
            writePositions(runs, from, to, out, step);
            return;
        }
        int segment = 0;
        for (int run = from; run < to; run++) {
            long bits = one();
            if (mark == Content.Mark.SEGMENT && packed) {
                segment = run == from ? segmentOf(runs.entry(run), step) : sameRow(runs, run, step) ? segment + 1 : 1;
                bits = bitsOf(segment, runs.entry(run), step);
            }
            out.fill(type, runs.target(run), runs.cells(run), bits);
        }
    }

    /** Every run counts from 0, so it is the start of one row of numbers that is made once. */
    private void writePositions(CellRuns runs, int from, int to, Destination out, Step step) throws DataException {

        for (int run = from; run < to; run++) {
            if (out.isArray()) {
                for (int cell = 0; cell < runs.cells(run); cell++) {
                    out.putBits(type, runs.target(run) + cell, bitsOf(cell, runs.entry(run), step));
                }
                continue;
            }
            int bytes = runs.cells(run) * type.bytes();
            if (bytes > counting.capacity()) {
                byte[] longer = Arrays.copyOf(counting.byteArray(), bytes);
                UnsafeBuffer row = new UnsafeBuffer(longer);
                for (int cell = counting.capacity() / type.bytes(); cell < runs.cells(run); cell++) {
                    Elements.putBits(type.bytes(), row, cell * type.bytes(), bitsOf(cell, runs.entry(run), step));
                }
                counting.wrap(longer);
            }
            out.bytes().putBytes(runs.target(run) * type.bytes(), counting, 0, bytes);
        }
    }

    /** Counts the pieces of its row up to an entry, but for empty ones. */
    private static int segmentOf(int entry, Step step) {
        int segment = 0;
        for (int earlier = entry; earlier >= 0 && step.pieceRow(earlier) == step.pieceRow(entry); earlier--) {
            segment += Integer.signum(step.pieceLength(earlier));
        }
        return segment;
    }

    private static boolean sameRow(CellRuns runs, int run, Step step) {
        return step.pieceRow(runs.entry(run)) == step.pieceRow(runs.entry(run - 1));
    }
}
