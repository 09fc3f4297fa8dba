package io.millrace.formats.arrow;

import io.millrace.formats.internal.ipc.ArrowArray;
import io.millrace.formats.internal.ipc.ArrowField;
import io.millrace.formats.internal.ipc.ArrowType;
import io.millrace.formats.internal.ipc.IpcFile;
import io.millrace.schema.DataException;
import java.util.List;

/**
 * A field, with its array in each record batch of a file.
 *
 * @param file the file
 * @param column the name of the column that it is part of
 * @param field the field
 * @param arrays its arrays
 */
record Node(IpcFile file, String column, ArrowField field, List<ArrowArray> arrays) {
    /** Returns the outermost field of a route. */
    static Node of(IpcFile file, Route route) {
        return new Node(
                file, route.name(), route.top(), file.arrays(route.turns().get(0)));
    }

    Node child(int index) {
        return new Node(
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

    DataException damaged() {
        return file.damaged(column);
    }
}
