package io.millrace.internal.assembly;

import io.millrace.internal.kernel.Destination;
import io.millrace.internal.plan.Step;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import java.util.List;

/**
 * Parts whose shapes vary. A padded part takes the same room in every record: the batch's largest size on each axis. If
 * all are padded or fixed, each record is a row; otherwise records follow each other in a flat tensor.
 */
final class VariableLayout implements Layout {
    private final PlacedPart[] parts;
    private final boolean[] padded;
    /** For each padded part, the box that it is padded to. */
    private final int[][] frames;

    private final int[] axisStarts;
    private final boolean rectangular;

    VariableLayout(List<PartWriter> writers, int maxLength) {
        parts = writers.stream()
                .map(writer -> new PlacedPart(writer, maxLength))
                .toArray(PlacedPart[]::new);
        frames = writers.stream().map(writer -> writer.cellShape.clone()).toArray(int[][]::new);
        axisStarts = Layout.axisStarts(writers);
        padded = new boolean[parts.length];
        boolean all = true;
        for (int i = 0; i < parts.length; i++) {
            padded[i] = writers.get(i).context.steps().padded || writers.get(i).isFixed();
            all &= padded[i];
        }
        rectangular = all;
    }

    @Override
    public Destination arrange(Step step, TensorData tensor) throws DataException {
        int entries = step.count();
        tensor.describeEach(entries, axisStarts);
        double paddedRow = 0;
        for (int i = 0; i < parts.length; i++) {
            parts[i].clear(entries);
            if (padded[i]) {
                frame(parts[i], frames[i], step);
                paddedRow += elements(parts[i].writer, frames[i]);
            }
        }
        tensor.checked(paddedRow * Math.max(entries, 1));
        int total = 0;
        for (int entry = 0; entry < entries; entry++) {
            for (int i = 0; i < parts.length; i++) {
                total = place(i, entry, total, tensor);
            }
        }
        tensor.shape[0] = rectangular ? entries : total;
        tensor.shape[1] = (int) paddedRow;
        if (rectangular && parts.length == 1) {
            tensor.rank = parts[0].writer.describe(frames[0], tensor.shape, 1);
        } else {
            tensor.rank = rectangular ? 2 : 1;
        }
        return tensor.reserve(total);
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

    /** Places one part of an entry at an element, and returns the element after it. */
    private int place(int index, int entry, int start, TensorData tensor) throws DataException {
        PlacedPart part = parts[index];
        PartWriter writer = part.writer;
        part.measure(entry);
        int[] frame = padded[index] ? frames[index] : part.box;
        int end = tensor.checked(start + elements(writer, frame));
        tensor.starts[entry * parts.length + index] = start;
        tensor.counts[entry * parts.length + index] = (int) elements(writer, part.box);
        writer.describe(part.box, tensor.axes, entry * axisStarts[parts.length] + axisStarts[index]);
        if (end > start) {
            int lastShortAxis = frame.length - 1;
            while (lastShortAxis > 0 && part.box[lastShortAxis] == frame[lastShortAxis]) {
                lastShortAxis--;
            }
            addRuns(part, entry, frame, 0, lastShortAxis, 0, start, (end - start) / writer.planes);
        }
        part.endEntry(entry);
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
        part.padding.add(entry, 0, (frame[axis] - size) * innerFrame, target + size * step, plane);
    }

    private static double elements(PartWriter writer, int[] box) {
        return Layout.product(box, 0) * writer.cellWidth * writer.planes;
    }
}
