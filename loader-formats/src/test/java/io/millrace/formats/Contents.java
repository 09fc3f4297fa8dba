package io.millrace.formats;

import io.millrace.Cursor;
import io.millrace.Dataset;
import io.millrace.Value;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A dataset's values as plain lists and maps, for comparing. Integers are Longs and floats are Doubles. */
public final class Contents {
    private Contents() {}

    public static List<Map<String, Object>> records(Dataset data) {
        List<Map<String, Object>> records = new ArrayList<>();
        for (Cursor cursor = data.cursor(); cursor.next(); ) {
            Map<String, Object> record = new LinkedHashMap<>();
            for (Column column : data.schema().columns()) {
                record.put(column.name(), of(cursor.value(column.name())));
            }
            records.add(record);
        }
        return records;
    }

    public static List<Object> column(Dataset data, String name) {
        return records(data).stream().map(record -> record.get(name)).toList();
    }

    /** Returns nested lists by shape, a bare value for rank 0, or sparse samples as maps of indices and values. */
    public static Object of(Value value) {
        return value.column().isSparse() ? samples(value) : nested(value, 0, 0);
    }

    private static Object nested(Value value, int axis, int index) {
        if (axis == value.column().rank()) {
            ElementType type = value.column().type();
            if (type.isNumeric()) {
                return value.getNumber(index);
            }
            return type == ElementType.TEXT
                    ? value.getText(index)
                    : HexFormat.of().formatHex(value.getBytes(index));
        }
        List<Object> list = new ArrayList<>();
        for (int i = 0; i < value.size(axis); i++) {
            list.add(nested(value, axis + 1, index * value.size(axis) + i));
        }
        return list;
    }

    private static Object samples(Value value) {
        List<Object> samples = new ArrayList<>();
        int entry = 0;
        for (int sample = 0; sample < value.size(0); sample++) {
            List<Object> indices = new ArrayList<>();
            List<Object> values = new ArrayList<>();
            for (int left = value.sampleCount(sample); left > 0; left--) {
                indices.add((long) value.sparseIndex(entry));
                values.add(value.getNumber(entry++));
            }
            samples.add(Map.of("indices", indices, "values", values));
        }
        return samples;
    }
}
