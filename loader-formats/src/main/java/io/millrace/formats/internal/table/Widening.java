package io.millrace.formats.internal.table;

import io.millrace.schema.ElementType;
import io.millrace.source.Conversion;
import java.util.Objects;
import org.agrona.concurrent.UnsafeBuffer;

/** Turns little-endian numbers into the 64 bits of cells: doubles for floats, and longs for integers. */
final class Widening {
    private Widening() {}

    static void run(ElementType type, byte[] source, int offset, int count, byte[] target, int at) {
        Objects.checkFromIndexSize(offset, (long) count * type.bytes(), source.length);
        if (type.bytes() == Long.BYTES) {
            System.arraycopy(source, offset, target, at, count * Long.BYTES);
        } else {
            new Conversion(type, type.isFloat() ? ElementType.FLOAT64 : ElementType.INT64)
                    .run(new UnsafeBuffer(source), offset, count, new UnsafeBuffer(target), at);
        }
    }
}
