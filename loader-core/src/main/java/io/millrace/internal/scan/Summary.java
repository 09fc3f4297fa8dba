package io.millrace.internal.scan;

import io.millrace.internal.kernel.Arithmetic;
import io.millrace.internal.kernel.Converter;
import io.millrace.internal.kernel.Elements;
import io.millrace.internal.kernel.Strides;
import io.millrace.internal.kernel.Totals;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Statistics;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * Accumulates the {@link Statistics} of one column after another, all of one type. For one thread.
 *
 * <p>Files store the sums, and fingerprints cover them, so the order in which they are rounded must never change.
 */
public final class Summary {
    private static final int TILE = 2048;
    private static final VarHandle FLOATS =
            MethodHandles.byteArrayViewVarHandle(float[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle DOUBLES =
            MethodHandles.byteArrayViewVarHandle(double[].class, ByteOrder.LITTLE_ENDIAN);

    private final ElementType type;
    private final Arithmetic none = Arithmetic.none();
    private final Converter converter;
    private final Totals totals = Totals.create();
    private double[] breaks = {};
    private long[] histogram = {};
    private boolean marksMissing;
    private int buffered;
    private long count;
    private long nans;
    private long infinities;
    private double sum;
    private double sumOfSquares;
    // Floats are summed a tile at a time. These are of the tile so far.
    private int tileElements;
    private double tileSum;
    private double tileSquares;
    private double minFloat;
    private double maxFloat;
    // For uint64 the top bit is flipped, which makes signed comparison right.
    private long minInteger;
    private long maxInteger;

    public Summary(ElementType type) {
        this.type = type;
        ElementType wide = type == ElementType.UINT64 ? type : type.isFloat() ? ElementType.FLOAT64 : ElementType.INT64;
        converter =
                new Converter(type, type.isInteger() && type.bytes() <= Short.BYTES ? ElementType.INT32 : wide, none);
    }

    public void start(Column column, boolean hasMissing) {
        marksMissing = hasMissing;
        breaks = column.histogramBreaks().stream().mapToDouble(x -> x).toArray();
        histogram = new long[breaks.length == 0 ? 0 : breaks.length + 1];
        buffered = 0;
        endFloatTile();
        count = 0;
        nans = 0;
        infinities = 0;
        sum = 0;
        sumOfSquares = 0;
        minFloat = Double.POSITIVE_INFINITY;
        maxFloat = Double.NEGATIVE_INFINITY;
        minInteger = Long.MAX_VALUE;
        maxInteger = Long.MIN_VALUE;
    }

    public void add(DirectBuffer source, int offset, int elements) {
        for (int done = 0; done < elements; ) {
            int length = Math.min(elements - done, TILE - buffered);
            converter.load(buffered, source, offset + done * type.bytes(), length);
            done += length;
            buffered += length;
            if (buffered == TILE) {
                flush();
            }
        }
    }

    /**
     * Adds as many elements from each of some rows, {@code stride} bytes apart in a buffer that wraps a whole array. All
     * of a column's elements must then come this way.
     */
    public void addApart(UnsafeBuffer source, int offset, int stride, int elements, int rows) {
        if (elements == 1 && type.isFloat() && type.bytes() >= Float.BYTES && breaks.length == 0) {
            for (int row = 0, length; row < rows; row += length) {
                length = Math.min(rows - row, TILE - tileElements);
                addFloatsInPlace(source, offset + row * stride, stride, length);
            }
            return;
        }
        byte[] tile = converter.input().byteArray();
        int bytes = elements * type.bytes();
        for (int row = 0; elements > 0 && row < rows; ) {
            int whole = Math.min(rows - row, (TILE - 1 - buffered) / elements);
            Strides.collect(
                    source.byteArray(), offset + row * stride, stride, tile, buffered * type.bytes(), bytes, whole);
            buffered += whole * elements;
            row += whole;
            if (row < rows) {
                add(source, offset + row++ * stride, elements); // It fills the tile.
            }
        }
    }

    public Statistics finish() {
        flush();
        List<Long> bins = Arrays.stream(histogram).boxed().toList();
        long missing = marksMissing ? nans : 0;
        if (count == 0) {
            return new Statistics(0, null, null, 0, 0, nans + infinities, missing, bins);
        }
        Number min = type.isFloat() ? (Number) minFloat : Elements.box(type, minInteger ^ flip());
        Number max = type.isFloat() ? (Number) maxFloat : Elements.box(type, maxInteger ^ flip());
        return new Statistics(count, min, max, sum, sumOfSquares, nans + infinities, missing, bins);
    }

    private long flip() {
        return type == ElementType.UINT64 ? Long.MIN_VALUE : 0;
    }

    private void flush() {
        if (marksMissing && type.isInteger()) {
            dropMissing();
        }
        converter.convert(buffered, none, 0);
        if (type.isFloat()) {
            addFloats(converter.doubles(), buffered);
        } else if (type.bytes() <= Short.BYTES) {
            addSmallIntegers(converter.ints(), buffered);
        } else {
            addIntegers(converter.longs(), buffered);
        }
        buffered = 0;
    }

    /** Takes the missing integers out of the tile, and counts them as NaNs. */
    private void dropMissing() {
        UnsafeBuffer tile = converter.input();
        int kept = 0;
        for (int i = 0; i < buffered; i++) {
            long value = Elements.getLong(type, tile, i * type.bytes());
            Elements.putBits(type.bytes(), tile, kept * type.bytes(), value);
            kept += value == type.reserved() ? 0 : 1;
        }
        nans += buffered - kept;
        buffered = kept;
    }

    private void addFloats(double[] values, int length) {
        double min = minFloat;
        double max = maxFloat;
        double total = tileSum;
        double squares = tileSquares;
        for (int i = 0; i < length; i++) {
            double value = values[i];
            if (!(value >= min && value <= max)) {
                if (!addOutlier(value)) {
                    continue;
                }
                min = minFloat;
                max = maxFloat;
            }
            total += value;
            squares += value * value;
        }
        endFloatTile();
        addSums(length, total, squares);
        for (int i = 0; breaks.length > 0 && i < length; i++) {
            addToHistogram(values[i]);
        }
    }

    /** Each addition waits for the one before, so reading the floats where they lie costs nothing on top. */
    private void addFloatsInPlace(UnsafeBuffer source, int offset, int stride, int length) {
        boolean wide = type == ElementType.FLOAT64;
        byte[] rows = source.byteArray();
        double min = minFloat;
        double max = maxFloat;
        double total = tileSum;
        double squares = tileSquares;
        for (int i = 0, at = offset; i < length; i++, at += stride) {
            double value = wide ? (double) DOUBLES.get(rows, at) : (float) FLOATS.get(rows, at);
            if (!(value >= min && value <= max)) {
                if (!addOutlier(value)) {
                    continue;
                }
                min = minFloat;
                max = maxFloat;
            }
            total += value;
            squares += value * value;
        }
        count += length;
        tileElements += length;
        tileSum = total;
        tileSquares = squares;
        if (tileElements == TILE) {
            addSums(0, total, squares);
            endFloatTile();
        }
    }

    /** Takes a float that is not within the extremes so far, and tells whether it is finite. */
    private boolean addOutlier(double value) {
        if (Double.isFinite(value)) {
            minFloat = Math.min(minFloat, value);
            maxFloat = Math.max(maxFloat, value);
            return true;
        }
        nans += Double.isNaN(value) ? 1 : 0;
        infinities += Double.isNaN(value) ? 0 : 1;
        count--; // The caller counts every element.
        return false;
    }

    private void endFloatTile() {
        tileElements = 0;
        tileSum = 0;
        tileSquares = 0;
    }

    private void addSmallIntegers(int[] values, int length) {
        totals.measure(values, length);
        minInteger = Math.min(minInteger, totals.min());
        maxInteger = Math.max(maxInteger, totals.max());
        if (breaks.length == 0) {
            addSums(length, (double) totals.sum(), (double) totals.sumOfSquares());
            return;
        }
        for (int i = 0; i < length; i++) {
            double value = values[i];
            addSums(1, value, value * value);
            addToHistogram(value);
        }
    }

    private void addIntegers(long[] values, int length) {
        long flip = flip();
        long min = minInteger;
        long max = maxInteger;
        long total = 0;
        long squares = 0;
        for (int i = 0; i < length; i++) {
            long value = values[i];
            long ordered = value ^ flip;
            if (ordered < min || ordered > max) {
                min = Math.min(min, ordered);
                max = Math.max(max, ordered);
            }
            total += value;
            squares += value * value;
        }
        minInteger = min;
        maxInteger = max;
        boolean sumsAreExact = flip == 0 && min > -(1 << 25) && max < 1 << 25;
        if (sumsAreExact && breaks.length == 0) {
            addSums(length, (double) total, (double) squares);
            return;
        }
        for (int i = 0; i < length; i++) {
            double value = flip != 0 && values[i] < 0 ? (double) values[i] + 0x1p64 : (double) values[i];
            addSums(1, value, value * value);
            addToHistogram(value);
        }
    }

    private void addSums(int elements, double total, double squares) {
        count += elements;
        sum += total;
        sumOfSquares += squares;
    }

    private void addToHistogram(double value) {
        if (breaks.length > 0 && Double.isFinite(value)) {
            int found = Arrays.binarySearch(breaks, value + 0.0); // -0.0 counts as 0.0
            histogram[found >= 0 ? found + 1 : -found - 1]++;
        }
    }
}
