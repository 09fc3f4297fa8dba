package io.millrace.formats.internal.table;

import io.millrace.schema.Limits;
import java.util.Arrays;

/** Works out the shapes of nested lists from where they begin and end among the cells, and keeps them. */
final class Shapes {
    private static final int UNKNOWN = -1;

    // Of the value being read, by axis.
    private final int[] firstCells = new int[Limits.RANK];
    private final int[] sublists = new int[Limits.RANK];
    private final int[] lengths = new int[Limits.RANK];
    private int depth;
    private int rank;
    private int shallowestElement;

    /** Each shape's rank, followed by its lengths. */
    private int[] stored = {};

    private int used;

    int depth() {
        return depth;
    }

    void begin(int cell) {
        if (depth == Limits.RANK) {
            throw new UnfitException("the lists are nested deeper than the limit of " + Limits.RANK);
        }
        if (depth == 0) {
            rank = 0;
            shallowestElement = Limits.RANK;
        } else {
            sublists[depth - 1]++;
        }
        if (depth == rank) {
            lengths[rank++] = UNKNOWN;
        }
        firstCells[depth] = cell;
        sublists[depth++] = 0;
    }

    void end(int cell) {
        int axis = --depth;
        int length = sublists[axis];
        if (length == 0 && cell > firstCells[axis]) {
            length = cell - firstCells[axis];
            shallowestElement = Math.min(shallowestElement, axis + 1);
        }
        if (lengths[axis] != UNKNOWN && lengths[axis] != length) {
            throw new UnfitException(
                    "lists of lengths " + lengths[axis] + " and " + length + " in one value make no rectangular array");
        }
        lengths[axis] = length;
    }

    /** Keeps the shape of the value that has just ended, and returns its handle. */
    int store(int elements) {
        long product = 1;
        for (int axis = 0; axis < rank; axis++) {
            product *= lengths[axis];
        }
        if (product != elements || shallowestElement < rank) {
            throw new UnfitException("a list holds both lists and single values or nulls");
        }
        if (used + 1 + rank > stored.length) {
            stored = Arrays.copyOf(stored, 2 * (used + 1 + rank));
        }
        int handle = used;
        stored[used++] = rank;
        System.arraycopy(lengths, 0, stored, used, rank);
        used += rank;
        return handle;
    }

    int rank(int handle) {
        return stored[handle];
    }

    int length(int handle, int axis) {
        return stored[handle + 1 + axis];
    }

    void clear() {
        used = 0;
        depth = 0;
    }
}
