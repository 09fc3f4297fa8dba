package io.millrace;

import io.millrace.internal.assembly.Memory;
import io.millrace.internal.assembly.TensorData;
import io.millrace.internal.kernel.Elements;
import io.millrace.schema.ElementType;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.Arrays;
import java.util.Objects;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * One field of a batch: row-major elements in a 64-byte-aligned, native-order direct buffer. It is borrowed for as long
 * as its {@link Batch} is, and so are its buffers; the {@code to...Array} methods copy. For one thread at a time.
 *
 * <p>Each buffer method returns the same writable object on every call, with its position at 0 and its limit after the
 * last element. Its capacity may be larger; {@code slice()} it for a library that goes by the capacity.
 *
 * <p>A record's elements are found with {@link #offset(int)} and {@link #count(int)}. A sparse tensor is in CSR form
 * with a row for each sample: its shape is {@code [samples, dimension]} and its elements are the stored values.
 */
public final class Tensor {
    private final Batch batch;
    private final Buffers buffers;

    /** The pooled memory behind one tensor after another. */
    static final class Buffers {
        private final TensorData data;
        private final Views values;
        private final Views indices;
        private final Views sampleOffsets;

        Buffers(TensorData data) {
            this.data = data;
            values = new Views(data.values());
            indices = new Views(data.indices());
            sampleOffsets = new Views(data.sampleOffsets());
        }
    }

    /** The caller's views of some memory, renewed when it grows. */
    private static final class Views {
        final Memory memory;
        final UnsafeBuffer raw = new UnsafeBuffer(new byte[0]);
        ByteBuffer bytes = ByteBuffer.allocate(0);
        ShortBuffer shorts = bytes.asShortBuffer();
        IntBuffer ints = bytes.asIntBuffer();
        LongBuffer longs = bytes.asLongBuffer();
        FloatBuffer floats = bytes.asFloatBuffer();
        DoubleBuffer doubles = bytes.asDoubleBuffer();

        Views(Memory memory) {
            this.memory = memory;
        }

        Views current() {
            if (!bytes.isDirect() || bytes.capacity() != memory.buffer().capacity()) {
                bytes = memory.buffer().duplicate().clear().order(ByteOrder.nativeOrder());
                raw.wrap(bytes);
                shorts = bytes.asShortBuffer();
                ints = bytes.asIntBuffer();
                longs = bytes.asLongBuffer();
                floats = bytes.asFloatBuffer();
                doubles = bytes.asDoubleBuffer();
            }
            return this;
        }
    }

    Tensor(Batch batch, Buffers buffers) {
        this.batch = batch;
        this.buffers = buffers;
    }

    public String name() {
        return buffers.data.name();
    }

    public ElementType type() {
        return buffers.data.type();
    }

    public int rank() {
        return data().rank();
    }

    public int size(int axis) {
        return data().size(axis);
    }

    /** Returns the shape, as a new array. */
    public long[] shape() {
        long[] shape = new long[rank()];
        Arrays.setAll(shape, this::size);
        return shape;
    }

    /** Returns the number of elements, padding included. */
    public int count() {
        return data().elements();
    }

    public ByteBuffer bytes() {
        return current(buffers.values)
                .bytes
                .clear()
                .limit(count() * type().bytes())
                .order(ByteOrder.nativeOrder());
    }

    public FloatBuffer floats() {
        return views(type() == ElementType.FLOAT32, "floats").floats.clear().limit(count());
    }

    public DoubleBuffer doubles() {
        return views(type() == ElementType.FLOAT64, "doubles").doubles.clear().limit(count());
    }

    public IntBuffer ints() {
        return views(type() == ElementType.INT32, "ints").ints.clear().limit(count());
    }

    public LongBuffer longs() {
        return views(type() == ElementType.INT64, "longs").longs.clear().limit(count());
    }

    /** Returns int16 elements, or the bits of float16 or bfloat16 ones. */
    public ShortBuffer shorts() {
        boolean fits = type().bytes() == Short.BYTES && type() != ElementType.UINT16;
        return views(fits, "shorts").shorts.clear().limit(count());
    }

    public float[] toFloatArray() {
        float[] array = new float[count()];
        floats().get(0, array);
        return array;
    }

    public double[] toDoubleArray() {
        double[] array = new double[count()];
        doubles().get(0, array);
        return array;
    }

    public int[] toIntArray() {
        int[] array = new int[count()];
        ints().get(0, array);
        return array;
    }

    public long[] toLongArray() {
        long[] array = new long[count()];
        longs().get(0, array);
        return array;
    }

    /** Returns an element of any type exactly: a {@code Double}, a {@code Long}, or a {@code BigInteger}. */
    public Number getNumber(int index) {
        try {
            return Elements.getNumber(
                    type(), current(buffers.values).raw, Objects.checkIndex(index, count()) * type().bytes());
        } finally {
            Reference.reachabilityFence(buffers);
        }
    }

    /** Tells whether records differ in their number of elements, padding aside. */
    public boolean isVariable() {
        return data().isVariable();
    }

    /** Returns the element at which one of the batch's records starts. */
    public int offset(int record) {
        return data().start(record, 0);
    }

    /** Returns how many elements a record has, padding left out. */
    public int count(int record) {
        int count = 0;
        for (int column = 0; column < data().parts(); column++) {
            count += data().count(record, column);
        }
        return count;
    }

    /** Returns the element at which one of the field's columns starts for a record. */
    public int offset(int record, int column) {
        return data().start(record, column);
    }

    /** Returns how many elements one of the field's columns gives a record, padding left out. */
    public int count(int record, int column) {
        return data().count(record, column);
    }

    /** Returns the shape of those elements, as a new array. */
    public int[] shape(int record, int column) {
        return data().shape(record, column);
    }

    public boolean isSparse() {
        return data().isSparse();
    }

    /** Returns, for a sparse tensor, each element's place within its sample. */
    public IntBuffer indices() {
        checkSparse();
        return current(buffers.indices).ints.clear().limit(count());
    }

    /** Returns, for a sparse tensor, the element at which each sample starts, and then the number of elements. */
    public IntBuffer sampleOffsets() {
        checkSparse();
        return current(buffers.sampleOffsets).ints.clear().limit(size(0) + 1);
    }

    @Override
    public String toString() {
        if (!batch.isValid()) {
            return name() + " of a batch that is no longer valid";
        }
        return name() + " " + (isSparse() ? "sparse " : "") + type() + Arrays.toString(shape());
    }

    private TensorData data() {
        batch.checkValid();
        return buffers.data;
    }

    private Views current(Views views) {
        batch.checkValid();
        return views.current();
    }

    private Views views(boolean fits, String wanted) {
        if (!fits) {
            throw new IllegalStateException("tensor \"" + name() + "\" is " + type() + ", so it cannot be read as "
                    + wanted + "; give its field that type, or use bytes()");
        }
        return current(buffers.values);
    }

    private void checkSparse() {
        if (!isSparse()) {
            throw new IllegalStateException("tensor \"" + name() + "\" is not sparse");
        }
    }
}
