package io.millrace.internal.assembly;

import io.millrace.internal.kernel.Destination;
import io.millrace.internal.plan.Step;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import java.util.Arrays;
import java.util.List;

/**
 * Parts whose shapes vary. A padded part takes the same room in every record: the batch's largest size on each axis. If
 * all are padded or fixed, each record is a row; otherwise records follow each other in a flat tensor.
 */
final class VariableLayout implements Layout {
    private final PlacedPart[] parts;
    private final boolean[] padded;

    private final int[] axisStarts;
    private final boolean rectangular;

    VariableLayout(List<PartWriter> writers, int maxLength) {
        parts = writers.stream()
                .map(writer -> new PlacedPart(writer, maxLength))
                .toArray(PlacedPart[]::new);

        axisStarts = Layout.axisStarts(writers);
        padded = new boolean[parts.length];
        boolean all = true;
        for (int i = 0; i < parts.length; i++) {
            padded[i] = writers.get(i).padding.isOn() || writers.get(i).isFixed();
            all &= padded[i];
        }
        rectangular = all;
    }

    @Override
    public int[] shape() {
        return parts.length == 1 ? parts[0].writer.shape() : new int[] {Column.VARIABLE};
    }

    @Override
    public void measure(Step step, TensorData tensor) throws DataException {
        int entries = step.count();
        if (tensor.frames.length == 0) {
            tensor.frames = Arrays.stream(parts).map(part -> part.box.clone()).toArray(int[][]::new);
        }
        int[][] frames = tensor.frames;
        tensor.describeEach(entries, axisStarts);
        double paddedRow = 0;
        for (int i = 0; i < parts.length; i++) {

            if (padded[i]) {
                frame(parts[i], frames[i], step);
                paddedRow += elements(parts[i].writer, frames[i]);
            }
        }
        tensor.checked(paddedRow * Math.max(entries, 1));
        int total = 0;
        for (int entry = 0; entry < entries; entry++) {
            for (int i = 0; i < parts.length; i++) {
                total = describe(i, entry, total, tensor);
            }
        }
        tensor.noteExcerpts(parts[0]);
        tensor.shape[0] = rectangular ? entries : total;
        tensor.shape[1] = (int) paddedRow;
        if (rectangular && parts.length == 1) {
            tensor.rank = parts[0].writer.describe(frames[0], tensor.shape, 1);
        } else {
            tensor.rank = rectangular ? 2 : 1;
        }
        tensor.elements = total;
    }

    @Override
    public void place(Step step, TensorData tensor, int from, int to) {
        for (int i = 0; i < parts.length; i++) {
            PlacedPart part = parts[i];
            part.clear(from, to);
            for (int entry = from; entry < to; entry++) {
                part.measure(entry);
                int[] frame = padded[i] ? tensor.frames[i] : part.box;
                int elements = (int) elements(part.writer, frame);
                if (elements > 0) {
                    int lastShortAxis = frame.length - 1;
                    while (lastShortAxis > 0 && part.box[lastShortAxis] == frame[lastShortAxis]) {
                        lastShortAxis--;
                    }
                    int start = tensor.starts[entry * parts.length + i];
                    int source = part.start(entry, tensor) * (int) Layout.product(part.box, 1);
                    addRuns(part, entry, frame, 0, lastShortAxis, source, start, elements / part.writer.planes);
                }
                part.endEntry(entry);
            }
        }
    }

    @Override
    public void write(int from, int to, Destination out, Step step) throws DataException {
        for (PlacedPart part : parts) {
            part.write(from, to, out, step);
        }
    }

    private static void frame(PlacedPart part, int[] frame, Step step) throws DataException {
        int[] declared = part.writer.cellShape;
        for (int axis = 0; axis < frame.length; axis++) {
            frame[axis] = Math.max(declared[axis], 0);
        }
        for (int entry = 0; entry < step.count(); entry++) {
            part.measure(entry);
            for (int axis = 0; axis < frame.length; axis++) {
                frame[axis] = Math.max(frame[axis], part.box[axis]);
            }
        }
        if (declared.length > 0 && declared[0] == Column.VARIABLE) {
            frame[0] = part.paddedLength(frame[0], step);
        }
    }

    /** Describes one part of an entry that starts at an element, and returns the element after it. */
    private int describe(int index, int entry, int start, TensorData tensor) throws DataException {
        PlacedPart part = parts[index];
        PartWriter writer = part.writer;
        part.measure(entry);
        int[] frame = padded[index] ? tensor.frames[index] : part.box;
        int end = tensor.checked(start + elements(writer, frame));
        int left = frame.length == 0 ? 0 : part.leftPadding(part.box[0], frame[0]);
        tensor.starts[entry * parts.length + index] =
                left == 0 ? start : start + left * (int) Layout.product(frame, 1) * writer.cellWidth;
        tensor.counts[entry * parts.length + index] = (int) elements(writer, part.box);
        writer.describe(part.box, tensor.axes, entry * axisStarts[parts.length] + axisStarts[index]);
        return end;
    }

    /** Adds the runs of one slice of a box, whose axes after {@code lastShortAxis} fill their frame. */
    private static void addRuns(
            PlacedPart part, int entry, int[] frame, int axis, int lastShortAxis, int source, int target, int plane) {
        if (frame.length == 0) {
            part.values.add(entry, 0, 1, target, plane);
            return;
        }
        int size = part.box[axis];
        int innerCells = (int) Layout.product(part.box, axis + 1);
        int innerFrame = (int) Layout.product(frame, axis + 1);
        int step = innerFrame * part.writer.cellWidth;
        if (axis == lastShortAxis) {
            part.values.add(entry, source, size * innerCells, target, plane);
        } else {
            for (int i = 0; i < size; i++) {
                addRuns(part, entry, frame, axis + 1, lastShortAxis, source + i * innerCells, target + i * step, plane);
            }
        }
        int left = axis == 0 ? part.leftPadding(size, frame[0]) : 0;
        part.padding.add(entry, 0, (frame[axis] - size) * innerFrame, target + (left > 0 ? -left : size) * step, plane);
    }

    private static double elements(PartWriter writer, int[] box) {
        return Layout.product(box, 0) * writer.cellWidth * writer.planes;
    }
}
