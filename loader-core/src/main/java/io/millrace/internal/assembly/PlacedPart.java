package io.millrace.internal.assembly;

import io.millrace.internal.kernel.Destination;
import io.millrace.internal.plan.Step;
import io.millrace.internal.scan.Lengths;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.Remedy;
import org.jspecify.annotations.Nullable;

/** A part of a field whose shape varies, with the runs of values and of padding that the current step gives it. */
final class PlacedPart {
    final PartWriter writer;
    final CellRuns values = new CellRuns();
    final CellRuns padding = new CellRuns();
    /** The box of the entry that was measured last. */
    final int[] box;

    final long padBits;

    private final @Nullable Excerpt excerpt;
    private final int truncation;
    private final int maxLength;

    PlacedPart(PartWriter writer, int maxLength) {
        this.writer = writer;
        excerpt = writer.context.steps().excerpt;
        boolean truncated = writer.isSequence() && (excerpt == null || Lengths.isSequence(writer.input.column()));
        truncation = truncated ? maxLength : Integer.MAX_VALUE;
        this.maxLength = excerpt == null ? truncation : Math.min(truncation, excerpt.length());
        box = writer.cellShape.clone();
        padBits = writer.padBits();
    }

    boolean hasExcerpt() {
        return excerpt != null;
    }

    /** Returns the first sample that is kept of an entry. */
    int start(int entry, TensorData tensor) {
        return excerpt == null ? 0 : excerpt.start(Math.min(writer.axis(entry, 0), truncation), tensor.draws[entry]);
    }

    /** Returns how many samples of padding come before a value of some length. */
    int leftPadding(int length, int paddedLength) {
        return writer.padding.left() ? paddedLength - length : 0;
    }

    /** Sets {@link #box} to an entry's, truncated. */
    void measure(int entry) {
        for (int axis = 0; axis < box.length; axis++) {
            if (writer.cellShape[axis] == Column.VARIABLE) {
                box[axis] = axis == 0 ? length(entry) : writer.axis(entry, axis);
            }
        }
    }

    /** Returns the size of an entry's first axis, within any truncation and excerpt. */
    int length(int entry) {
        return Math.min(writer.axis(entry, 0), maxLength);
    }

    /** Returns what a variable first axis is padded to, given the step's longest. */
    int paddedLength(int longest, Step step) throws DataException {
        int wanted = writer.padding.length();
        for (int entry = 0; wanted > 0 && longest > wanted && entry < step.count(); entry++) {
            if (length(entry) > wanted) {
                String fault = "has length " + length(entry) + " but is padded to " + wanted + "; ";
                throw writer.isSequence()
                        ? writer.fault(step, entry, fault + Remedy.TRUNCATE + " or pad further")
                                .proposing(Remedy.TRUNCATE)
                        : writer.fault(step, entry, fault + "pad further, since text and bytes are never cut");
            }
        }
        return writer.padding.size(longest);
    }

    void clear(int from, int to) {
        values.clear(from, to);
        padding.clear(from, to);
    }

    void endEntry(int entry) {
        values.endEntry(entry);
        padding.endEntry(entry);
    }

    void write(int from, int to, Destination out, Step step) throws DataException {
        writer.write(values, values.first(from), values.first(to), out, step);
        fill(padding, from, to, padBits, out);
    }

    /** Fills some entries' runs, in every plane, with one element. */
    void fill(CellRuns runs, int from, int to, long bits, Destination out) {
        for (int run = runs.first(from); run < runs.first(to); run++) {
            for (int plane = 0; plane < writer.planes; plane++) {
                int target = runs.target(run) + plane * runs.planeStride(run);
                out.fill(writer.type, target, runs.cells(run) * writer.cellWidth, bits);
            }
        }
    }
}
