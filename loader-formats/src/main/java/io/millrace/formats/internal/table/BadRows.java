package io.millrace.formats.internal.table;

import io.millrace.schema.Remedy;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** The rows of a block that have a wrong cell, and the first fault of each. */
final class BadRows {
    final BitSet rows = new BitSet();
    final List<Fault> faults = new ArrayList<>();
    private final CellBlock block;

    BadRows(CellBlock block) {
        this.block = block;
    }

    /** Takes what is wrong with a row's value in a column, and the remedy that those words propose. */
    void add(Cells column, int row, String what, Remedy remedy) {
        if (!rows.get(row)) {
            rows.set(row);
            long number = block.number(row);
            faults.add(new Fault(
                    number, block.request().fault(number, column.name(), what).proposing(remedy)));
        }
    }
}
