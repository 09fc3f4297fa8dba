package io.millrace.formats.arrow;

import io.millrace.formats.internal.ipc.IpcFile;
import io.millrace.schema.Column;
import io.millrace.source.Spans;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * How a column is found where it lies: down some levels of lists, to its elements.
 *
 * @param route the way to its field
 * @param column what the values are
 * @param marksMissing whether some numbers are null
 * @param levels the fields from the rows down
 * @param leaf the field of the elements
 */
record Placement(Route route, Column column, boolean marksMissing, List<Level> levels, Leaf leaf) {
    /**
     * Returns the placement of a column, if its bytes allow one.
     *
     * @param keepsVariable whether its first axis varies even if all its lists are equally long
     */
    static Optional<Placement> of(IpcFile file, Route route, Meanings meanings, boolean keepsVariable)
            throws IOException {
        return new Placer(file, route, meanings).place(keepsVariable);
    }

    /** Tells whether a route ends at a sparse column or at tensors, whose members are no columns of their own. */
    static boolean isWhole(Route route) {
        return route.fields().size() == 1
                && !route.end().children().isEmpty()
                && (Fields.isTensor(route.end())
                        || Notes.in(route.end().metadata()).dimension().isPresent());
    }

    boolean isWhole() {
        return isWhole(route);
    }

    /** Finds the values of some slices, which start as rows. */
    void locate(Slices slices, Spans spans, int from, int to) throws IOException {
        for (int level = 0; level < levels.size(); level++) {
            levels.get(level).descend(slices, spans, from, to);
        }
        leaf.locate(slices, spans, from, to);
    }

    void readAhead(int batch, long fromRow, long toRow) throws IOException {
        long from = fromRow;
        long to = toRow;
        for (Level level : levels) {
            level.readAhead(batch, from, to);
            from = level.start(batch, from);
            to = level.start(batch, to);
        }
        leaf.readAhead(batch, from, to);
    }
}
