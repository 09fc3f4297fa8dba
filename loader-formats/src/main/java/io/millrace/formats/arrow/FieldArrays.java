package io.millrace.formats.arrow;

import io.millrace.formats.internal.ipc.ArrayReader;
import io.millrace.formats.internal.ipc.ArrowArray;
import io.millrace.formats.internal.ipc.ArrowField;
import io.millrace.formats.internal.ipc.ArrowType;
import io.millrace.formats.internal.ipc.IpcFile;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import java.io.IOException;
import java.util.List;

/**
 * A field, with its array in each record batch of a file.
 *
 * @param file the file
 * @param column the name of the column that it is part of
 * @param field the field
 * @param arrays its arrays
 */
record FieldArrays(IpcFile file, String column, ArrowField field, List<ArrowArray> arrays) {
    /** Returns the outermost field of a path. */
    static FieldArrays of(IpcFile file, FieldPath path) {
        return new FieldArrays(
                file,
                path.name(),
                path.top(),
                file.batches().stream()
                        .map(batch -> batch.arrays().get(path.topIndex()))
                        .toList());
    }

    FieldArrays child(int index) {
        return new FieldArrays(
                file,
                column,
                field.child(index),
                arrays.stream().map(array -> array.child(index)).toList());
    }

    ArrowType type() {
        return field.type();
    }

    /** Tells whether its arrays are of a kind, with no dictionary in between. */
    boolean is(ArrowType.Kind kind) {
        return type().kind() == kind && field.dictionary() == null;
    }

    /** Like {@link #is}, and none of the values is null. */
    boolean isFull(ArrowType.Kind kind) {
        return is(kind) && !hasNulls();
    }

    boolean hasNulls() {
        return arrays.stream().anyMatch(array -> array.nulls() > 0);
    }

    /** Returns where one of its buffers starts, batch by batch. */
    long[] positions(int buffer) {
        return arrays.stream().mapToLong(array -> array.position(buffer)).toArray();
    }

    /**
     * Returns the size of its lists, or {@link Column#VARIABLE}. As in any table, lists that all have one size above 0 make
     * a fixed axis, unless they are known to vary. The first that differs ends the search.
     */
    int listSize(boolean varies) throws IOException {
        if (is(ArrowType.Kind.FIXED_LIST)) {
            return type().width();
        }
        long common = 0;
        for (ArrowArray array : varies ? List.<ArrowArray>of() : arrays) {
            ArrayReader lists = new ArrayReader(file.data(), field, array);
            for (long list = 0, start = 0; list < array.length(); list++) {
                start = list == 0 ? lists.listStart(0) : start + common;
                long size = lists.listStart(list + 1) - start;
                check(start >= 0 && size >= 0 && size <= array.child(0).length() - start);
                if (size == 0 || size > Integer.MAX_VALUE || (common > 0 && size != common)) {
                    return Column.VARIABLE;
                }
                common = size;
            }
        }
        return common > 0 ? (int) common : Column.VARIABLE;
    }

    /** Returns the item at which the lists of each record batch start. */
    long[] firstItems() throws IOException {
        long[] firsts = new long[arrays.size()];
        for (int batch = 0; batch < firsts.length; batch++) {
            ArrowArray array = arrays.get(batch);
            firsts[batch] = array.length() == 0 ? 0 : new ArrayReader(file.data(), field, array).listStart(0);
        }
        return firsts;
    }

    /** Refuses offsets or shapes that are not {@code sound}. */
    void check(boolean sound) throws DataException {
        if (!sound) {
            throw file.damaged(column);
        }
    }
}
