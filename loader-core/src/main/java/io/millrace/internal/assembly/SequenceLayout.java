package io.millrace.internal.assembly;

import io.millrace.internal.kernel.Destination;
import io.millrace.internal.plan.Step;
import io.millrace.schema.DataException;
import java.util.List;

/**
 * One part that varies only in length, padded or not: what {@link VariableLayout} would do, in the fewest steps for each
 * record. A batch whose records are equally long is written as if its shape were fixed.
 */
final class SequenceLayout implements Layout {
    private final PlacedPart part;
    private final PartWriter writer;
    private final boolean padded;
    private final int[] axisStarts;
    private final int[] frame;
    private final int cellsPerSample;
    private final double elementsPerSample;
    private int[] lengths = {};

    SequenceLayout(PartWriter writer, int maxLength) {
        this.writer = writer;
        part = new PlacedPart(writer, maxLength);
        padded = writer.padding.isOn();
        axisStarts = Layout.axisStarts(List.of(writer));
        frame = writer.cellShape.clone();
        cellsPerSample = (int) Layout.product(frame, 1);
        elementsPerSample = (double) cellsPerSample * writer.cellWidth * writer.planes;
    }

    @Override
    public int[] shape() {
        return writer.shape();
    }

    @Override
    public void measure(Step step, TensorData tensor) throws DataException {
        int entries = step.count();
        if (lengths.length < entries) {
            lengths = new int[entries + entries / 4];
        }
        int longest = 0;
        long samples = 0;
        for (int entry = 0; entry < entries; entry++) {
            lengths[entry] = part.length(entry);
            longest = Math.max(longest, lengths[entry]);
            samples += lengths[entry];
        }
        frame[0] = padded ? part.paddedLength(longest, step) : longest;
        int total = tensor.checked(elementsPerSample * (padded ? (double) frame[0] * entries : (double) samples));
        describe(entries, tensor);
        if (writer.padding.left()) {
            for (int entry = 0; entry < entries; entry++) {
                tensor.starts[entry] += (frame[0] - lengths[entry]) * cellsPerSample * writer.cellWidth;
            }
        }
        tensor.noteExcerpts(part);
        tensor.shape[0] = padded ? entries : total;
        tensor.rank = padded ? writer.describe(frame, tensor.shape, 1) : 1;
        tensor.elements = total;
    }

    @Override
    public void place(Step step, TensorData tensor, int from, int to) {
        if (from == to) {
            return;
        }
        int width = (int) elementsPerSample;
        int room = padded ? tensor.elements / step.count() : tensor.counts[from];
        int unequal = 0;
        for (int entry = from; entry < to; entry++) {
            unequal |= tensor.counts[entry] ^ room;
        }
        if (width == 0 || (unequal == 0 && !part.hasExcerpt())) {
            part.values.makeEven(
                    width == 0 ? 0 : room / width * cellsPerSample, tensor.starts[from] - from * room, room);
            part.padding.makeEven(0, 0, 0);
        } else {
            addRuns(from, to, room / width * cellsPerSample, tensor);
        }
    }

    @Override
    public void write(int from, int to, Destination out, Step step) throws DataException {
        part.write(from, to, out, step);
    }

    private void describe(int entries, TensorData tensor) {
        tensor.describeEach(entries, axisStarts);
        int rank = axisStarts[1];
        int perSample = (int) elementsPerSample;
        for (int entry = 0, start = 0; entry < entries; entry++) {
            tensor.starts[entry] = start;
            tensor.counts[entry] = lengths[entry] * perSample;
            start += (padded ? frame[0] : lengths[entry]) * perSample;
        }
        if (entries > 0) {
            writer.describe(frame, tensor.axes, 0);
        }
        for (int axis = 0; axis < rank; axis++) {
            for (int entry = 0; entry < entries; entry++) {
                tensor.axes[entry * rank + axis] = axis == writer.planeAxis.length ? lengths[entry] : tensor.axes[axis];
            }
        }
    }

    private void addRuns(int from, int to, int paddedCells, TensorData tensor) {
        int[] starts = tensor.starts;
        boolean left = writer.padding.left();
        part.clear(from, to);
        for (int entry = from; entry < to; entry++) {
            int cells = part.length(entry) * cellsPerSample;
            int room = padded ? paddedCells : cells;
            int plane = room * writer.cellWidth;
            int padding = starts[entry] + (left ? cells - room : cells) * writer.cellWidth;
            part.values.add(entry, part.start(entry, tensor) * cellsPerSample, cells, starts[entry], plane);
            part.padding.add(entry, 0, room - cells, padding, plane);
            part.endEntry(entry);
        }
    }
}
