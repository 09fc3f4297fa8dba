package io.millrace.internal.assembly;

import io.millrace.internal.kernel.Destination;
import io.millrace.internal.plan.Step;
import io.millrace.schema.DataException;
import io.millrace.schema.Limits;
import java.util.List;
import java.util.function.Function;

/** Parts of fixed shapes: a row for each record. One part keeps its axes; several are flattened and joined. */
final class FixedLayout implements Layout {
    private final PartWriter[] writers;
    private final CellRuns[] runs;
    private final int[] starts;
    private final int[] counts;
    private final int[] axisStarts;
    private final int[] axes;
    private final int[] rowShape;
    private final int stride;

    /** A writer of one or more parts, and the element of a record's row from which it counts their places. */
    record Placed(PartWriter writer, int start) {}

    /** Takes what makes writers for all the parts, perhaps for several at once, given where each starts in a row. */
    FixedLayout(FieldSpec field, List<PartWriter> parts, Function<int[], List<Placed>> merger) {
        if (parts.stream().mapToDouble(FixedLayout::elements).sum()
                        * field.type().bytes()
                > Limits.TENSOR_BYTES) {
            throw field.refusal("needs more than the limit of 2 GiB for a single record");
        }
        axisStarts = Layout.axisStarts(parts);
        axes = new int[axisStarts[parts.size()]];
        starts = new int[parts.size()];
        counts = new int[parts.size()];
        int total = 0;
        for (int i = 0; i < parts.size(); i++) {
            PartWriter part = parts.get(i);
            part.describe(part.cellShape, axes, axisStarts[i]);
            starts[i] = total;
            counts[i] = (int) elements(part);
            total += counts[i];
        }
        stride = total;
        rowShape = parts.size() == 1 ? axes : new int[] {stride};
        List<Placed> merged = merger.apply(starts);
        writers = merged.stream().map(Placed::writer).toArray(PartWriter[]::new);
        runs = merged.stream()
                .map(placed -> new CellRuns()
                        .makeEven((int) Layout.product(placed.writer().cellShape, 0), placed.start(), stride))
                .toArray(CellRuns[]::new);
    }

    @Override
    public int[] shape() {
        return rowShape;
    }

    @Override
    public void measure(Step step, TensorData tensor) throws DataException {
        tensor.elements = tensor.checked((double) step.count() * stride);
        if (tensor.isVariable()) { // It has not been described yet.
            tensor.evenStride = stride;
            tensor.starts = starts;
            tensor.counts = counts;
            tensor.axes = axes;
            tensor.firstAxisOfPart = axisStarts;
            tensor.rank = 1 + rowShape.length;
            System.arraycopy(rowShape, 0, tensor.shape, 1, rowShape.length);
        }
        tensor.entries = step.count();
        tensor.shape[0] = step.count();
    }

    @Override
    public void write(int from, int to, Destination out, Step step) throws DataException {
        for (int i = 0; i < writers.length; i++) {
            writers[i].write(runs[i], runs[i].first(from), runs[i].first(to), out, step);
        }
    }

    private static double elements(PartWriter part) {
        return Layout.product(part.cellShape, 0) * part.cellWidth * part.planes;
    }
}
