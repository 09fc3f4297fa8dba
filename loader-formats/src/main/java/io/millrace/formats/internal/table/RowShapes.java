package io.millrace.formats.internal.table;

import io.millrace.schema.Limits;
import java.util.Arrays;
import org.agrona.collections.IntArrayList;

/** Which of a column's cells make each row, and that row's shape. A cell outside all lists is a row of its own. */
final class RowShapes {
    /** The rank of a row whose lists make no rectangular array. */
    static final int RAGGED = -1;

    private static final int SINGLE = -2;
    private static final int FLAT = -3;
    private static final int UNKNOWN = -1;

    // Of the rows up to the last list. A shape is SINGLE, FLAT, RAGGED, or where its rank and lengths are stored.
    private int[] starts = {0};
    private int[] shapes = {0};
    private int count;
    private final IntArrayList stored = new IntArrayList();

    // Of the list that is being read, by axis.
    private int[] firstCells = {};
    private int[] sublists = {};
    private int[] lengths = {};
    private int depth;
    private int rank;
    private int shallowestElement;
    private boolean ragged;

    /** Returns the number of rows up to the last list, which is 0 if there is none. */
    int count() {
        return count;
    }

    /** Returns a row's first cell, which is where the row before it ends. */
    int start(int row) {
        return row < count ? starts[row] : starts[count] + row - count;
    }

    /** Returns a row's rank, or {@link #RAGGED}. A list without elements also fits any higher rank. */
    int rank(int row) {
        int shape = row < count ? shapes[row] : SINGLE;
        return shape == SINGLE ? 0 : shape == FLAT ? 1 : shape == RAGGED ? RAGGED : stored.getInt(shape);
    }

    int length(int row, int axis) {
        return shapes[row] == FLAT ? starts[row + 1] - starts[row] : stored.getInt(shapes[row] + 1 + axis);
    }

    int rowOf(int cell) {
        int row = 0;
        for (int high = count + 1; high - row > 1; ) {
            int middle = (row + high) >>> 1;
            if (starts[middle] <= cell) {
                row = middle;
            } else {
                high = middle;
            }
        }
        return row < count ? row : count + cell - starts[count];
    }

    boolean isInList() {
        return depth > 0;
    }

    void beginList(int cell) {
        if (depth == lengths.length) {
            firstCells = Arrays.copyOf(firstCells, 2 * depth + 2);
            sublists = Arrays.copyOf(sublists, firstCells.length);
            lengths = Arrays.copyOf(lengths, firstCells.length);
        }
        if (depth == 0) {
            addSingles(cell);
            rank = 0;
            shallowestElement = Integer.MAX_VALUE;
            ragged = false;
        } else {
            sublists[depth - 1]++;
        }
        if (depth == rank) {
            lengths[rank++] = UNKNOWN;
        }
        firstCells[depth] = cell;
        sublists[depth++] = 0;
    }

    void endList(int cell) {
        int axis = --depth;
        int length = sublists[axis];
        if (length == 0 && cell > firstCells[axis]) {
            length = cell - firstCells[axis];
            shallowestElement = Math.min(shallowestElement, axis + 1);
        }
        ragged |= lengths[axis] != UNKNOWN && lengths[axis] != length;
        lengths[axis] = length;
        if (depth == 0) {
            add(ragged ? RAGGED : rank == 1 ? FLAT : store(cell - firstCells[0]), cell);
        }
    }

    void markRagged() {
        ragged = true;
    }

    /** Adds a list of another column's, whose cells start at {@code cell} here. */
    void copyList(RowShapes from, int row, int cell) {
        int shape = from.shapes[row];
        addSingles(cell);
        add(shape < 0 ? shape : stored.size(), cell + from.start(row + 1) - from.start(row));
        for (int index = 0; shape >= 0 && index <= from.rank(row); index++) {
            stored.addInt(from.stored.getInt(shape + index));
        }
    }

    /** Keeps only so many rows. */
    void truncate(int rows) {
        count = Math.min(count, rows);
        depth = 0;
        if (count == 0) {
            stored.clear();
        }
    }

    private void addSingles(int end) {
        while (starts[count] < end) {
            add(SINGLE, starts[count] + 1);
        }
    }

    private void add(int shape, int end) {
        if (count + 1 == starts.length) {
            starts = Arrays.copyOf(starts, 2 * starts.length);
            shapes = Arrays.copyOf(shapes, starts.length);
        }
        shapes[count] = shape;
        starts[++count] = end;
    }

    private int store(int elements) {
        long product = 1;
        for (int axis = 0; axis < rank; axis++) {
            product *= lengths[axis];
        }
        if (product != elements || shallowestElement < rank || rank > Limits.RANK) {
            return RAGGED;
        }
        stored.addInt(rank);
        for (int axis = 0; axis < rank; axis++) {
            stored.addInt(lengths[axis]);
        }
        return stored.size() - rank - 1;
    }
}
