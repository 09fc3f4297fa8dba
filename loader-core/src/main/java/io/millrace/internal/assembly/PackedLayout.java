package io.millrace.internal.assembly;

import io.millrace.internal.kernel.Destination;
import io.millrace.internal.plan.Batching;
import io.millrace.internal.plan.Step;
import io.millrace.schema.DataException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One sequence column, with its records' pieces laid end to end in rows of a fixed length. */
final class PackedLayout implements Layout {
    private final PlacedPart part;
    private final PartWriter writer;
    private final Batching batching;
    private final int[] axisStarts;
    private final int[] row;
    private final int cellsPerSample;
    private final CellRuns separators = new CellRuns();
    private final long separatorBits;
    private final boolean repeatsLast;

    /**
     * Where the {@code separator} does not belong, a field of a number for each token repeats its last, so that a loss
     * mask covers the separator too. Any other field, or one with a padding of the user's, gets its padding.
     */
    PackedLayout(List<PartWriter> writers, Batching batching, @Nullable Separator separator) {
        writer = writers.get(0);
        row = writer.cellShape.clone();
        if (writers.size() > 1 || !writer.variesOnlyInLength()) {
            throw writer.context.field().refusal("cannot be packed: it must be one column that varies only in length");
        }
        if (writer.context.steps().excerpt != null
                || writer.padding.left()
                || batching.rowLength() % writer.padding.multiple() != 0) {
            throw writer.context
                    .field()
                    .refusal("is packed in rows of " + batching.rowLength()
                            + ", so it cannot take an excerpt, be padded on the left or padded to another length");
        }
        this.batching = batching;
        part = new PlacedPart(writer, batching.maxLength());
        axisStarts = Layout.axisStarts(writers);
        row[0] = batching.rowLength();
        cellsPerSample = (int) Layout.product(row, 1);
        boolean belongs = separator != null && separator.belongsIn(writer);
        separatorBits = separator != null && belongs ? separator.bitsIn(writer) : part.padBits;
        repeatsLast = !belongs
                && writer instanceof NumberWriter
                && writer.isSequence()
                && row.length == 1
                && writer.padding.value() == null;
    }

    @Override
    public int[] shape() {
        return writer.shape(batching.rowLength());
    }

    @Override
    public void measure(Step step, TensorData tensor) throws DataException {
        int plane = tensor.checked(Layout.product(row, 0) * writer.cellWidth);
        tensor.elements = tensor.checked((double) plane * writer.planes * step.rows());
        tensor.describeEach(step.count(), axisStarts);
        int sample = cellsPerSample * writer.cellWidth;
        for (int entry = 0; entry < step.count(); entry++) {
            part.box[0] = step.pieceLength(entry);
            tensor.starts[entry] = step.pieceRow(entry) * plane * writer.planes + step.piecePlace(entry) * sample;
            tensor.counts[entry] = step.pieceLength(entry) * sample * writer.planes;
            writer.describe(part.box, tensor.axes, entry * axisStarts[1]);
        }
        tensor.shape[0] = step.rows();
        tensor.rank = writer.describe(row, tensor.shape, 1);
    }

    @Override
    public void place(Step step, TensorData tensor, int from, int to) throws DataException {
        part.clear(from, to);
        separators.clear(from, to);
        for (int entry = from; entry < to; entry++) {
            place(entry, tensor.starts[entry], step);
        }
    }

    @Override
    public void write(int from, int to, Destination out, Step step) throws DataException {
        part.write(from, to, out, step);
        part.fill(separators, from, to, separatorBits, out);
    }

    private void place(int entry, int target, Step step) throws DataException {
        int whole = part.length(entry);
        if (whole != step.recordLength(entry)) {
            throw writer.fault(
                    step,
                    entry,
                    "has length " + whole + " but the record is packed by a length of " + step.recordLength(entry)
                            + "; packed columns must be equally long");
        }
        int length = step.pieceLength(entry);
        int own = writer.writesSeparator() ? length : Math.min(length, whole - step.pieceStart(entry));
        int sample = cellsPerSample * writer.cellWidth;
        int plane = batching.rowLength() * sample;
        part.values.add(entry, step.pieceStart(entry) * cellsPerSample, own * cellsPerSample, target, plane);
        // A record that was truncated does not end here, so its separator is not to be trained.
        if (repeatsLast && own < length && whole > 0 && whole == writer.axis(entry, 0)) {
            part.values.add(entry, whole - 1, 1, target + own, plane);
        } else {
            separators.add(entry, 0, (length - own) * cellsPerSample, target + own * sample, plane);
        }
        if (entry == step.count() - 1 || step.pieceRow(entry + 1) != step.pieceRow(entry)) {
            int unused = batching.rowLength() - step.piecePlace(entry) - length;
            part.padding.add(entry, 0, unused * cellsPerSample, target + length * sample, plane);
        }
        part.endEntry(entry);
        separators.endEntry(entry);
    }
}
