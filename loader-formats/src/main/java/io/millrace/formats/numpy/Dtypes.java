package io.millrace.formats.numpy;

import io.millrace.formats.internal.arrays.ArraySet;
import io.millrace.formats.internal.arrays.ElementEncoding;
import io.millrace.formats.internal.arrays.RecordLayout;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import io.millrace.schema.TimeUnits;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Turns the {@code descr} of a header into the layout of an item. It is a code such as {@code <f4}, a subarray
 * {@code (descr, shape)}, or a list of fields, each {@code (name, descr)} or {@code (name, descr, shape)}. A malformed one is an {@link
 * IllegalArgumentException}.
 */
final class Dtypes {
    private static final Pattern CODE = Pattern.compile("([<>|=]?)([a-zA-Z?])(\\d{0,9})(\\[\\w+])?");

    private static final Pattern TIME_UNIT = Pattern.compile("\\[(\\d*)(\\w+)]");
    private static final Map<String, String> TIME_WORDS = Map.ofEntries(
            Map.entry("generic", "ticks"),
            Map.entry("Y", "years"),
            Map.entry("M", "months"),
            Map.entry("W", "weeks"),
            Map.entry("D", TimeUnits.duration(TimeUnit.DAYS)),
            Map.entry("h", TimeUnits.duration(TimeUnit.HOURS)),
            Map.entry("m", TimeUnits.duration(TimeUnit.MINUTES)),
            Map.entry("s", TimeUnits.duration(TimeUnit.SECONDS)),
            Map.entry("ms", TimeUnits.duration(TimeUnit.MILLISECONDS)),
            Map.entry("us", TimeUnits.duration(TimeUnit.MICROSECONDS)),
            Map.entry("ns", TimeUnits.duration(TimeUnit.NANOSECONDS)),
            Map.entry("ps", "picoseconds"),
            Map.entry("fs", "femtoseconds"),
            Map.entry("as", "attoseconds"));

    private final String label;
    private final Map<String, ElementType> types;

    /** Takes what messages call the array, and the types that the user gave. */
    Dtypes(String label, Map<String, ElementType> types) {
        this.label = label;
        this.types = types;
    }

    /** Returns the layout of an item. Its fields' columns are named {@code name.field}, or {@code field} alone. */
    RecordLayout layout(String name, Object descr) throws DataException {
        if (descr instanceof String code) {
            return element(name.isEmpty() ? ArraySet.DEFAULT_COLUMN : name, code);
        }
        if (descr instanceof List<?> pair
                && pair.size() == 2
                && pair.get(1) instanceof List<?> sizes
                && sizes.stream().allMatch(Long.class::isInstance)) {
            return layout(name, pair.get(0)).repeated(shape(sizes));
        }
        List<RecordLayout> fields = new ArrayList<>();
        for (Object field : as(List.class, descr, "a type")) {
            fields.add(field(name, as(List.class, field, "a field")));
        }
        return RecordLayout.joined(fields);
    }

    static List<Long> shape(Object literal) {
        List<?> sizes = as(List.class, literal, "a shape");
        return sizes.stream().map(size -> as(Long.class, size, "a size")).toList();
    }

    static <T> T as(Class<T> type, Object literal, String what) {
        if (!type.isInstance(literal)) {
            throw new IllegalArgumentException("expected " + what + " but found " + abridged(literal));
        }
        return type.cast(literal);
    }

    private RecordLayout field(String parent, List<?> field) throws DataException {
        if (field.size() < 2 || field.size() > 3) {
            throw new IllegalArgumentException("expected a field but found " + abridged(field));
        }
        Object key = field.get(0) instanceof List<?> titled && titled.size() == 2 ? titled.get(1) : field.get(0);
        String name = as(String.class, key, "a field's name");
        RecordLayout layout = name.isEmpty() && field.get(1) instanceof String code && code.startsWith("|V")
                ? RecordLayout.padding(Integer.parseInt(code.substring(2)))
                : layout(parent.isEmpty() ? name : parent + "." + name, field.get(1));
        return field.size() == 2 ? layout : layout.repeated(shape(field.get(2)));
    }

    private RecordLayout element(String column, String code) throws DataException {
        Matcher parts = CODE.matcher(code);
        if (!parts.matches()) {
            throw new IllegalArgumentException("expected a type but found " + abridged(code));
        }
        ByteOrder order = parts.group(1).equals(">") ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
        String kind = parts.group(2);
        int size = parts.group(3).isEmpty() ? 0 : Integer.parseInt(parts.group(3));
        if (kind.equals("U") && size > 0) {
            return RecordLayout.of(column, ElementEncoding.string(ElementType.TEXT, size, Integer.BYTES, order));
        }
        if (kind.equals("S") && size > 0) {
            ElementType type = types.get(column) == ElementType.BYTES ? ElementType.BYTES : ElementType.TEXT;
            return RecordLayout.of(column, ElementEncoding.string(type, size, 1, order));
        }
        if (kind.equalsIgnoreCase("m") && size == Long.BYTES) {
            return RecordLayout.of(column, ElementEncoding.time(unit(kind.equals("M"), parts.group(4)), order));
        }
        ElementType type =
                switch (kind + size) {
                    case "b1", "?0" -> ElementType.BOOL;
                    case "i1", "i2", "i4", "i8" -> ElementType.parse("int" + size * Byte.SIZE);
                    case "u1", "u2", "u4", "u8" -> ElementType.parse("uint" + size * Byte.SIZE);
                    case "f2", "f4", "f8" -> ElementType.parse("float" + size * Byte.SIZE);
                    case "c8" -> ElementType.FLOAT32;
                    case "c16" -> ElementType.FLOAT64;
                    default -> {
                        if (kind.equals("V") && size == Short.BYTES && types.get(column) == ElementType.BFLOAT16) {
                            yield ElementType.BFLOAT16;
                        }
                        throw new DataException(label + ": column \"" + column + "\" has the type " + code + ", "
                                + refusal(kind, size));
                    }
                };
        RecordLayout number = RecordLayout.of(column, ElementEncoding.number(type, order));
        return kind.equals("c") ? number.repeated(List.of(2L)) : number;
    }

    /** Words a unit such as {@code [ns]} or {@code [15m]}. */
    private static String unit(boolean isDate, @Nullable String code) {
        Matcher parts = TIME_UNIT.matcher(Objects.requireNonNullElse(code, "[generic]"));
        String word = parts.matches() ? TIME_WORDS.get(parts.group(2)) : null;
        if (word == null) {
            throw new IllegalArgumentException("expected a unit of time but found " + code);
        }
        String counted = parts.group(1).isEmpty() ? word : "periods of " + parts.group(1) + " " + word;
        return isDate ? counted + " since 1970-01-01" : counted;
    }

    private static String refusal(String kind, int size) {
        return switch (kind) {
            case "O" ->
                "an object array, whose pickled values only Python can read; save it with a numeric or string dtype";
            case "f", "c" -> "a long double, whose layout depends on the machine; save it with 64-bit floats";
            case "V" ->
                size == Short.BYTES
                        ? "raw bytes; if they are bfloat16 numbers, give the column the type bfloat16"
                        : "raw bytes; save it with view('uint8')";
            default -> "which is not supported; save it with a numeric or string dtype";
        };
    }

    private static String abridged(Object literal) {
        return String.format("%.60s", literal);
    }
}
