package io.millrace.formats.parquet;

import io.millrace.formats.internal.table.Cells;
import io.millrace.formats.internal.table.Heading;
import java.io.IOException;
import java.util.List;

/**
 * One leaf, as single values or as arrays with an axis for each list around it.
 *
 * @param lists those lists, outermost first
 */
record ArrayColumn(Heading heading, Leaf leaf, List<SchemaNode> lists) implements ParquetColumn {
    @Override
    public List<Leaf> leaves() {
        return List.of(leaf);
    }

    @Override
    public void read(List<Entries> all, int rows, Cells cells) throws IOException {
        Entries entries = all.get(0);
        for (int done = 0; done < rows; ) {
            int level = entries.definition(cells);
            if (lists.isEmpty()) {
                done += entries.copy(rows - done, cells);
            } else {
                readList(0, level, entries, cells);
                done++;
            }
        }
    }

    private void readList(int axis, int level, Entries entries, Cells cells) throws IOException {
        int defined = lists.get(axis).level();
        if (level < defined) {
            entries.skip();
            if (axis == 0) {
                cells.addMissing();
            } else {
                cells.addMissingList();
            }
            return;
        }
        cells.beginList();
        if (level == defined) {
            entries.skip();
        } else {
            do {
                if (axis + 1 == lists.size()) {
                    entries.copy(Integer.MAX_VALUE, cells);
                } else {
                    readList(axis + 1, entries.definition(cells), entries, cells);
                }
            } while (entries.continues(axis, cells));
        }
        cells.endList();
    }
}
