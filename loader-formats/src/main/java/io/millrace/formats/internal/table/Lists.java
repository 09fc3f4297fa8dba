package io.millrace.formats.internal.table;

import io.millrace.schema.Limits;
import java.util.Arrays;
import org.agrona.collections.IntArrayList;

/** Where the lists lie among a column's cells, and their shapes. Every cell outside them is a row of its own. */
final class Lists {
    /** The rank of a value whose lists make no rectangular array. */
    static final int RAGGED = -1;

    private static final int UNKNOWN = -1;
    private static final int FLAT = -2;

    // Of each outermost list. A shape is FLAT, RAGGED, or where its rank and lengths are stored.
    private final IntArrayList starts = new IntArrayList();
    private final IntArrayList ends = new IntArrayList();
    private final IntArrayList rows = new IntArrayList();
    private final IntArrayList shapes = new IntArrayList();
    private final IntArrayList stored = new IntArrayList();

    // Of the value being read, by axis.
    private int[] firstCells = {};
    private int[] sublists = {};
    private int[] lengths = {};
    private int depth;
    private int rank;
    private int shallowestElement;
    private boolean ragged;

    int count() {
        return starts.size();
    }

    int start(int list) {
        return starts.getInt(list);
    }

    int end(int list) {
        return ends.getInt(list);
    }

    int row(int list) {
        return rows.getInt(list);
    }

    /** Returns a list's rank, or {@link #RAGGED}. One without elements also fits any higher rank. */
    int rank(int list) {
        int shape = shapes.getInt(list);
        return shape == FLAT ? 1 : shape == RAGGED ? RAGGED : stored.getInt(shape);
    }

    int length(int list, int axis) {
        int shape = shapes.getInt(list);
        return shape == FLAT ? end(list) - start(list) : stored.getInt(shape + 1 + axis);
    }

    /** Returns how many rows some cells make, of which none is in an open list. */
    int rows(int cells) {
        int last = count() - 1;
        return last < 0 ? cells : row(last) + 1 + cells - end(last);
    }

    int rowOf(int cell) {
        int list = -1;
        for (int high = count(); high - list > 1; ) {
            int middle = (list + high) >>> 1;
            if (start(middle) <= cell) {
                list = middle;
            } else {
                high = middle;
            }
        }
        return list < 0 ? cell : row(list) + Math.max(0, cell - end(list) + 1);
    }

    boolean isOpen() {
        return depth > 0;
    }

    void begin(int cell) {
        if (depth == lengths.length) {
            firstCells = Arrays.copyOf(firstCells, 2 * depth + 2);
            sublists = Arrays.copyOf(sublists, firstCells.length);
            lengths = Arrays.copyOf(lengths, firstCells.length);
        }
        if (depth == 0) {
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

    void close(int cell) {
        int axis = --depth;
        int length = sublists[axis];
        if (length == 0 && cell > firstCells[axis]) {
            length = cell - firstCells[axis];
            shallowestElement = Math.min(shallowestElement, axis + 1);
        }
        ragged |= lengths[axis] != UNKNOWN && lengths[axis] != length;
        lengths[axis] = length;
        if (depth == 0) {
            add(firstCells[0], cell, ragged ? RAGGED : rank == 1 ? FLAT : store(cell - firstCells[0]));
        }
    }

    void markRagged() {
        ragged = true;
    }

    /** Adds a list of another column's, whose cells start at {@code start} here. */
    void copy(Lists from, int list, int start) {
        int shape = from.shapes.getInt(list);
        int own = shape < 0 ? shape : stored.size();
        for (int index = 0; shape >= 0 && index <= from.rank(list); index++) {
            stored.addInt(from.stored.getInt(shape + index));
        }
        add(start, start + from.end(list) - from.start(list), own);
    }

    void clear() {
        starts.clear();
        ends.clear();
        rows.clear();
        shapes.clear();
        stored.clear();
        depth = 0;
    }

    private void add(int start, int end, int shape) {
        rows.addInt(rows(start));
        starts.addInt(start);
        ends.addInt(end);
        shapes.addInt(shape);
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
