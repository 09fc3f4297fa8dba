package io.millrace.internal.assembly;

import io.millrace.internal.kernel.Destination;
import io.millrace.internal.plan.Step;
import io.millrace.schema.DataException;
import io.millrace.source.Composites;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/** One sparse column as compressed sparse rows, with a row for each sample. */
final class CsrLayout implements Layout {
    private static final int[] AXIS_STARTS = {0, 2};

    private final PartWriter writer;
    private final Input input;
    private final int maxLength;
    private final CellRuns runs = new CellRuns();

    /** Takes a writer of the column's stored values. */
    CsrLayout(PartWriter writer, int maxLength) {
        this.writer = writer;
        this.maxLength = maxLength;
        input = writer.input;
    }

    @Override
    public int[] shape() {
        return input.column().shape();
    }

    @Override
    public void measure(Step step, TensorData tensor) throws DataException {
        tensor.describeEach(step.count(), AXIS_STARTS);
        if (tensor.firstSamples.length < step.count()) {
            tensor.firstSamples = new int[tensor.starts.length];
        }
        long rows = 0;
        long total = 0;
        for (int entry = 0; entry < step.count(); entry++) {
            tensor.firstSamples[entry] = (int) rows;
            tensor.starts[entry] = (int) total;
            tensor.counts[entry] = keptElements(entry);
            tensor.axes[2 * entry] = samples(entry);
            tensor.axes[2 * entry + 1] = input.column().size(1);
            rows += samples(entry);
            total += tensor.counts[entry];
        }
        tensor.checked((double) Math.max(rows + 1, total) * Math.max(1, Integer.BYTES / writer.type.bytes()));
        tensor.sparse = true;
        tensor.rank = 2;
        tensor.shape[0] = (int) rows;
        tensor.shape[1] = input.column().size(1);
        tensor.elements = (int) total;
    }

    @Override
    public void place(Step step, TensorData tensor, int from, int to) {
        UnsafeBuffer offsets = tensor.sampleOffsets().destination().bytes();
        UnsafeBuffer indices = tensor.indices().destination().bytes();
        if (from == 0) {
            offsets.putInt(0, 0);
        }
        runs.clear(from, to);
        for (int entry = from; entry < to; entry++) {
            DirectBuffer buffer = input.buffer(entry);
            int counts = Composites.countsOffset(input.spans(), entry);
            int start = tensor.starts[entry];
            int end = start;
            for (int sample = 0; sample < samples(entry); sample++) {
                end += buffer.getInt(counts + sample * Integer.BYTES);
                offsets.putInt((tensor.firstSamples[entry] + sample + 1) * Integer.BYTES, end);
            }
            int at = Composites.indicesOffset(input.spans(), entry);
            indices.putBytes(start * Integer.BYTES, buffer, at, (end - start) * Integer.BYTES);
            runs.add(entry, 0, end - start, start, 0);
            runs.endEntry(entry);
        }
    }

    @Override
    public void write(int from, int to, Destination out, Step step) throws DataException {
        writer.write(runs, runs.first(from), runs.first(to), out, step);
    }

    private int keptElements(int entry) {
        if (input.axis(entry, 0) <= maxLength) {
            return input.spans().elements(entry);
        }
        int counts = Composites.countsOffset(input.spans(), entry);
        int kept = 0;
        for (int sample = 0; sample < maxLength; sample++) {
            kept += input.buffer(entry).getInt(counts + sample * Integer.BYTES);
        }
        return kept;
    }

    private int samples(int entry) {
        return Math.min(input.axis(entry, 0), maxLength);
    }
}
