package io.millrace.source;

import io.millrace.schema.Column;
import io.millrace.schema.Limits;

/**
 * How a column's value lies in bytes, given its <em>sizes</em>. Everything is little-endian and row-major, and may be
 * unaligned.
 *
 * <pre>
 * kind          sizes                          bytes
 * dense         each variable axis             the elements
 * text, bytes   each variable axis, then B     B bytes of strings, then the int32 end of each string but the last
 * sparse        samples N, entries Z           Z values, Z int32 indices, N int32 counts of entries
 * image file    height, width, orientation, B  the B bytes of the file; see {@link #stored}
 * </pre>
 */
public final class ValueLayout {
    /** How many sizes an image file has. */
    public static final int IMAGE_SIZES = 4;

    /** Which of them is its {@linkplain ImageCodec.Header#orientation orientation}. */
    public static final int IMAGE_ORIENTATION = 2;

    private static final long TOO_MANY = Limits.RECORD_BYTES + 1L;

    private final boolean file;
    private final boolean sparse;
    private final boolean strings;
    private final int variableAxes;
    private final int fixedElements;
    private final int elementBytes;

    /** Describes the values as they are read: for an encoded column, its pixels. */
    public ValueLayout(Column column) {
        this(column, false);
    }

    private ValueLayout(Column column, boolean file) {
        this.file = file;
        sparse = column.isSparse();
        strings = !column.type().isNumeric();
        variableAxes = column.variableAxes();
        fixedElements = column.fixedElements();
        elementBytes = column.type().bytes();
    }

    /** Describes the values as a source locates them: for an encoded column, its image files. */
    public static ValueLayout stored(Column column) {
        return new ValueLayout(column, column.isEncoded());
    }

    /** Returns how many sizes describe a value: none for a fixed column. */
    public int sizeCount() {
        return file ? IMAGE_SIZES : sparse || strings ? variableAxes + 1 : variableAxes;
    }

    /** Returns the elements (for a sparse value, the entries) of the value whose sizes start at {@code at}. */
    public long elements(int[] sizes, int at) {
        if (sparse || file) {
            return Integer.toUnsignedLong(sizes[at + sizeCount() - 1]);
        }
        if (variableAxes == 1) {
            return sizes[at] < 0 ? TOO_MANY : Math.min((long) fixedElements * sizes[at], TOO_MANY);
        }
        long product = fixedElements;
        for (int i = 0; i < variableAxes; i++) {
            if (sizes[at + i] < 0) {
                return TOO_MANY;
            }
            product = Math.min(product * sizes[at + i], TOO_MANY);
        }
        return product;
    }

    /** Returns the value's bytes: more than {@link Limits#RECORD_BYTES} if the sizes are negative or too large. */
    public long byteLength(int[] sizes, int at) {
        long elements = elements(sizes, at);
        if (sparse) {
            return elements * (elementBytes + Integer.BYTES) + Integer.toUnsignedLong(sizes[at]) * Integer.BYTES;
        }
        if (strings) {
            return Integer.toUnsignedLong(sizes[at + variableAxes]) + Math.max(elements - 1, 0) * Integer.BYTES;
        }
        return elements * elementBytes;
    }
}
