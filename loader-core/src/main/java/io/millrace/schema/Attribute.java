package io.millrace.schema;

import java.math.BigInteger;
import java.util.List;

/**
 * A typed fact about a dataset or a column.
 *
 * @param type the type of the value, or of each of its elements
 * @param value a {@code String} for text, a {@code Boolean} for bool, a {@code Double} for floats, a {@code Long} for
 *     integers (a {@code BigInteger} for uint64 values past its range), or a {@code List} of these
 */
public record Attribute(ElementType type, Object value) {
    /** Accepts any {@code Number} that fits the type. */
    public Attribute {
        value = value instanceof List<?> list
                ? list.stream().map(element -> normalize(type, element)).toList()
                : normalize(type, value);
    }

    public static Attribute of(String value) {
        return new Attribute(ElementType.TEXT, value);
    }

    public static Attribute of(long value) {
        return new Attribute(ElementType.INT64, value);
    }

    public static Attribute of(double value) {
        return new Attribute(ElementType.FLOAT64, value);
    }

    /** Returns the elements of a list, or the one value. */
    public List<?> elements() {
        return value instanceof List<?> list ? list : List.of(value);
    }

    private static Object normalize(ElementType type, Object value) {
        if ((type == ElementType.TEXT && value instanceof String)
                || (type == ElementType.BOOL && value instanceof Boolean)) {
            return value;
        }
        if (type.isFloat() && value instanceof Number number) {
            return number.doubleValue();
        }
        if (type.isInteger() && type != ElementType.BOOL && value instanceof Number number) {
            if (number instanceof BigInteger big && big.bitLength() >= Long.SIZE) {
                if (type == ElementType.UINT64 && big.signum() > 0 && big.bitLength() == Long.SIZE) {
                    return big;
                }
            } else if (number.doubleValue() == (double) number.longValue()
                    && number.longValue() >= type.min()
                    && number.longValue() <= type.max()) {
                return number.longValue();
            }
        }
        throw new IllegalArgumentException(value + " does not fit an attribute of type " + type);
    }
}
