package io.millrace;

import io.millrace.internal.assembly.Crops;
import io.millrace.internal.assembly.TensorData;
import io.millrace.internal.assembly.Views;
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
 * as its {@link Batch} is, and so are its buffers; the {@code to...Array} methods copy.
 *
 * <p>Each buffer method gives each thread one writable object, again on every call, with its position at 0 and its limit after the
 * last element. Its capacity may be larger; {@code slice()} it for a library that goes by the capacity.
 *
 * <p>A record's elements are found with {@link #offset(int)} and {@link #count(int)}. A sparse tensor is in CSR form
 * with a row for each sample: its shape is {@code [samples, dimension]} and its elements are the stored values.
 */
public final class Tensor {
    private final Batch batch;
    private final TensorData data;

    Tensor(Batch batch, TensorData data) {
        this.batch = batch;
        this.data = data;
    }

    public String name() {
        return data.name();
    }

    public ElementType type() {
        return data.type();
    }

    public int rank() {
        return batch.confirmed(data().rank());
    }

    public int size(int axis) {
        return batch.confirmed(data().size(axis));
    }

    /** Returns the shape, as a new array. */
    public long[] shape() {
        long[] shape = new long[rank()];
        Arrays.setAll(shape, this::size);
        return shape;
    }

    /** Returns the number of elements, padding included. */
    public int count() {
        return batch.confirmed(data.elements());
    }

    public ByteBuffer bytes() {
        return data().values()
                .views()
                .bytes()
                .clear()
                .limit(count() * type().bytes())
                .order(ByteOrder.nativeOrder());
    }

    public FloatBuffer floats() {
        return views(type() == ElementType.FLOAT32, "floats").floats().clear().limit(count());
    }

    public DoubleBuffer doubles() {
        return views(type() == ElementType.FLOAT64, "doubles").doubles().clear().limit(count());
    }

    public IntBuffer ints() {
        return views(type() == ElementType.INT32, "ints").ints().clear().limit(count());
    }

    public LongBuffer longs() {
        return views(type() == ElementType.INT64, "longs").longs().clear().limit(count());
    }

    /** Returns int16 elements, or the bits of float16 or bfloat16 ones. */
    public ShortBuffer shorts() {
        boolean fits = type().bytes() == Short.BYTES && type() != ElementType.UINT16;
        return views(fits, "shorts").shorts().clear().limit(count());
    }

    public float[] toFloatArray() {
        float[] array = new float[count()];
        floats().get(0, array);
        return batch.confirmed(array);
    }

    public double[] toDoubleArray() {
        double[] array = new double[count()];
        doubles().get(0, array);
        return batch.confirmed(array);
    }

    public int[] toIntArray() {
        int[] array = new int[count()];
        ints().get(0, array);
        return batch.confirmed(array);
    }

    public long[] toLongArray() {
        long[] array = new long[count()];
        longs().get(0, array);
        return batch.confirmed(array);
    }

    /** Returns an element of any type exactly: a {@code Double}, a {@code Long}, or a {@code BigInteger}. */
    public Number getNumber(int index) {
        UnsafeBuffer raw = data().values().views().raw();
        try {
            return batch.confirmed(
                    Elements.getNumber(type(), raw, Objects.checkIndex(index, count()) * type().bytes()));
        } finally {
            Reference.reachabilityFence(raw);
        }
    }

    /** Tells whether records differ in their number of elements, padding aside. */
    public boolean isVariable() {
        return data().isVariable();
    }

    /** Returns the element at which one of the batch's records starts. */
    public int offset(int record) {
        return offset(record, 0);
    }

    /** Returns how many elements a record has, padding left out. */
    public int count(int record) {
        int count = 0;
        for (int column = 0; column < data().parts(); column++) {
            count += count(record, column);
        }
        return count;
    }

    /** Returns the element at which one of the field's columns starts for a record. */
    public int offset(int record, int column) {
        return batch.confirmed(data().start(record, column));
    }

    /** Returns how many elements one of the field's columns gives a record, padding left out. */
    public int count(int record, int column) {
        return batch.confirmed(data().count(record, column));
    }

    /** Returns the shape of those elements, as a new array. */
    public int[] shape(int record, int column) {
        return batch.confirmed(data().shape(record, column));
    }

    /** Returns what part of a record's stored image the tensor shows, for a field with steps on images. */
    public Crop crop(int record) {
        return crop(record, 0);
    }

    /** Like {@link #crop(int)}, for one of a joined field's columns. */
    public Crop crop(int record, int column) {
        Objects.checkIndex(record, batch.size());
        if (!data().hasCrops(column)) {
            throw new IllegalStateException("tensor \"" + name() + "\" has no steps on images, so it has no crops");
        }
        Crops crops = data.crops();
        return batch.confirmed(new Crop(
                crops.get(record, column, Crops.LEFT),
                crops.get(record, column, Crops.TOP),
                crops.get(record, column, Crops.WIDTH),
                crops.get(record, column, Crops.HEIGHT),
                crops.get(record, column, Crops.FLIPPED) != 0));
    }

    /** Returns the sample of a record at which the field's {@linkplain Field#randomExcerpt excerpt} starts; else 0. */
    public int excerptStart(int record) {
        return batch.confirmed(data().excerptStart(record));
    }

    public boolean isSparse() {
        return data().isSparse();
    }

    /** Returns, for a sparse tensor, each element's place within its sample. */
    public IntBuffer indices() {
        checkSparse();
        return data.indices().views().ints().clear().limit(count());
    }

    /** Returns, for a sparse tensor, the element at which each sample starts, and then the number of elements. */
    public IntBuffer sampleOffsets() {
        checkSparse();
        return data.sampleOffsets().views().ints().clear().limit(size(0) + 1);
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
        return data;
    }

    private Views views(boolean fits, String wanted) {
        if (!fits) {
            throw new IllegalStateException("tensor \"" + name() + "\" is " + type() + ", so it cannot be read as "
                    + wanted + "; convert its field with as(type), or use bytes()");
        }
        return data().values().views();
    }

    private void checkSparse() {
        if (!isSparse()) {
            throw new IllegalStateException("tensor \"" + name() + "\" is not sparse");
        }
    }
}
