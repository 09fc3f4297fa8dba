package io.millrace.formats.internal.table;

import io.millrace.schema.Column;
import io.millrace.schema.Limits;
import java.util.Arrays;

/** The shape that holds all of a column's values so far. Each method that takes one in tells whether that has changed. */
final class ShapeSurvey {
    private static final int UNSEEN = -2;

    private final int[] lengths = new int[Limits.RANK];
    private int rank;

    /** Whether a value with elements has been seen; empty lists leave the rank open. */
    private boolean rankIsKnown;

    ShapeSurvey() {
        Arrays.fill(lengths, UNSEEN);
    }

    int rank() {
        return rank;
    }

    /** Tells whether a value of some rank can be among the others. An {@code empty} one also fits any higher rank. */
    boolean admits(int own, boolean empty) {
        return own > rank ? !rankIsKnown : own == rank || empty;
    }

    boolean addRank(int own, boolean empty) {
        boolean grows = own > rank;
        rank = Math.max(rank, own);
        rankIsKnown |= !empty;
        return grows;
    }

    boolean addLengths(RowShapes shapes, int row) {
        boolean changed = false;
        for (int axis = 0; axis < shapes.rank(row); axis++) {
            int length = shapes.length(row, axis);
            if (lengths[axis] != length && lengths[axis] != Column.VARIABLE) {
                lengths[axis] = lengths[axis] == UNSEEN ? length : Column.VARIABLE;
                changed = true;
            }
        }
        return changed;
    }

    void addEmptyList() {
        lengths[0] = Column.VARIABLE;
    }

    /** Returns the shape, in which an axis is fixed if all its lengths agree. */
    int[] shape() {
        return Arrays.stream(lengths, 0, rank)
                .map(length -> length > 0 ? length : Column.VARIABLE)
                .toArray();
    }

    boolean isFixed() {
        return Arrays.stream(lengths, 0, rank).allMatch(length -> length > 0);
    }
}
