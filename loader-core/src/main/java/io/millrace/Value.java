package io.millrace;

import io.millrace.internal.cursor.Copier;
import io.millrace.internal.cursor.Located;
import io.millrace.internal.io.Faults;
import io.millrace.internal.io.Piece;
import io.millrace.internal.kernel.Converter;
import io.millrace.internal.kernel.Elements;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import io.millrace.source.Spans;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * A read-only view of one column of one record, straight into the file's mapping. It is borrowed: valid until its
 * {@link Cursor} moves or its batch expires. Using it later is an {@link IllegalStateException}; buffers taken from it
 * are not checked.
 *
 * <p>Elements are numbered in row-major order. Those of a sparse value are its stored values, sample after sample.
 * Float to integer truncates toward zero; a number that the Java type cannot hold is an {@link ArithmeticException}.
 */
public final class Value {
    // Every further reference would add so much compiled code that making a value could no longer be inlined.
    private final Cursor.Walk walk;
    private final Located.Entry entry;
    private final long moves;
    private final long record;

    Value(Cursor.Walk walk, long moves, Located.Entry entry) {
        this.walk = walk;
        this.entry = entry;
        this.moves = moves;
        record = entry.id;
    }

    public Column column() {
        return entry.column().spans().column();
    }

    /** Returns the number of elements. */
    public int count() {
        int count = entry.elements;
        confirm();
        return count;
    }

    /** Returns the size of an axis in this record. */
    public int size(int axis) {
        int size = spans().axis(entry.number, axis);
        confirm();
        return size;
    }

    /** Returns this record's shape, as a new array. */
    public int[] shape() {
        confirm();
        int[] shape = new int[column().rank()];
        for (int axis = 0; axis < shape.length; axis++) {
            shape[axis] = size(axis);
        }
        return shape;
    }

    public double getDouble(int index) {
        DirectBuffer buffer = entry.buffer;
        double value = Elements.getDouble(entry.type, buffer, offsetOf(index));
        confirm(buffer);
        return entry.reserves && isMissing(index) ? Double.NaN : value;
    }

    public float getFloat(int index) {
        DirectBuffer buffer = entry.buffer;
        float value = Elements.getFloat(entry.type, buffer, offsetOf(index));
        confirm(buffer);
        if (Float.isInfinite(value) && Double.isFinite(getDouble(index))) {
            throw misfit(index, ElementType.FLOAT32);
        }
        return entry.reserves && isMissing(index) ? Float.NaN : value;
    }

