package io.millrace.formats.arrow;

import io.millrace.formats.internal.ipc.ArrowArray;
import io.millrace.formats.internal.ipc.IpcFile;
import io.millrace.formats.internal.table.CellBlock;
import io.millrace.formats.internal.table.Cells;
import io.millrace.formats.internal.table.ColumnarTable;
import io.millrace.formats.internal.table.Request;
import io.millrace.formats.internal.table.UnfitException;
import io.millrace.schema.DataException;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** One pass over the columns of a file that are imported. Blocks are independent, so any number are filled at once. */
final class ArrowTable extends ColumnarTable {
    /** Nulls and runs take no room, so a few bytes could claim values without end. */
    private static final long VALUES_PER_BYTE = 256;

    private static final long FREE_VALUES = 1 << 18;

    private final IpcFile file;
    private final Closeable owned;
    private final List<ImportedColumn> columns = new ArrayList<>();
    private int batch;
    private long rowInBatch;

    /** Some rows of a record batch. */
    private record Slice(int batch, long from, long to) {}

    /** Takes what to close in the end. */
    ArrowTable(ArrowFile source, Request request, Closeable owned) throws IOException {
        super(request, source.ipc().rows());
        this.owned = owned;
        file = source.ipc();
        for (FieldPath path : FieldPath.all(
                file.schema().fields(), each -> source.isInPlace(each) || ImportedColumn.isOneColumn(each, request))) {
            if (addColumn(source.name(path)) && !source.isInPlace(path)) {
                FieldArrays top = FieldArrays.of(file, path);
                checkBounded(source.name(path), top.arrays());
                columns.add(ImportedColumn.of(source, path, top.hasNulls(), request));
            }
        }
        startSmall(); // A dictionary may repeat a long value.
    }

    @Override
    public List<Work> next(CellBlock block) {
        List<Cells> targets =
                columns.stream().map(column -> block.column(column.heading())).toList();
        List<Slice> slices = new ArrayList<>();
        for (long left = assignRows(block, Long.MAX_VALUE, 0); left > 0; ) {
            long rows = file.batches().get(batch).rows();
            long end = Math.min(rows, rowInBatch + left);
            slices.add(new Slice(batch, rowInBatch, end));
            left -= end - rowInBatch;
            batch += end == rows ? 1 : 0;
            rowInBatch = end == rows ? 0 : end;
        }
        Work filling = () -> {
            for (int index = 0; index < columns.size(); index++) {
                fill(columns.get(index), slices, block, targets.get(index));
            }
        };
        return slices.isEmpty() ? List.of() : List.of(filling);
    }

    @Override
    public void close() throws IOException {
        owned.close();
    }

    private void fill(ImportedColumn column, List<Slice> slices, CellBlock block, Cells cells) throws IOException {
        try {
            for (Slice slice : slices) {
                column.add(file.reader(slice.batch(), column.path().topIndex()), slice.from(), slice.to(), cells);
            }
        } catch (UnfitException e) {
            throw unfit(block, cells, e);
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
