package io.millrace.internal.scan;

import io.millrace.internal.kernel.ColumnTotals;
import io.millrace.internal.kernel.OutOfLine;
import io.millrace.internal.kernel.Strides;
import io.millrace.schema.ElementType;
import io.millrace.source.Conversion;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.List;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/** Sums floats where they lie. Each addition waits for the one before, so reading them there costs nothing on top. */
public final class FloatSummary extends Summary {
    /** Shorter values are first collected, since starting on each would cost more. */
    private static final int LEAST_RUN = 16;

    private static final VarHandle FLOATS =
            MethodHandles.byteArrayViewVarHandle(float[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle DOUBLES =
            MethodHandles.byteArrayViewVarHandle(double[].class, ByteOrder.LITTLE_ENDIAN);

    private final Conversion widening;
    private final UnsafeBuffer collected;
    private final UnsafeBuffer widened;
    private int tileElements;
    private double tileSum;
    private double tileSquares;
    private double min;
    private double max;

    FloatSummary(ElementType type) {
        super(type);
        widening = new Conversion(type, type == ElementType.FLOAT64 ? type : ElementType.FLOAT32);
        collected = new UnsafeBuffer(new byte[TILE * type.bytes()]);
        widened = new UnsafeBuffer(new byte[TILE * widening.to().bytes()]);
    }

    @Override
    public void add(DirectBuffer source, int offset, int elements) {
        for (int done = 0; done < elements; done += TILE) {
            int length = Math.min(TILE, elements - done);
            widening.run(source, offset + done * type.bytes(), length, widened, 0);
            addInPlace(widened.byteArray(), 0, widening.to().bytes(), length);
        }
    }

    @Override
    public void addApart(UnsafeBuffer source, int offset, int stride, int elements, int rows) {
        if (elements == 1 && widening.isCopy()) {
            addInPlace(source.byteArray(), offset, stride, rows);
        } else if (elements >= LEAST_RUN && widening.isCopy()) {
            for (int row = 0; row < rows; row++) {
                addInPlace(source.byteArray(), offset + row * stride, type.bytes(), elements);
            }
        } else if (elements > TILE) {
            for (int row = 0; row < rows; row++) {
                add(source, offset + row * stride, elements);
            }
        } else {
            for (int row = 0, some; elements > 0 && row < rows; row += some) {
                some = Math.min(rows - row, TILE / elements);
                int bytes = elements * type.bytes();
                Strides.collect(
                        source.byteArray(), offset + row * stride, stride, collected.byteArray(), 0, bytes, some);
                add(collected, 0, some * elements);
            }
        }
    }

    /**
     * Adds some rows to the summaries of {@link ColumnTotals#COLUMNS} neighbouring float32 columns without histograms,
     * unless a value is not finite. Tells whether it has. The rows must not cross the end of a tile.
     */
    public static boolean addTogether(
            List<FloatSummary> columns, ColumnTotals totals, byte[] rows, int offset, int stride, int count) {
        for (int index = 0; index < columns.size(); index++) {
            FloatSummary column = columns.get(index);
            totals.least[index] = column.min;
            totals.greatest[index] = column.max;
            totals.sums[index] = column.tileSum;
            totals.squares[index] = column.tileSquares;
        }
        OutOfLine.run(() -> totals.add(rows, offset, stride, count));
        for (double squares : totals.squares) {
            if (!Double.isFinite(squares)) {
                return false;
            }
        }
        for (int index = 0; index < columns.size(); index++) {
            FloatSummary column = columns.get(index);
            column.min = totals.least[index];
            column.max = totals.greatest[index];
            column.tileSum = totals.sums[index];
            column.tileSquares = totals.squares[index];
            column.tileElements += count;
            if (column.tileElements == TILE) {
                column.endTile();
            }
        }
        return true;
    }

    @Override
    void clear() {
        tileElements = 0;
        tileSum = 0;
        tileSquares = 0;
        min = Double.POSITIVE_INFINITY;
        max = Double.NEGATIVE_INFINITY;
    }

    @Override
    void endTile() {
        addSums(tileElements, tileSum, tileSquares);
        tileElements = 0;
        tileSum = 0;
        tileSquares = 0;
    }

    @Override
    Number min() {
        return min;
    }

    @Override
    Number max() {
        return max;
    }

    private void addInPlace(byte[] bytes, int offset, int stride, int elements) {
        for (int done = 0, length; done < elements; done += length) {
            length = Math.min(elements - done, TILE - tileElements);
            addToTile(bytes, offset + done * stride, stride, length);
            if (tileElements == TILE) {
                endTile();
            }
        }
        for (int i = 0; hasHistogram() && i < elements; i++) {
            addToHistogram(read(bytes, offset + i * stride));
        }
    }

    private void addToTile(byte[] bytes, int offset, int stride, int length) {
        double least = min;
        double greatest = max;
        double total = tileSum;
        double squares = tileSquares;
        for (int i = 0, at = offset; i < length; i++, at += stride) {
            double value = read(bytes, at);
            if (!(value >= least && value <= greatest)) {
                if (!addOutlier(value)) {
                    continue;
                }
                least = min;
                greatest = max;
            }
            total += value;
            squares += value * value;
        }
        tileElements += length;
        tileSum = total;
        tileSquares = squares;
    }

    private double read(byte[] bytes, int at) {
        return type == ElementType.FLOAT64 ? (double) DOUBLES.get(bytes, at) : (float) FLOATS.get(bytes, at);
    }

    /** Takes a value that is not within the extremes so far, and tells whether it is finite. */
    private boolean addOutlier(double value) {
        if (Double.isFinite(value)) {
            min = Math.min(min, value);
            max = Math.max(max, value);
            return true;
        }
        nans += Double.isNaN(value) ? 1 : 0;
        infinities += Double.isNaN(value) ? 0 : 1;
        count--; // The tile counts every element.
        return false;
    }
}
