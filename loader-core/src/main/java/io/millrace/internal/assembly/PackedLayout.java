package io.millrace.internal.assembly;

import io.millrace.internal.kernel.Destination;
import io.millrace.internal.kernel.Elements;
import io.millrace.internal.plan.Batching;
import io.millrace.internal.plan.Step;
import io.millrace.schema.DataException;
import java.util.List;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/** One sequence column, with its records' pieces laid end to end in rows of a fixed length. */
final class PackedLayout implements Layout {
    private final PlacedPart part;
    private final PartWriter writer;
    private final Batching batching;
    private final int[] axisStarts;
    private final int[] row;
    private final int cellsPerSample;
    private final Runs separators = new Runs();
    private final long separatorBits;

    /** A field that the {@code separator} does not belong in gets its padding after each record. */
    PackedLayout(List<PartWriter> writers, Batching batching, @Nullable Separator separator) {
        writer = writers.get(0);
        row = writer.cellShape.clone();
        if (writers.size() > 1 || !writer.variesOnlyInLength()) {
            throw writer.context.field().refusal("cannot be packed: it must be one column that varies only in length");
        }
        this.batching = batching;
        part = new PlacedPart(writer, batching.maxLength());
        axisStarts = Layout.axisStarts(writers);
        row[0] = batching.rowLength();
        cellsPerSample = (int) Layout.product(row, 1);
        separatorBits = separator != null && separator.belongsIn(writer) ? exactBits(separator.token()) : part.padBits;
    }

    @Override
    public Destination arrange(Step step, TensorData tensor) throws DataException {
        int plane = tensor.checked(Layout.product(row, 0) * writer.cellWidth);
        int total = tensor.checked((double) plane * writer.planes * step.rows());
        tensor.describeEach(step.count(), axisStarts);
        part.clear(step.count());
        separators.clear(step.count());
        for (int entry = 0; entry < step.count(); entry++) {
            place(entry, plane, step, tensor);
        }
        tensor.shape[0] = step.rows();
        tensor.rank = writer.describe(row, tensor.shape, 1);
        return tensor.reserve(total);
    }

    @Override
    public void write(int from, int to, Destination out, Step step) throws DataException {
        part.write(from, to, out, step);
        part.fill(separators, from, to, separatorBits, out);
    }

    private long exactBits(long token) {
        UnsafeBuffer bits = new UnsafeBuffer(new byte[Long.BYTES]);
        if (!Elements.putLong(writer.type, bits, 0, token)) {
            throw writer.context.field().refusal("is " + writer.type + ", so it cannot hold the separator " + token);
        }
        return bits.getLong(0);
    }

    private void place(int entry, int plane, Step step, TensorData tensor) throws DataException {
        part.measure(entry);
        if (part.box[0] != step.recordLength(entry)) {
            throw writer.fault(
                    step,
                    entry,
                    "has length " + part.box[0] + " but the record is packed by a length of " + step.recordLength(entry)
                            + "; packed columns must be equally long");
        }
        int length = step.pieceLength(entry);
        int own = writer.writesSeparator() ? length : Math.min(length, part.box[0] - step.pieceStart(entry));
        int sample = cellsPerSample * writer.cellWidth;
        int target = step.pieceRow(entry) * plane * writer.planes + step.piecePlace(entry) * sample;
        part.values.add(entry, step.pieceStart(entry) * cellsPerSample, own * cellsPerSample, target, plane);
        separators.add(entry, 0, (length - own) * cellsPerSample, target + own * sample, plane);
        if (entry == step.count() - 1 || step.pieceRow(entry + 1) != step.pieceRow(entry)) {
            int unused = batching.rowLength() - step.piecePlace(entry) - length;
            part.padding.add(entry, 0, unused * cellsPerSample, target + length * sample, plane);
        }
        part.endEntry(entry);
        separators.endEntry(entry);
        part.box[0] = length;
        tensor.starts[entry] = target;
        tensor.counts[entry] = length * sample * writer.planes;
        writer.describe(part.box, tensor.axes, entry * axisStarts[1]);
    }
}
