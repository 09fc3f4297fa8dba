package io.millrace.formats.parquet;

import io.millrace.formats.internal.table.Cells;
import org.apache.parquet.column.ColumnReader;

/** Turns one column chunk into cells, rebuilding its lists from the repetition and definition levels. */
final class ChunkReader {
    private final ColumnReader values;
    private final LeafType type;
    private final int[] elementLevels;
    private final int valueLevel;
    private long valuesLeft;
    private int rowsRead;

    ChunkReader(Leaf leaf, LeafType type, ColumnReader values, long valueCount) {
        this.values = values;
        this.type = type;
        elementLevels = leaf.elementLevels().stream().mapToInt(level -> level).toArray();
        valueLevel = leaf.descriptor().getMaxDefinitionLevel();
        valuesLeft = valueCount;
    }

    void read(int rows, Cells cells) {
        for (rowsRead = 0; rowsRead < rows; rowsRead++) {
            if (valuesLeft == 0) {
                throw new IllegalStateException("it has fewer rows than its row group");
            }
            if (elementLevels.length == 0) {
                readElement(cells);
            } else {
                readList(0, cells);
            }
        }
    }

    /** Returns how many rows the last call of {@link #read} finished. */
    int rowsRead() {
        return rowsRead;
    }

    boolean isFinished() {
        return valuesLeft == 0;
    }

    private void readList(int axis, Cells cells) {
        int level = values.getCurrentDefinitionLevel();
        if (level < elementLevels[axis] - 1) {
            cells.addMissing();
            advance();
            return;
        }
        cells.beginList();
        if (level < elementLevels[axis]) {
            advance();
        } else {
            do {
                if (axis + 1 == elementLevels.length) {
                    readElement(cells);
                } else {
                    readList(axis + 1, cells);
                }
            } while (valuesLeft > 0 && values.getCurrentRepetitionLevel() == axis + 1);
        }
        cells.endList();
    }

    private void readElement(Cells cells) {
        if (values.getCurrentDefinitionLevel() == valueLevel) {
            type.copy(values, cells);
        } else {
            cells.addMissing();
        }
        advance();
    }

    private void advance() {
        if (--valuesLeft > 0) {
            values.consume();
        }
    }
}
