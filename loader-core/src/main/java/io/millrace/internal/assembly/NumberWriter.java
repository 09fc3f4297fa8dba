package io.millrace.internal.assembly;

import io.millrace.internal.kernel.Arithmetic;
import io.millrace.internal.kernel.Converter;
import io.millrace.internal.kernel.Destination;
import io.millrace.internal.kernel.Elements;
import io.millrace.internal.plan.Step;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import java.util.List;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/** Copies or converts the numbers of one column, or of several that lie end to end; or the bytes of strings. */
final class NumberWriter extends PartWriter {
    private static final int LONG_CELLS = 2048;
    private static final int[] AT_START = {0};

    private final List<Column> columns;
    private final ElementType stored;
    private final Arithmetic arithmetic;
    private @Nullable Converter converter;

    /** Takes the context of the first of the {@code columns}. */
    NumberWriter(Context context, List<Column> columns, Arithmetic arithmetic) {
        super(context, new int[0], shape(columns));
        this.columns = columns;
        this.arithmetic = arithmetic;
        stored = input.column().type().isNumeric() ? input.column().type() : ElementType.UINT8;
    }

    @Override
    int axis(int entry, int axis) {
        return input.column().type().isNumeric()
                ? super.axis(entry, axis)
                : input.spans().size(entry, input.column().variableAxes());
    }

    @Override
    boolean isSequence() {
        return input.column().type().isNumeric() && super.isSequence();
    }

    @Override
    boolean holdsTokens() {
        return true;
    }

    @Override
    void write(CellRuns runs, int from, int to, Destination out, Step step) throws DataException {
        if (stored == type
                && stored != ElementType.BOOL
                && arithmetic.isNone()
                && !arithmetic.hasMissingIntegers()
                && !out.isArray()) {
            copy(runs, from, to, out.bytes());
            return;
        }
        if (converter == null) {
            converter = new Converter(stored, type, arithmetic);
        }
        int room = converter.widenedElements(out);
        for (int run = from; run < to; ) {
            int cells = runs.cells(run);
            if (cells > (room > 0 ? LONG_CELLS : Converter.TILE)) {
                run = convertLong(converter, runs, run, out, step);
            } else {
                int end = room > 0 ? widen(converter, runs, run, Math.min(to, run + room / cells), out) : run;
                run = end > run ? end : convertTile(converter, runs, run, to, room > 0, out, step);
            }
        }
    }

    /** Converts a run, or some that follow each other in the tensor, in one step if they are enough for that. */
    private int widen(Converter tile, CellRuns runs, int first, int to, Destination out) {
        int cells = runs.cells(first);
        int bytes = cells * stored.bytes();
        int end = runs.isEven() && runs.stride() == cells ? to : first + 1;
        if ((end - first) * cells < Converter.LEAST_WIDENED) {
            return first;
        }
        if (runs.isEven()) {
            input.gather(first, end, bytes, tile.input(), 0, bytes);
        } else {
            input.copy(runs.entry(first), runs.source(first) * stored.bytes(), bytes, tile.input(), 0);
        }
        tile.widen((end - first) * cells, arithmetic, out, runs.target(first));
        return end;
    }

    private void copy(CellRuns runs, int from, int to, UnsafeBuffer out) {
        int bytes = stored.bytes();
        if (runs.isEven() && from < to) {
            input.gather(from, to, runs.cells(from) * bytes, out, runs.target(from) * bytes, runs.stride() * bytes);
            return;
        }
        for (int run = from; run < to; run++) {
            input.copy(
                    runs.entry(run), runs.source(run) * bytes, runs.cells(run) * bytes, out, runs.target(run) * bytes);
        }
    }

    private int convertLong(Converter tile, CellRuns runs, int run, Destination out, Step step) throws DataException {
        int entry = runs.entry(run);
        int misfit =
                tile.copy(input.buffer(entry), offset(runs, run), runs.cells(run), arithmetic, out, runs.target(run));
        if (misfit != Converter.ALL_FIT) {
            throw misfit(runs, run, misfit, step);
        }
        return run + 1;
    }

    /** Converts as many whole runs as fit in a tile, and returns the run after them. */
    private int convertTile(
            Converter tile, CellRuns runs, int first, int to, boolean onlyShort, Destination out, Step step)
            throws DataException {
        int loaded = 0;
        int end = first;
        if (runs.isEven()) {
            int bytes = runs.cells(first) * stored.bytes();
            end = Math.min(to, first + Converter.TILE / runs.cells(first));
            loaded = (end - first) * runs.cells(first);
            input.gather(first, end, bytes, tile.input(), 0, bytes);
        }
        int longest = onlyShort ? Converter.LEAST_WIDENED - 1 : Converter.TILE;
        for (; end < to && runs.cells(end) <= Math.min(longest, Converter.TILE - loaded); end++) {
            int bytes = stored.bytes();
            input.copy(
                    runs.entry(end), runs.source(end) * bytes, runs.cells(end) * bytes, tile.input(), loaded * bytes);
            loaded += runs.cells(end);
        }
        int misfit = tile.convert(loaded, arithmetic, 0);
        if (misfit != Converter.ALL_FIT) {
            throw misfit(runs, first, misfit, step);
        }
        if (runs.target(end - 1) + runs.cells(end - 1) - runs.target(first) == loaded) {
            tile.store(0, loaded, out, runs.target(first));
            return end;
        }
        if (runs.isEven() && runs.cells(first) == 1) {
            tile.storeApart(loaded, out, runs.target(first), runs.stride(), AT_START);
            return end;
        }
        int at = 0;
        for (int run = first; run < end; at += runs.cells(run++)) {
            tile.store(at, runs.cells(run), out, runs.target(run));
        }
        return end;
    }

    private int offset(CellRuns runs, int run) {
        return input.offset(runs.entry(run)) + runs.source(run) * stored.bytes();
    }

    /** Names the record and column of an element that is counted from the start of a run. */
    private DataException misfit(CellRuns runs, int firstRun, int index, Step step) {
        int run = firstRun;
        int element = index;
        while (element >= runs.cells(run)) {
            element -= runs.cells(run++);
        }
        int entry = runs.entry(run);
        Number value = Elements.getNumber(stored, input.buffer(entry), offset(runs, run) + element * stored.bytes());
        int column = 0;
        while (column < columns.size() - 1 && element >= columns.get(column).fixedElements()) {
            element -= columns.get(column++).fixedElements();
        }
        return misfit(step, entry, columns.get(column), value);
    }

    private static int[] shape(List<Column> columns) {
        if (columns.size() > 1) {
            return new int[] {columns.stream().mapToInt(Column::fixedElements).sum()};
        }
        return columns.get(0).type().isNumeric() ? columns.get(0).shape() : new int[] {Column.VARIABLE};
    }
}
