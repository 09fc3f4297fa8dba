package io.millrace.internal.assembly;

import io.millrace.internal.kernel.Arithmetic;
import io.millrace.internal.kernel.Converter;
import io.millrace.internal.kernel.Destination;
import io.millrace.internal.kernel.Elements;
import io.millrace.internal.kernel.Transposer;
import io.millrace.internal.plan.Step;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import java.util.Arrays;
import org.agrona.DirectBuffer;

/** Converts numbers while moving their last axis to the front: HWC to CHW. A cell is a pixel. */
final class ChannelWriter extends PartWriter {
    private final ElementType stored;
    private final Transposer transposer;

    ChannelWriter(Context context, Column column, Arithmetic arithmetic) {
        super(context, new int[] {column.size(column.rank() - 1)}, Arrays.copyOf(column.shape(), column.rank() - 1));
        stored = column.type();
        transposer = new Transposer(stored, type, arithmetic, planes);
    }

    @Override
    boolean holdsTokens() {
        return true;
    }

    @Override
    void write(CellRuns runs, int from, int to, Destination out, Step step) throws DataException {
        for (int run = from; run < to; run++) {
            int entry = runs.entry(run);
            DirectBuffer value = input.buffer(entry);
            int offset = input.offset(entry);
            int misfit = transposer.copy(
                    value, offset, runs.source(run), runs.cells(run), out, runs.target(run), runs.planeStride(run));
            if (misfit != Converter.ALL_FIT) {
                throw misfit(
                        step,
                        entry,
                        input.column(),
                        Elements.getNumber(stored, value, offset + misfit * stored.bytes()));
            }
        }
    }
}
