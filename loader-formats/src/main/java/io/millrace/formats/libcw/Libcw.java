package io.millrace.formats.libcw;

import io.millrace.Cursor;
import io.millrace.Dataset;
import io.millrace.Value;
import io.millrace.schema.Attribute;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import java.util.Arrays;
import java.util.OptionalLong;

/** What libcw knows about a column besides its name, type and shape. It works on datasets of any format. */
public final class Libcw {
    /** The column attribute that holds libcw's column id. */
    public static final String ID = "libcw.id";

    /** The column attribute that holds a label which the file uses twice, so that the column has another name. */
    static final String LABEL = "libcw.label";

    private Libcw() {}

    /** Returns a column that is written to libcw files with the given unsigned 32-bit id. */
    public static Column withId(Column column, long id) {
        return column.withAttribute(ID, new Attribute(ElementType.UINT32, id));
    }

    public static OptionalLong id(Column column) {
        Attribute id = column.attributes().get(ID);
        return id != null && id.value() instanceof Long value && value >>> Integer.SIZE == 0
                ? OptionalLong.of(value)
                : OptionalLong.empty();
    }

    /** Returns the first column with an id, or throws {@link IllegalArgumentException} listing the ids. */
    public static Column column(Schema schema, long id) {
        return schema.columns().stream()
                .filter(column -> id(column).equals(OptionalLong.of(id)))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("no column has the id " + id + "; the ids are "
                        + schema.columns().stream()
                                .flatMap(column -> id(column).stream().boxed())
                                .toList()));
    }

    /** Returns the largest size of each of a column's axes. For a variable column that takes a pass over it. */
    public static int[] largestShape(Dataset data, String column) {
        int index = data.schema().indexOf(column, data.name());
        Column declared = data.schema().column(index);
        int[] largest =
                Arrays.stream(declared.shape()).map(size -> Math.max(size, 0)).toArray();
        for (Cursor cursor = data.cursor(); !declared.isFixed() && cursor.next(); ) {
            Value value = cursor.value(index);
            for (int axis = 0; axis < largest.length; axis++) {
                largest[axis] = Math.max(largest[axis], value.size(axis));
            }
        }
        return largest;
    }
}
