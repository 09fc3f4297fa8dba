package io.millrace.formats.internal.arrays;

import io.millrace.schema.ElementType;
import java.nio.ByteOrder;

/**
 * How one element is stored: as a number, or as a string that is padded with zeros.
 *
 * @param type the type that it is shown as
 * @param units how many numbers make it up: 1, or a string's width
 * @param unitBytes the size of each; text has 1 for UTF-8 and 4 for UTF-32
 * @param order their byte order
 * @param time what it counts if it is a time, whose least value means that it is missing; otherwise empty
 */
public record ElementEncoding(ElementType type, int units, int unitBytes, ByteOrder order, String time) {
    public static ElementEncoding number(ElementType type, ByteOrder order) {
        return new ElementEncoding(type, 1, type.bytes(), order, "");
    }

    public static ElementEncoding string(ElementType type, int units, int unitBytes, ByteOrder order) {
        return new ElementEncoding(type, units, unitBytes, order, "");
    }

    public static ElementEncoding time(String unit, ByteOrder order) {
        return new ElementEncoding(ElementType.INT64, 1, Long.BYTES, order, unit);
    }

    long bytes() {
        return (long) units * unitBytes;
    }

    /** Tells whether the stored bytes are those that a column shows. */
    boolean isPlain() {
        return type.isNumeric() && (unitBytes == 1 || order.equals(ByteOrder.LITTLE_ENDIAN));
    }
}
