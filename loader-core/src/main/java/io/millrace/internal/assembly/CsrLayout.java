package io.millrace.internal.assembly;

import io.millrace.internal.kernel.Destination;
import io.millrace.internal.plan.Step;
import io.millrace.schema.DataException;
import io.millrace.source.Composites;
import org.agrona.DirectBuffer;
import org.agrona.MutableDirectBuffer;

/** One sparse column as compressed sparse rows, with a row for each sample. */
final class CsrLayout implements Layout {
    private static final int[] AXIS_STARTS = {0, 2};

    private final PartWriter writer;
    private final Input input;
    private final int maxLength;
    private final Runs runs = new Runs();

    /** Takes a writer of the column's stored values. */
    CsrLayout(PartWriter writer, int maxLength) {
        this.writer = writer;
        this.maxLength = maxLength;
        input = writer.input;
    }

    @Override
    public Destination arrange(Step step, TensorData tensor) throws DataException {
        double mostSamples = 1;
        double mostElements = 0;
        for (int entry = 0; entry < step.count(); entry++) {
            mostSamples += samples(entry);
            mostElements += input.spans().elements(entry);
        }
        tensor.checked(Math.max(mostSamples, mostElements) * Math.max(1, Integer.BYTES / writer.type.bytes()));
        MutableDirectBuffer offsets = tensor.sampleOffsets()
                .reserve((int) (mostSamples * Integer.BYTES))
                .bytes();
        MutableDirectBuffer indices =
                tensor.indices().reserve((int) (mostElements * Integer.BYTES)).bytes();
        tensor.describeEach(step.count(), AXIS_STARTS);
        runs.clear(step.count());
        offsets.putInt(0, 0);
        int rows = 0;
        int total = 0;
        for (int entry = 0; entry < step.count(); entry++) {
            DirectBuffer buffer = input.buffer(entry);
            int counts = Composites.countsOffset(input.spans(), entry);
            int start = total;
            for (int sample = 0; sample < samples(entry); sample++) {
                total += buffer.getInt(counts + sample * Integer.BYTES);
                offsets.putInt(++rows * Integer.BYTES, total);
            }
            int from = Composites.indicesOffset(input.spans(), entry);
            indices.putBytes(start * Integer.BYTES, buffer, from, (total - start) * Integer.BYTES);
            runs.add(entry, 0, total - start, start, 0);
            runs.endEntry(entry);
            tensor.starts[entry] = start;
            tensor.counts[entry] = total - start;
            tensor.axes[2 * entry] = samples(entry);
            tensor.axes[2 * entry + 1] = input.column().size(1);
        }
        tensor.sparse = true;
        tensor.rank = 2;
        tensor.shape[0] = rows;
        tensor.shape[1] = input.column().size(1);
        return tensor.reserve(total);
    }

    @Override
    public void write(int from, int to, Destination out, Step step) throws DataException {
        writer.write(runs, runs.first(from), runs.first(to), out, step);
    }

    private int samples(int entry) {
        return Math.min(input.axis(entry, 0), maxLength);
    }
}
