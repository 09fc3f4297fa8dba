package io.millrace.internal.assembly;

import io.millrace.internal.kernel.Destination;
import io.millrace.internal.kernel.Elements;
import io.millrace.internal.plan.Step;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import java.util.Arrays;
import java.util.Objects;

/**
 * Writes one part of a field. To a layout, a record's value is a box of <em>cells</em>, each of which becomes a fixed
 * number of elements: a number becomes one, a label a one-hot vector, a pixel one element in each channel's plane.
 */
abstract class PartWriter {
    /** What a part is made from and for. */
    record Context(String sourceName, FieldSpec field, Input input, PartOptions steps) {}

    final Context context;
    final Input input;
    final ElementType type;
    final Padding padding;
    /** The axes of the box; any may be {@link Column#VARIABLE}. */
    final int[] cellShape;
    /** The axis that each cell adds after those of the box, if any. */
    final int[] cellAxis;
    /** The axis of planes that comes before those of the box, if any. */
    final int[] planeAxis;

    final int cellWidth;
    final int planes;

    PartWriter(Context context, int[] planeAxis, int[] cellShape, int... cellAxis) {
        this.context = context;
        this.planeAxis = planeAxis;
        this.cellShape =
                context.steps().excerpt == null || cellShape.length == 0 ? cellShape : Excerpt.shape(cellShape);
        this.cellAxis = cellAxis;
        input = context.input();
        type = context.field().type();
        padding = context.steps().padding;
        cellWidth = cellAxis.length == 0 ? 1 : cellAxis[0];
        planes = planeAxis.length == 0 ? 1 : planeAxis[0];
    }

    /** Writes runs {@code from} to {@code to} (exclusive). */
    abstract void write(CellRuns runs, int from, int to, Destination out, Step step) throws DataException;

    /** Returns the size of an axis of an entry's box. */
    int axis(int entry, int axis) {
        return input.axis(entry, axis);
    }

    /** Tells whether the box's first axis counts samples, which truncating and packing cut. */
    boolean isSequence() {
        return cellShape.length > 0 && cellShape[0] == Column.VARIABLE;
    }

    /** Tells whether a packed record's separator is a cell like the others. */
    boolean writesSeparator() {
        return false;
    }

    /** Returns what pads the part, unless its field says otherwise. */
    double defaultPad() {
        return 0;
    }

    /** Tells whether it gives a token for each of its column's, so that a separator can be one of them. */
    boolean holdsTokens() {
        return false;
    }

    /** Returns the element that pads the part. */
    final long padBits() {
        double value = Objects.requireNonNullElse(padding.value(), defaultPad());
        return Elements.bitsOf(type, value)
                .orElseThrow(() -> context.field()
                        .refusal("is " + type + ", so it cannot be padded with " + value
                                + "; choose a value with pad(value)"));
    }

    final boolean isFixed() {
        return Arrays.stream(cellShape).noneMatch(size -> size == Column.VARIABLE);
    }

    final boolean variesOnlyInLength() {
        return !isFixed() && Arrays.stream(cellShape).skip(1).noneMatch(size -> size == Column.VARIABLE);
    }

    /** Returns the number of axes of a record's elements. */
    final int rank() {
        return planeAxis.length + cellShape.length + cellAxis.length;
    }

    /** Puts the shape of the elements that a box becomes in an array, and returns the index after it. */
    final int describe(int[] box, int[] shape, int at) {
        int next = at;
        for (int size : planeAxis) {
            shape[next++] = size;
        }
        for (int size : box) {
            shape[next++] = size;
        }
        for (int size : cellAxis) {
            shape[next++] = size;
        }
        return next;
    }

    /** Returns the shape of a value, given the length of a variable first axis, or 0 to let that vary. */
    final int[] shape(int length) {
        int[] box = cellShape.clone();
        if (length > 0 && box.length > 0 && box[0] == Column.VARIABLE) {
            box[0] = length;
        }
        int[] shape = new int[rank()];
        describe(box, shape, 0);
        return shape;
    }

    /** Returns the shape of a value that is not packed. */
    final int[] shape() {
        return shape(padding.length() == 0 ? 0 : padding.size(0));
    }

    /** Zeroes the cells of some runs, with one fill where they follow each other. */
    final void clear(CellRuns runs, int from, int to, Destination out) {
        if (from == to) {
            return;
        }
        int span = runs.target(to - 1) + runs.cells(to - 1) * cellWidth - runs.target(from);
        if (runs.isEven() && span == (to - from) * runs.cells(from) * cellWidth) {
            out.fill(type, runs.target(from), span, 0);
            return;
        }
        for (int run = from; run < to; run++) {
            out.fill(type, runs.target(run), runs.cells(run) * cellWidth, 0);
        }
    }

    final DataException fault(Step step, int entry, String fault) {
        return fault(step, entry, input.column(), fault);
    }

    final DataException fault(Step step, int entry, Column column, String fault) {
        return new DataException(
                context.sourceName() + ": column \"" + column.name() + "\" of record " + step.ids()[entry] + " " + fault
                        + " (field \"" + context.field().name() + "\")");
    }

    final DataException misfit(Step step, int entry, Column column, Number value) {
        if (context.steps().numbers.takesLog() && value.doubleValue() <= -1) {
            return fault(
                    step,
                    entry,
                    column,
                    "holds " + value + ", but log1p needs more than -1; give log1p a least value, such as 0");
        }
        boolean computed = context.steps().numbers.scales();
        return fault(
                step,
                entry,
                column,
                "holds " + value + ", which" + (computed ? ", once scaled," : "") + " does not fit " + type);
    }
}