    public long getLong(int index) {
        if (entry.type.isFloat()) {
            double value = getDouble(index);
            if (!Elements.truncatesInto(ElementType.INT64, value)) {
                throw misfit(index, ElementType.INT64);
            }
            return (long) value;
        }
        DirectBuffer buffer = entry.buffer;
        long value = Elements.getLong(entry.type, buffer, offsetOf(index));
        confirm(buffer);
        if ((value < 0 && entry.type == ElementType.UINT64) || (entry.reserves && isMissing(index))) {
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
        DirectBuffer buffer = entry.buffer;
        Number value = Elements.getNumber(entry.type, buffer, offsetOf(index));
        confirm(buffer);
        return entry.reserves && isMissing(index) ? (Number) Double.NaN : value;
    }

    /** Tells whether a number is missing. One that is reads as NaN, even in an integer column. */
    public boolean isMissing(int index) {
        DirectBuffer buffer = entry.buffer;
        int offset = offsetOf(index);
        boolean missing = marksMissing() && Elements.isMissing(entry.type, buffer, offset);
        confirm(buffer);
        return missing;
    }

    /** Returns a copy of an element of a text column. */
    public String getText(int index) {
        return new String(getBytes(index), StandardCharsets.UTF_8);
    }

    /** Returns a copy of an element of a text or bytes column. */
    public byte[] getBytes(int index) {
        require(!entry.type.isNumeric(), "text or bytes");
        DirectBuffer buffer = entry.buffer;
        int start = entry.offset;
        int length = byteLength();
        int count = count();
        byte[] bytes =
                Copier.own().copyString(column(), buffer, start, length, count, Objects.checkIndex(index, count));
        confirm(buffer);
        if (bytes == null) {
            // The ends were checked when the value was located.
            throw Faults.unchecked(new DataException(
                    "the file of column \"" + column().name() + "\" was written over while being read"));
        }
        return bytes;
    }

    /** Returns how many elements one sample of a sparse value has. There are {@code size(0)} samples. */
    public int sampleCount(int sample) {
        require(column().isSparse(), "sparse");
        return intAfterElements(count() + Objects.checkIndex(sample, size(0)));
    }

    /** Returns the place, within its sample, of an element of a sparse value. */
    public int sparseIndex(int index) {
        require(column().isSparse(), "sparse");
        return intAfterElements(Objects.checkIndex(index, count()));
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
        DirectBuffer buffer = pinned();
        int start = entry.offset;
        return buffer.byteBuffer()
                .asReadOnlyBuffer()
                .clear()
                .slice(buffer.wrapAdjustment() + start, byteLength())
                .order(ByteOrder.LITTLE_ENDIAN);
    }

    /**
     * Returns the stored bytes for Agrona users, without allocating. Agrona does not enforce read-only access: writing
     * through a cast, a wrapper or the address kills the JVM.
     */
    public DirectBuffer asDirectBuffer() {
        UnsafeBuffer raw = walk.rawBuffer(entry.column().index());
        raw.wrap(pinned(), entry.offset, byteLength());
        return raw;
    }

    /** Tells whether the column's NaNs stand for missing values. */
    boolean marksMissing() {
        return entry.column().marksMissing();
    }

    Spans spans() {
        confirm();
        return entry.column().spans();
    }

    int entry() {
        return entry.number;
    }

    void confirm() {
        if (!walk.isAt(moves)) {
            throw expired("its cursor has moved or its batch has expired");
        }
    }

    /** Follows each read, since another thread may end the value meanwhile. It also keeps the mapping alive so long. */
    @SuppressWarnings("ReachabilityFenceUsage") // A value that throws has no use for its mapping.
    private void confirm(DirectBuffer read) {
        confirm();
        if (read instanceof Piece piece && piece.isDiscarded()) {
            throw expired("its dataset is closed");
        }
        Reference.reachabilityFence(read);
    }

    private IllegalStateException expired(String cause) {
        return new IllegalStateException("this value of column \"" + column().name() + "\" was of record " + record
                + ", but " + cause + "; copy a value to keep it");
    }

    private int byteLength() {
        int length = entry.column().spans().byteLength(entry.number);
        confirm();
        return length;
    }

    private DirectBuffer pinned() {
        DirectBuffer buffer = entry.buffer;
        if (buffer instanceof Piece piece) {
            piece.pin();
        }
        confirm(buffer);
        return buffer;
    }

    private int intAfterElements(int index) {
        DirectBuffer buffer = entry.buffer;
        int value = buffer.getInt(entry.offset + count() * entry.type.bytes() + index * Integer.BYTES);
        confirm(buffer);
        return value;
    }

    private int offsetOf(int index) {
        require(entry.type.isNumeric(), "numeric");
        return entry.offset + Objects.checkIndex(index, count()) * entry.type.bytes();
    }

    private void copy(ElementType to, Object array, int offset, int length) {
        require(entry.type.isNumeric(), "numeric");
        DirectBuffer buffer = entry.buffer;
        int start = entry.offset;
        int count = count();
        Objects.checkFromIndexSize(offset, count, length);
        if (entry.reserves) {
            copyEach(array, offset, count);
            return;
        }
        int misfit = Copier.own().copyNumbers(column(), buffer, start, count, to, array, offset);
        confirm(buffer);
        if (misfit != Converter.ALL_FIT) {
            throw misfit(misfit, to);
        }
    }

    private void copyEach(Object array, int offset, int count) {
        for (int i = 0; i < count; i++) {
            if (array instanceof float[] floats) {
                floats[offset + i] = getFloat(i);
            } else if (array instanceof double[] doubles) {
                doubles[offset + i] = getDouble(i);
            } else if (array instanceof int[] ints) {
                ints[offset + i] = getInt(i);
            } else {
                ((long[]) array)[offset + i] = getLong(i);
            }
        }
    }

    private void require(boolean condition, String kind) {
        if (!condition) {
            throw new IllegalStateException(
                    "column \"" + column().name() + "\" is " + column().signature() + ", not " + kind);
        }
    }

    private ArithmeticException misfit(int index, ElementType to) {
        return new ArithmeticException("column \"" + column().name() + "\" of record " + record + " holds "
                + (isMissing(index) ? "a missing value" : getNumber(index)) + ", which does not fit " + to);
    }
}
