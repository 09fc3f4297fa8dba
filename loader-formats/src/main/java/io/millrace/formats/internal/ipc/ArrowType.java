package io.millrace.formats.internal.ipc;

import io.millrace.schema.ElementType;

/**
 * How an Arrow array lays out its values, and what they are.
 *
 * @param kind the layout
 * @param element the type of numbers or strings; of no meaning for other kinds
 * @param width the bytes of a value or of an offset, or the size of a fixed list
 * @param scale a decimal's digits after the point
 * @param unit what a time counts, as {@link io.millrace.schema.TimeUnits} words it; otherwise empty
 */
public record ArrowType(Kind kind, ElementType element, int width, int scale, String unit) {
    public static final ArrowType STRUCT = of(Kind.STRUCT, 0);
    public static final ArrowType LIST = of(Kind.LIST, Integer.BYTES);

    /** A layout, with the number of buffers that it always has. */
    public enum Kind {
        NULL(0),
        NUMBERS(2),
        BITS(2),
        DECIMALS(2),
        INTERVALS(2),
        FIXED_BYTES(2),
        STRINGS(3),
        STRING_VIEWS(2),
        LIST(2),
        MAP(2),
        LIST_VIEW(3),
        FIXED_LIST(1),
        STRUCT(1),
        RUNS(0),
        SPARSE_UNION(1),
        DENSE_UNION(2);

        final int buffers;

        Kind(int buffers) {
            this.buffers = buffers;
        }

        boolean hasValidity() {
            return buffers > 0 && this != SPARSE_UNION && this != DENSE_UNION;
        }
    }

    /** Returns the plain type of elements that Arrow has, which is all but bfloat16. */
    public static ArrowType of(ElementType element) {
        if (!element.isNumeric()) {
            return new ArrowType(Kind.STRINGS, element, Integer.BYTES, 0, "");
        }
        return new ArrowType(element == ElementType.BOOL ? Kind.BITS : Kind.NUMBERS, element, element.bytes(), 0, "");
    }

    public static ArrowType of(Kind kind, int width) {
        return new ArrowType(kind, ElementType.BYTES, width, 0, "");
    }

    /** Returns the type of times that count a unit, or the plain type if Arrow has no such times. */
    public static ArrowType of(ElementType element, String unit) {
        ArrowType timed = new ArrowType(Kind.NUMBERS, element, element.bytes(), 0, unit);
        return TypeCodec.isTime(timed) ? timed : of(element);
    }
}
