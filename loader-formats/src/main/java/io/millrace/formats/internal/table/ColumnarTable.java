package io.millrace.formats.internal.table;

import io.millrace.schema.DataException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A table that stores its values by column, so that any number of its rows can make a block. It sizes the blocks. */
public abstract class ColumnarTable implements Table {
    private static final int BLOCK_BYTES = 2 << 20;

    /** Keeps the work per block and column small beside the work per cell, however wide the table is. */
    private static final int BYTES_PER_COLUMN = 4 << 10;

    private static final int GROWTH = 16;

    protected final Request request;
    private final long rows;
    private final List<String> names = new ArrayList<>();
    private final Set<String> taken = new HashSet<>();
    private long nextRow;
    private double fittingRows = Integer.MAX_VALUE;

    protected ColumnarTable(Request request, long rows) {
        this.request = request;
        this.rows = rows;
    }

    /** The rows of the next blocks are taken to be as large as this one's. */
    @Override
    public final void accept(CellBlock block) {
        long bytes = (long) Long.BYTES * block.rows() + 1;
        for (Cells cells : block.columns()) {
            bytes += cells.bytes();
        }
        fittingRows = Math.min(budget() * block.rows() / (double) bytes, GROWTH * Math.max(1, fittingRows));
    }

    @Override
    public final double share() {
        return (double) nextRow / (double) Math.max(1, rows);
    }

    @Override
    public final List<String> names() {
        return names;
    }

    /** Notes the file's next column, and tells whether it is to be imported. */
    protected final boolean addColumn(String name) throws DataException {
        names.add(name);
        return request.takesNew(taken, name);
    }

    /** Starts with a few rows, since the file does not tell how large they are. */
    protected final void startSmall() {
        fittingRows = GROWTH;
    }

    /** Returns the first row that no block has been given. */
    protected final long nextRow() {
        return nextRow;
    }

    /** Gives a block at {@code most} so many rows, which the file says take {@code rowBytes} each. Returns their number. */
    protected final int assignRows(CellBlock block, long most, double rowBytes) {
        int count = (int) Math.min(
                Math.min(most, rows - nextRow), (long) Math.max(1, Math.min(fittingRows, budget() / rowBytes)));
        block.setRows(nextRow, count);
        nextRow += count;
        return count;
    }

    /** Refuses the value that was being added to a column of a block. */
    protected final DataException unfit(CellBlock block, Cells cells, UnfitException e) {
        int row = cells.shapes().isInList() ? cells.shapes().count() : cells.rows();
        return request.unfit(block.number(row), cells.name(), e.reason());
    }

    private double budget() {
        return Math.max(BLOCK_BYTES, BYTES_PER_COLUMN * taken.size());
    }
}
