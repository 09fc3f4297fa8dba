package io.millrace;

import io.millrace.internal.mill.Given;
import io.millrace.schema.ElementType;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.BitSet;
import java.util.List;

/**
 * One column of a {@link RecordBlock}: the elements of all its records, one record after another, each row-major. They
 * are converted and refused as by a {@link ColumnWriter}. Arrays and buffers are borrowed, not copied.
 */
public final class ColumnValues {
    private final Given given;

    private ColumnValues(Given given) {
        this.given = given;
    }

    /** Takes numbers, which a uint8 column reads as unsigned. */
    public static ColumnValues of(byte[] numbers) {
        return of(new Given.Numbers(null, ByteBuffer.wrap(numbers)));
    }

    public static ColumnValues of(short[] numbers) {
        return of(ElementType.INT16, ShortBuffer.wrap(numbers));
    }

    public static ColumnValues of(int[] numbers) {
        return of(ElementType.INT32, IntBuffer.wrap(numbers));
    }

    public static ColumnValues of(long[] numbers) {
        return of(ElementType.INT64, LongBuffer.wrap(numbers));
    }

    public static ColumnValues of(float[] numbers) {
        return of(ElementType.FLOAT32, FloatBuffer.wrap(numbers));
    }

    public static ColumnValues of(double[] numbers) {
        return of(ElementType.FLOAT64, DoubleBuffer.wrap(numbers));
    }

    /**
     * Takes what remains in a buffer, whose position stays as it is; wrap an array to give a part of it. A
     * {@code ByteBuffer} holds little-endian numbers of any type. Another buffer holds the bits of a type as wide as its
     * own, such as uint16 or float16 in a {@code ShortBuffer}; that of floats or doubles holds only those.
     */
    public static ColumnValues of(ElementType type, Buffer numbers) {
        if (!type.isNumeric() || !holds(numbers, type)) {
            throw new IllegalArgumentException(numbers.getClass().getSimpleName() + " with " + numbers.remaining()
                    + " remaining does not hold whole " + type + " numbers");
        }
        return of(new Given.Numbers(type, numbers.slice()));
    }

    /** Takes the elements of a text column. */
    public static ColumnValues of(List<String> texts) {
        return of(new Given.Texts(texts));
    }

    /** Takes the elements of a bytes column, or those of a text column as UTF-8: all joined, and each one's length. */
    public static ColumnValues ofStrings(ByteBuffer joined, int... lengths) {
        return of(new Given.Strings(joined.slice(), lengths));
    }

    /** Takes an image file, such as a JPEG, for each record of an encoded column. Only their headers are checked. */
    public static ColumnValues ofEncoded(List<ByteBuffer> files) {
        return of(new Given.ImageFiles(files));
    }

    /**
     * Gives the size of each variable axis of each record, record after record. That is one length a record for a
     * sequence, and its number of samples for a sparse column.
     */
    public ColumnValues withSizes(int... sizes) {
        return new ColumnValues(new Given(given.content(), sizes, given.counts(), given.indices(), given.missing()));
    }

    /**
     * Makes the numbers the entries of a sparse column.
     *
     * @param counts how many entries each sample has
     * @param indices each entry's place within its sample
     */
    public ColumnValues withEntries(int[] counts, int[] indices) {
        return new ColumnValues(new Given(given.content(), given.sizes(), counts, indices, given.missing()));
    }

    /** Says which numbers are missing, whatever stands in their place. A bool column cannot have any. */
    public ColumnValues withMissing(BitSet elements) {
        return new ColumnValues(new Given(given.content(), given.sizes(), given.counts(), given.indices(), elements));
    }

    Given given() {
        return given;
    }

    private static ColumnValues of(Given.Content content) {
        return new ColumnValues(Given.of(content));
    }

    private static boolean holds(Buffer buffer, ElementType type) {
        if (buffer instanceof ByteBuffer) {
            return buffer.remaining() % type.bytes() == 0;
        }
        return (buffer instanceof ShortBuffer && type.bytes() == Short.BYTES)
                || (buffer instanceof IntBuffer && type.bytes() == Integer.BYTES)
                || (buffer instanceof LongBuffer && type.bytes() == Long.BYTES)
                || (buffer instanceof FloatBuffer && type == ElementType.FLOAT32)
                || (buffer instanceof DoubleBuffer && type == ElementType.FLOAT64);
    }
}
