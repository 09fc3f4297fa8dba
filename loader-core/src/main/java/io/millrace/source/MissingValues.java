package io.millrace.source;

import io.millrace.internal.kernel.Elements;
import io.millrace.schema.ElementType;
import org.agrona.DirectBuffer;
import org.agrona.MutableDirectBuffer;

/** The little-endian bytes of a missing number: NaN, or an integer type's {@linkplain ElementType#reserved reserved value}. */
public final class MissingValues {
    private MissingValues() {}

    /** Tells whether a number is missing, in a column that {@linkplain Source#marksMissing marks} such values. */
    public static boolean isAt(ElementType type, DirectBuffer buffer, int offset) {
        return Elements.isMissing(type, buffer, offset);
    }

    public static void put(ElementType type, MutableDirectBuffer buffer, int offset) {
        Elements.putMissing(type, buffer, offset);
    }
}
