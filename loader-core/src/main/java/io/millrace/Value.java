package io.millrace;

import io.millrace.internal.kernel.Converter;
import io.millrace.internal.kernel.Elements;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.source.Composites;
import io.millrace.source.Spans;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * A read-only view of one column of one record, straight into the file's mapping. It is borrowed: valid until its
 * {@link Cursor} moves or its batch expires, and for that cursor's thread. Using it later is an
 * {@link IllegalStateException} until the cursor hands the same object out again; buffers taken from it are not checked.
 *
 * <p>Elements are numbered in row-major order. Those of a sparse value are its stored values, sample after sample.
 * Float to integer truncates toward zero; a number that the Java type cannot hold is an {@link ArithmeticException}.
 */
public final class Value {
    // It holds the mapping. Reads go by a bare address, so each is followed by a fence that keeps this reachable.
    private final Spans spans;
    private final Column column;
    private final ElementType type;
    private final UnsafeBuffer raw = new UnsafeBuffer(new byte[0]);
    private final Moves moves;
    private final Copier copier;
    private final boolean marksMissing;
    private long shownAt = -1;
    private long record;
    private int entry;
    private int count;

    Value(Spans spans, Moves moves, Copier copier, boolean marksMissing) {
        this.marksMissing = marksMissing;
        this.spans = spans;
        this.moves = moves;
        this.copier = copier;
        column = spans.column();
        type = column.type();
    }

    Value wrap(int newEntry, long newRecord) {
        entry = newEntry;
        record = newRecord;
        count = spans.elements(newEntry);
        shownAt = moves.count;
        return this;
    }

    /** Tells whether the column's NaNs stand for missing values. */
    boolean marksMissing() {
        return marksMissing;
    }

    boolean isCurrent() {
        return shownAt == moves.count;
    }

    public Column column() {
        return column;
    }

    /** Returns the number of elements. */
    public int count() {
        checkCurrent();
        return count;
    }

    /** Returns the size of an axis in this record. */
    public int size(int axis) {
        return spans.axis(entry(), axis);
    }

    /** Returns this record's shape, as a new array. */
    public int[] shape() {
        int[] shape = new int[column.rank()];
        Arrays.setAll(shape, this::size);
        return shape;
    }

    public double getDouble(int index) {
        try {
            return Elements.getDouble(type, buffer(), offsetOf(index));
        } finally {
            Reference.reachabilityFence(spans);
        }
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
        long value = bitsAt(index);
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
        try {
            return Elements.getNumber(type, buffer(), offsetOf(index));
        } finally {
            Reference.reachabilityFence(spans);
        }
    }

    /** Returns a copy of an element of a text column. */
    public String getText(int index) {
        return new String(getBytes(index), StandardCharsets.UTF_8);
    }

    /** Returns a copy of an element of a text or bytes column. */
    public byte[] getBytes(int index) {
        require(!type.isNumeric(), "text or bytes");
        return copier.copyBytes(spans, entry(), Objects.checkIndex(index, count));
    }

    /** Returns how many elements one sample of a sparse value has. There are {@code size(0)} samples. */
    public int sampleCount(int sample) {
        require(column.isSparse(), "sparse");
        int at = Objects.checkIndex(sample, size(0)) * Integer.BYTES;
        return intAt(Composites.countsOffset(spans, entry) + at);
    }

    /** Returns the place, within its sample, of an element of a sparse value. */
    public int sparseIndex(int index) {
        require(column.isSparse(), "sparse");
        int at = Objects.checkIndex(index, count()) * Integer.BYTES;
        return intAt(Composites.indicesOffset(spans, entry) + at);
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
        DirectBuffer buffer = buffer();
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
        raw.wrap(buffer(), spans.offset(entry), spans.byteLength(entry));
        return raw;
    }

    Spans spans() {
        return spans;
    }

    int entry() {
        checkCurrent();
        return entry;
    }

    private DirectBuffer buffer() {
        return spans.buffer(entry());
    }

    private long bitsAt(int index) {
        try {
            return Elements.getLong(type, buffer(), offsetOf(index));
        } finally {
            Reference.reachabilityFence(spans);
        }
    }

    private int intAt(int offset) {
        try {
            return buffer().getInt(offset);
        } finally {
            Reference.reachabilityFence(spans);
        }
    }

    private void checkCurrent() {
        if (!isCurrent()) {
            throw new IllegalStateException("this value of column \"" + column.name() + "\" was of record " + record
                    + ", but its cursor has moved or its batch has expired; copy a value to keep it");
        }
    }

    private int offsetOf(int index) {
        require(type.isNumeric(), "numeric");
        return spans.offset(entry) + Objects.checkIndex(index, count) * type.bytes();
    }

    private void copy(ElementType to, Object array, int offset, int length) {
        require(type.isNumeric(), "numeric");
        Objects.checkFromIndexSize(offset, count(), length);
        int misfit = copier.copyNumbers(spans, entry, count, to, array, offset);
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
