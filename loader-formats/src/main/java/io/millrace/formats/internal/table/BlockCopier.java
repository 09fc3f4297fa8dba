package io.millrace.formats.internal.table;

import io.millrace.RecordBlock;
import io.millrace.schema.Column;
import io.millrace.schema.Schema;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Turns a block of cells into a writer's records, without the rows that do not fit the columns. Reusable. */
final class BlockCopier {
    /** Missing lists of a fixed shape grow when they are copied, so a block may have to be copied in parts. */
    private static final int MAX_ADDED_ELEMENTS = 1 << 22;

    private final List<ColumnCopier> copiers = new ArrayList<>();

    /** Records, which are valid until the next copy, and the faults of the rows that are left out. */
    record Copy(RecordBlock records, List<Fault> faults) {}

    /** Returns how many of a block's rows may be copied at a time. */
    static int rowsAtOnce(CellBlock block, Schema schema) {
        long perRow = 0;
        long added = 0;
        for (Column column : schema.columns()) {
            if (column.rank() > 0 && column.variableAxes() == 0) {
                perRow += column.fixedElements();
                added += (long) column.fixedElements() * block.rows()
                        - block.columnOrGaps(column.name()).size();
            }
        }
        return (int) Math.max(1, added <= MAX_ADDED_ELEMENTS ? block.rows() : MAX_ADDED_ELEMENTS / perRow);
    }

    /** Copies rows {@code from} to {@code to} (exclusive). */
    Copy copy(CellBlock whole, Inference inference, int from, int to) {
        List<Column> columns = inference.schema().columns();
        while (copiers.size() < columns.size()) {
            copiers.add(new ColumnCopier());
        }
        BitSet others = new BitSet();
        others.set(0, from);
        others.set(to, whole.rows());
        List<Fault> faults = new ArrayList<>();
        for (CellBlock block = whole.without(others); ; ) {
            RecordBlock records = new RecordBlock(block.rows());
            BadRows bad = new BadRows(block);
            for (int index = 0; index < columns.size(); index++) {
                Column column = columns.get(index);
                Cells cells = block.columnOrGaps(column.name());
                records.put(
                        column.name(), copiers.get(index).copy(cells, column, inference.reason(column.name()), bad));
            }
            if (bad.rows.isEmpty()) {
                return new Copy(records, faults);
            }
            faults.addAll(bad.faults);
            block = block.without(bad.rows);
        }
    }
}
