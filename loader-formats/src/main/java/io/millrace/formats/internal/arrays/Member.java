package io.millrace.formats.internal.arrays;

import io.millrace.schema.Column;
import java.util.Arrays;
import java.util.stream.IntStream;

/** One column of a {@link RecordLayout}: where in a record each of its elements lies. Immutable. */
final class Member {
    private final Column column;
    private final ElementEncoding encoding;
    private final int offset;
    private final int[] shape;
    private final int[] strides;
    private final int elements;
    private final int elementBytes;
    private final boolean contiguous;

    Member(String name, ElementEncoding encoding) {
        this(name, encoding, 0, new int[0], new int[0]);
    }

    private Member(String name, ElementEncoding encoding, int offset, int[] shape, int[] strides) {
        this.encoding = encoding;
        this.offset = offset;
        this.shape = shape;
        this.strides = strides;
        Column plain = Column.of(name, encoding.type(), shape);
        column = encoding.time().isEmpty() ? plain : plain.withUnit(encoding.time());
        elements = column.fixedElements();
        elementBytes = (int) encoding.bytes();
        contiguous = elements == 0 || stridedOffset(elements - 1) == (elements - 1) * elementBytes;
    }

    Member movedBy(int bytes) {
        return new Member(column.name(), encoding, offset + bytes, shape, strides);
    }

    /** Returns this member with a new first axis, whose steps are {@code strideBytes} apart. */
    Member repeated(int count, int strideBytes) {
        return new Member(column.name(), encoding, offset, prepended(count, shape), prepended(strideBytes, strides));
    }

    Column column() {
        return column;
    }

    ElementEncoding encoding() {
        return encoding;
    }

    int elements() {
        return elements;
    }

    /** Returns where the first element starts in a record. */
    int offset() {
        return elements == 0 ? 0 : offset;
    }

    /** Returns the bytes from the start of the first element to the end of the last. */
    int extentBytes() {
        return elements == 0 ? 0 : offsetOf(elements - 1) + elementBytes;
    }

    /** Returns where an element starts, counted from the first. */
    int offsetOf(int element) {
        return contiguous ? element * elementBytes : stridedOffset(element);
    }

    /** Tells whether a value can be shown as it is stored. */
    boolean isInPlace() {
        return contiguous && encoding.isPlain();
    }

    private int stridedOffset(int element) {
        int at = 0;
        int rest = element;
        for (int axis = shape.length - 1; axis >= 0; axis--) {
            at += rest % shape[axis] * strides[axis];
            rest /= shape[axis];
        }
        return at;
    }

    private static int[] prepended(int first, int[] rest) {
        return IntStream.concat(IntStream.of(first), Arrays.stream(rest)).toArray();
    }
}
