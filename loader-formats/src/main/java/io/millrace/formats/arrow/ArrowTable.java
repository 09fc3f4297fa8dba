package io.millrace.formats.arrow;

import io.millrace.formats.internal.ipc.ArrayReader;
import io.millrace.formats.internal.ipc.ArrowArray;
import io.millrace.formats.internal.ipc.ArrowField;
import io.millrace.formats.internal.ipc.IpcFile;
import io.millrace.formats.internal.table.CellBlock;
import io.millrace.formats.internal.table.Cells;
import io.millrace.formats.internal.table.Request;
import io.millrace.formats.internal.table.Table;
import io.millrace.formats.internal.table.UnfitException;
import io.millrace.schema.DataException;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** One pass over the columns of a file that are imported. Blocks are independent, so any number are filled at once. */
final class ArrowTable implements Table {
    private static final int BLOCK_BYTES = 2 << 20;
    private static final int FIRST_ROWS = 16;
    private static final int MIN_WIDE_ROWS = 512;

    /** Nulls and runs take no room, so a few bytes could claim values without end. */
    private static final long VALUES_PER_BYTE = 256;

    private static final long FREE_VALUES = 1 << 18;

    private final IpcFile file;
    private final Request request;
    private final Closeable owned;
    private final List<String> names = new ArrayList<>();
    private final List<ImportedColumn> columns = new ArrayList<>();
    private final long rows;
    private int batch;
    private long rowInBatch;
    private long handedOut;
    private int blockRows = FIRST_ROWS;

    /** Some rows of a record batch. */
    private record Slice(IpcFile.Batch batch, long from, long to) {}

    /** Takes which columns are left to others, and what to close in the end. */
    ArrowTable(IpcFile file, Meanings meanings, Predicate<Route> elsewhere, Request request, Closeable owned)
            throws IOException {
        this.file = file;
        this.request = request;
        this.owned = owned;
        rows = file.rows();

        Set<String> taken = new HashSet<>();
        for (Route route :
                Route.all(file.schema(), each -> elsewhere.test(each) || ImportedColumn.isWhole(each, request))) {
            String name = meanings.name(route);
            names.add(name);
            if (request.takes(name)) {
                request.checkNew(taken, name);
            }
            if (request.takes(name) && !elsewhere.test(route)) {
                List<ArrowArray> arrays = file.arrays(route.turns().get(0));
                checkBounded(name, arrays);
                columns.add(ImportedColumn.of(
                        route, arrays.stream().anyMatch(array -> array.nulls() > 0), meanings, request));
            }
        }
    }

    @Override
    public List<Work> next(CellBlock block) {
        List<Cells> targets =
                columns.stream().map(column -> block.column(column.heading())).toList();
        long firstRow = handedOut;
        List<Slice> slices = new ArrayList<>();
        while (handedOut < Math.min(rows, firstRow + blockRows)) {
            IpcFile.Batch current = file.batches().get(batch);
            long end = Math.min(current.rows(), rowInBatch + firstRow + blockRows - handedOut);
            slices.add(new Slice(current, rowInBatch, end));
            handedOut += end - rowInBatch;
            batch += end == current.rows() ? 1 : 0;
            rowInBatch = end == current.rows() ? 0 : end;
        }
        long endRow = handedOut;
        return slices.isEmpty()
                ? List.of()
                : List.of(() -> {
                    for (int index = 0; index < columns.size(); index++) {
                        fill(columns.get(index), slices, firstRow, targets.get(index));
                    }
                    for (long row = firstRow; row < endRow; row++) {
                        block.endRow(row);
                    }
                });
    }

    /** Only the values tell how large rows are, since a dictionary may repeat a long one. */
    @Override
    public void accept(CellBlock block) {
        long budget = Math.max(BLOCK_BYTES, (long) MIN_WIDE_ROWS * Long.BYTES * columns.size());
        long fitting = budget * block.rows() / (block.bytes() + (long) Long.BYTES * block.rows() + 1);
        blockRows = (int) Math.max(1, Math.min(fitting, 16L * blockRows));
    }

    @Override
    public double share() {
        return (double) handedOut / (double) Math.max(1, rows);
    }

    @Override
    public List<String> names() {
        return names;
    }

    @Override
    public void close() throws IOException {
        owned.close();
    }

    private void fill(ImportedColumn column, List<Slice> slices, long firstRow, Cells cells) throws IOException {
        ArrowField field = file.schema().fields().get(column.field());
        try {
            for (Slice slice : slices) {
                column.add(
                        new ArrayReader(
                                file.data(), field, slice.batch().arrays().get(column.field())),
                        slice.from(),
                        slice.to(),
                        cells);
            }
        } catch (UnfitException e) {
            throw request.unfit(firstRow + cells.rows(), column.heading().name(), e.reason());
        } catch (IndexOutOfBoundsException e) {
            throw (DataException) file.damaged(column.heading().name()).initCause(e);
        }
    }

    private void checkBounded(String column, List<ArrowArray> arrays) throws DataException {
        double values = arrays.stream().mapToDouble(ArrowTable::values).sum();
        if (values > FREE_VALUES + VALUES_PER_BYTE * (double) file.data().size()) {
            throw request.fault("column " + Request.quote(column) + " claims more than the limit of " + VALUES_PER_BYTE
                    + " values for each byte of the file; if it is not damaged, write it without runs");
        }
    }

    private static double values(ArrowArray array) {
        return array.children().stream().mapToDouble(ArrowTable::values).reduce((double) array.length(), Math::max);
    }
}
