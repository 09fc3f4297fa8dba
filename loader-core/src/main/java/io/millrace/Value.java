package io.millrace;

import io.millrace.internal.kernel.Arithmetic;
import io.millrace.internal.kernel.Converter;
import io.millrace.internal.kernel.Destination;
import io.millrace.internal.kernel.Elements;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.source.Composites;
import io.millrace.source.Spans;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A read-only view of one column of one record, straight into the file's mapping. It is borrowed: valid until its
 * {@link Cursor} moves, and for that cursor's thread.
 *
 * <p>Elements are numbered in row-major order. Those of a sparse value are its stored values, sample after sample.
 * Float to integer truncates toward zero; a number that the Java type cannot hold is an {@link ArithmeticException}.
 */
public final class Value {
    private final Spans spans;
    private final Column column;
    private final ElementType type;
    private final UnsafeBuffer raw = new UnsafeBuffer(new byte[0]);
    private @Nullable Copier copier;
    private long record;
    private int entry;
    private int count;

    /** What copying to an array needs; made on first use. */
    private record Copier(Converter converter, Arithmetic none, Destination destination) {}

    Value(Spans spans) {
        this.spans = spans;
        column = spans.column();
        type = column.type();
    }

    void wrap(int newEntry, long newRecord) {
        entry = newEntry;
        record = newRecord;
        count = spans.elements(newEntry);
    }

    public Column column() {
        return column;
    }

    /** Returns the number of elements. */
    public int count() {
        return count;
    }

    /** Returns the size of an axis in this record. */
    public int size(int axis) {
        return spans.axis(entry, axis);
    }

    /** Returns this record's shape, as a new array. */
    public int[] shape() {
        int[] shape = new int[column.rank()];
        Arrays.setAll(shape, this::size);
        return shape;
    }

    public double getDouble(int index) {
        return Elements.getDouble(type, spans.buffer(entry), offsetOf(index));
    }

    public float getFloat(int index) {
        double value = getDouble(index);
        if (Float.isInfinite((float) value) && Double.isFinite(value)) {
            throw misfit(index, ElementType.FLOAT32);
        }
        return (float) value;
    }

    public long getLong(int index) {
        if (type.isFloat()) {
            double value = getDouble(index);
            if (!Elements.truncatesInto(ElementType.INT64, value)) {
                throw misfit(index, ElementType.INT64);
            }
            return (long) value;
        }
        long value = Elements.getLong(type, spans.buffer(entry), offsetOf(index));
        if (value < 0 && type == ElementType.UINT64) {
            throw misfit(index, ElementType.INT64);
        }
        return value;
    }

    public int getInt(int index) {
        long value = getLong(index);
        if (value != (int) value) {
            throw misfit(index, ElementType.INT32);
        }
        return (int) value;
    }

    /** Returns an element exactly: a {@code Double}, a {@code Long}, or a {@code BigInteger} past a long's range. */
    public Number getNumber(int index) {
        return Elements.getNumber(type, spans.buffer(entry), offsetOf(index));
    }

    /** Returns a copy of an element of a text column. */
    public String getText(int index) {
        return new String(getBytes(index), StandardCharsets.UTF_8);
    }

    /** Returns a copy of an element of a text or bytes column. */
    public byte[] getBytes(int index) {
        require(!type.isNumeric(), "text or bytes");
        int start = Composites.stringEnd(spans, entry, Objects.checkIndex(index, count) - 1);
        byte[] bytes = new byte[Composites.stringEnd(spans, entry, index) - start];
        spans.buffer(entry).getBytes(spans.offset(entry) + start, bytes);
        return bytes;
    }

    /** Returns how many elements one sample of a sparse value has. There are {@code size(0)} samples. */
    public int sampleCount(int sample) {
        require(column.isSparse(), "sparse");
        int at = Objects.checkIndex(sample, size(0)) * Integer.BYTES;
        return spans.buffer(entry).getInt(Composites.countsOffset(spans, entry) + at);
    }

    /** Returns the place, within its sample, of an element of a sparse value. */
    public int sparseIndex(int index) {
        require(column.isSparse(), "sparse");
        int at = Objects.checkIndex(index, count) * Integer.BYTES;
        return spans.buffer(entry).getInt(Composites.indicesOffset(spans, entry) + at);
    }

    /** Copies the elements into an array, from {@code offset} on. */
    public void copyTo(float[] target, int offset) {
        copy(ElementType.FLOAT32, target, offset, target.length);
    }

    /** Copies the elements into an array, from {@code offset} on. */
    public void copyTo(double[] target, int offset) {
        copy(ElementType.FLOAT64, target, offset, target.length);
    }

    /** Copies the elements into an array, from {@code offset} on. */
    public void copyTo(int[] target, int offset) {
        copy(ElementType.INT32, target, offset, target.length);
    }

    /** Copies the elements into an array, from {@code offset} on. */
    public void copyTo(long[] target, int offset) {
        copy(ElementType.INT64, target, offset, target.length);
    }

    /** Returns the {@linkplain io.millrace.source.ValueLayout stored bytes}, as a new read-only, little-endian view. */
    public ByteBuffer asByteBuffer() {
        DirectBuffer buffer = spans.buffer(entry);
        ByteBuffer whole = buffer.byteBuffer() == null ? ByteBuffer.wrap(buffer.byteArray()) : buffer.byteBuffer();
        return whole.asReadOnlyBuffer()
                .clear()
                .slice(buffer.wrapAdjustment() + spans.offset(entry), spans.byteLength(entry))
                .order(ByteOrder.LITTLE_ENDIAN);
    }

    /**
     * Returns the stored bytes for Agrona users, without allocating. Agrona does not enforce read-only access: writing
     * through a cast, a wrapper or the address kills the JVM.
     */
    public DirectBuffer asDirectBuffer() {
        raw.wrap(spans.buffer(entry), spans.offset(entry), spans.byteLength(entry));
        return raw;
    }

    Spans spans() {
        return spans;
    }

    int entry() {
        return entry;
    }

    private int offsetOf(int index) {
        require(type.isNumeric(), "numeric");
        return spans.offset(entry) + Objects.checkIndex(index, count) * type.bytes();
    }

    private void copy(ElementType to, Object array, int offset, int length) {
        require(type.isNumeric(), "numeric");
        Objects.checkFromIndexSize(offset, count, length);
        if (copier == null || copier.converter().to() != to) {
            Arithmetic none = Arithmetic.none();
            copier = new Copier(new Converter(type, to, none), none, new Destination());
        }
        Destination destination = copier.destination().wrapArray(array);
        int misfit = copier.converter()
                .copy(spans.buffer(entry), spans.offset(entry), count, copier.none(), destination, offset);
        if (misfit != Converter.ALL_FIT) {
            throw misfit(misfit, to);
        }
    }

    private void require(boolean condition, String kind) {
        if (!condition) {
            throw new IllegalStateException(
                    "column \"" + column.name() + "\" is " + column.signature() + ", not " + kind);
        }
    }

    private ArithmeticException misfit(int index, ElementType to) {
        return new ArithmeticException("column \"" + column.name() + "\" of record " + record + " holds "
                + getNumber(index) + ", which does not fit " + to);
    }
}
