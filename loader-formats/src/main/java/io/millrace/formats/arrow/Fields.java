package io.millrace.formats.arrow;

import io.millrace.formats.internal.ipc.ArrowField;
import io.millrace.formats.internal.ipc.ArrowType;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import java.util.Arrays;
import java.util.stream.Collectors;

/** Chooses the Arrow type that a column is written as. */
final class Fields {
    /** Arrow's own type for values whose shapes vary: a struct of the elements and the shape. */
    private static final String TENSOR = "arrow.variable_shape_tensor";

    /** The same for strings, with which pyarrow would refuse the whole file under Arrow's name. */
    private static final String STRING_TENSOR = "millrace.variable_shape_tensor";

    private Fields() {}

    /** Returns a level of lists for each axis. A sparse value is a list of samples, each with indices and values. */
    static ArrowField nested(Column column) {
        if (column.isSparse()) {
            ArrowField indices =
                    ArrowField.of("indices", ArrowType.of(ElementType.INT32)).within(ArrowType.LIST);
            ArrowField values = elements("values", column).within(ArrowType.LIST);
            return ArrowField.of(column.name(), ArrowType.STRUCT, indices, values)
                    .within(ArrowType.LIST);
        }
        ArrowField field = elements(column.name(), column);
        for (int axis = column.rank() - 1; axis >= 0; axis--) {
            field = field.within(column.size(axis) == Column.VARIABLE ? ArrowType.LIST : fixedList(column.size(axis)));
        }
        return field;
    }

    /** Returns the field of a column in a file. */
    static ArrowField stored(Column column) {
        if (!isTensor(column)) {
            return nested(column);
        }
        ArrowField data = elements("data", column).within(ArrowType.LIST);
        ArrowField shape =
                ArrowField.of("shape", ArrowType.of(ElementType.INT32)).within(fixedList(column.rank()));
        ArrowField struct = ArrowField.of(column.name(), ArrowType.STRUCT, data, shape);
        String sizes = Arrays.stream(column.shape())
                .mapToObj(size -> size == Column.VARIABLE ? "null" : Integer.toString(size))
                .collect(Collectors.joining(","));
        return struct.withMetadata(ArrowField.EXTENSION_NAME, column.type().isNumeric() ? TENSOR : STRING_TENSOR)
                .withMetadata(ArrowField.EXTENSION_METADATA, "{\"uniform_shape\":[" + sizes + "]}");
    }

    /** Tells whether an inner axis varies. Nested lists would lose its size wherever an outer one is empty. */
    static boolean isTensor(Column column) {
        return Arrays.stream(column.shape()).skip(1).anyMatch(size -> size == Column.VARIABLE);
    }

    static boolean isTensor(ArrowField field) {
        return field.extension().equals(TENSOR) || field.extension().equals(STRING_TENSOR);
    }

    /** Returns the type that holds some elements exactly: their own, but for bfloat16, which Arrow lacks. */
    static ElementType holding(ElementType type) {
        return type == ElementType.BFLOAT16 ? ElementType.FLOAT32 : type;
    }

    static ArrowType elementType(Column column) {
        return ArrowType.of(holding(column.type()), column.unit().orElse(""));
    }

    private static ArrowField elements(String name, Column column) {
        return ArrowField.of(name, elementType(column));
    }

    private static ArrowType fixedList(int size) {
        return ArrowType.of(ArrowType.Kind.FIXED_LIST, size);
    }
}
