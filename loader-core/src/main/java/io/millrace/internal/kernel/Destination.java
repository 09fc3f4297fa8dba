package io.millrace.internal.kernel;

import io.millrace.internal.io.RawMemory;
import io.millrace.schema.ElementType;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.Objects;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/** Where converted elements go: a byte buffer, or an array of {@code int}, {@code long}, float or double. */
public final class Destination {
    private static final ByteBuffer NOTHING = ByteBuffer.allocateDirect(0);
    private static final byte[] ZEROS = new byte[16 << 10];
    private static final int FEW = 4;

    private final UnsafeBuffer bytes = new UnsafeBuffer(NOTHING);
    private @Nullable Object array;
    private @Nullable Object vectorTarget;
    private IntBuffer ints = NOTHING.asIntBuffer();
    private LongBuffer longs = NOTHING.asLongBuffer();
    private FloatBuffer floats = NOTHING.asFloatBuffer();
    private DoubleBuffer doubles = NOTHING.asDoubleBuffer();

    /** Points at the remaining bytes of a writable buffer. */
    public Destination wrap(ByteBuffer buffer) {
        if (buffer.isReadOnly()) {
            throw new IllegalArgumentException("the target buffer is read-only");
        }
        ByteBuffer own = buffer.slice().order(ByteOrder.nativeOrder());
        bytes.wrap(own);
        ints = own.asIntBuffer();
        longs = own.asLongBuffer();
        floats = own.asFloatBuffer();
        doubles = own.asDoubleBuffer();
        array = null;
        vectorTarget = own.isDirect() ? Kernels.BEST.vectorTarget(own) : null;
        return this;
    }

    /** Points at an array of the elements' own type. */
    public Destination wrapArray(Object numbers) {
        array = numbers;
        vectorTarget = null;
        return this;
    }

    public boolean isArray() {
        return array != null;
    }

    public boolean isOffHeap() {
        return vectorTarget != null;
    }

    Object vectorTarget() {
        return Objects.requireNonNull(vectorTarget);
    }

    /** Returns the address of some bytes of a destination that is off the heap, for as long as it is reachable. */
    long address(int offset, long length) {
        return bytes.addressOffset() + Objects.checkFromIndexSize(offset, length, isOffHeap() ? bytes.capacity() : 0L);
    }

    /** Returns how many elements of a type there is room for. */
    public int capacity(ElementType type) {
        return array == null ? bytes.capacity() / type.bytes() : Array.getLength(array);
    }

    /** Returns the bytes of a destination that is not an array. */
    public UnsafeBuffer bytes() {
        return bytes;
    }

    /** Stores one element, given as the bits of its type. */
    public void putBits(ElementType type, int index, long bits) {
        if (array == null) {
            Elements.putBits(type.bytes(), bytes, index * type.bytes(), bits);
        } else if (array instanceof float[] target) {
            target[index] = Float.intBitsToFloat((int) bits);
        } else if (array instanceof double[] target) {
            target[index] = Double.longBitsToDouble(bits);
        } else if (array instanceof int[] target) {
            target[index] = (int) bits;
        } else {
            ((long[]) array)[index] = bits;
        }
    }

    /** Stores the same element, given as the bits of its type, at each of some indexes. */
    public void scatter(ElementType type, long[] indexes, int count, long bits) {
        if (array == null && type.bytes() == Integer.BYTES) {
            IntBuffer target = ints;
            for (int i = 0; i < count; i++) {
                target.put((int) indexes[i], (int) bits);
            }
            return;
        }
        for (int i = 0; i < count; i++) {
            putBits(type, (int) indexes[i], bits);
        }
    }

    /** Stores the same element, given as the bits of its type, {@code count} times. */
    public void fill(ElementType type, int index, int count, long bits) {
        if (array != null || count <= FEW) {
            for (int i = 0; i < count; i++) {
                putBits(type, index + i, bits);
            }
            return;
        }
        // Bulk copies are vectorized on every JDK; setMemory is not.
        int start = index * type.bytes();
        int length = count * type.bytes();
        if (bits == 0) {
            for (int done = 0; done < length; done += Math.min(ZEROS.length, length - done)) {
                bytes.putBytes(start + done, ZEROS, 0, Math.min(ZEROS.length, length - done));
            }
            return;
        }
        fill(type, index, FEW, bits);
        for (int done = FEW * type.bytes(); done < length; done += Math.min(done, length - done)) {
            bytes.putBytes(start + done, bytes, start, Math.min(done, length - done));
        }
    }

    public void put(int index, int[] values, int from, int count) {
        if (array == null) {
            ints.put(index, values, from, count);
        } else {
            System.arraycopy(values, from, array, index, count);
        }
    }

    public void put(int index, long[] values, int from, int count) {
        if (array == null) {
            longs.put(index, values, from, count);
        } else {
            System.arraycopy(values, from, array, index, count);
        }
    }

    public void put(int index, float[] values, int from, int count) {
        if (array == null) {
            floats.put(index, values, from, count);
        } else {
            System.arraycopy(values, from, array, index, count);
        }
    }

    /** Stores rows of floats {@code stride} apart off the heap, each float at its own place from its row's start. */
    void putApart(int index, int stride, int[] places, float[] values, int rows) {
        for (int column = 0; column < places.length; column++) {
            long step = (long) stride * Float.BYTES;
            long address = address((index + places[column]) * Float.BYTES, (rows - 1) * step + Float.BYTES);
            for (int row = 0, at = column; row < rows; row++, at += places.length, address += step) {
                RawMemory.putInt(address, Float.floatToRawIntBits(values[at]));
            }
        }
    }

    public void put(int index, double[] values, int from, int count) {
        if (array == null) {
            doubles.put(index, values, from, count);
        } else {
            System.arraycopy(values, from, array, index, count);
        }
    }
}
