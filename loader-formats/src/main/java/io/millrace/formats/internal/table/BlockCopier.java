package io.millrace.formats.internal.table;

import io.millrace.RecordBlock;
import io.millrace.schema.Column;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Turns a block of cells into a writer's records, without the rows that do not fit the plan. Reusable. */
final class BlockCopier {
    /** Missing lists of a fixed shape grow when they are copied, so a block may have to be copied in parts. */
    private static final int MAX_ADDED_ELEMENTS = 1 << 22;

    private final List<ColumnCopier> copiers = new ArrayList<>();

    /** Records, which are valid until the next copy, and the faults of the rows that are left out. */
    record Copy(RecordBlock records, List<Fault> faults) {}

    /** Returns how many of a block's rows may be copied at a time. */
    static int rowsAtOnce(CellBlock block, Plan plan) {
        long perRow = 0;
        long added = 0;
        for (Column column : plan.schema().columns()) {
            if (column.rank() > 0 && column.variableAxes() == 0) {
                perRow += column.fixedElements();
                added += (long) column.fixedElements()
                        * (block.rows()
                                - block.columnOrGaps(column.name(), plan)
                                        .lists()
                                        .count());
            }
        }
        return (int) Math.max(1, added <= MAX_ADDED_ELEMENTS ? block.rows() : MAX_ADDED_ELEMENTS / perRow);
    }

    /** Copies rows {@code from} to {@code to} (exclusive). */
    Copy copy(CellBlock block, Plan plan, int from, int to) {
        BitSet leftOut = new BitSet();
        leftOut.set(0, block.rows());
        leftOut.clear(from, to);
        Map<Integer, Fault> faults = new TreeMap<>();
        while (true) {
            int[] kept = leftOut.isEmpty()
                    ? null
                    : IntStream.range(0, block.rows())
                            .filter(row -> !leftOut.get(row))
                            .toArray();
            RecordBlock records = new RecordBlock(block.rows() - leftOut.cardinality());
            int known = faults.size();
            for (int index = 0; index < plan.schema().columns().size(); index++) {
                Column column = plan.schema().column(index);
                Cells cells = block.columnOrGaps(column.name(), plan);
                Misfit.Listener misfits = (row, misfit) -> faults.computeIfAbsent(
                        kept == null ? row : kept[row],
                        own -> new Fault(
                                block.number(own),
                                misfit.at(block.request(), block.number(own), column.name()),
                                false));
                records.put(
                        column.name(),
                        copier(index)
                                .copy(
                                        kept == null ? cells : cells.without(leftOut),
                                        column,
                                        plan.reason(column.name()),
                                        misfits));
            }
            if (faults.size() == known) {
                return new Copy(records, List.copyOf(faults.values()));
            }
            faults.keySet().forEach(leftOut::set);
        }
    }

    private ColumnCopier copier(int index) {
        if (index == copiers.size()) {
            copiers.add(new ColumnCopier());
        }
        return copiers.get(index);
    }
}
