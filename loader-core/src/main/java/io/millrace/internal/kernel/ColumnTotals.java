package io.millrace.internal.kernel;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * The extremes and sums of some neighbouring float32 columns, each added up row after row. {@code VectorColumnTotals}
 * gives the same bits. A value that is not finite shows in its column's squares. For one thread.
 */
public class ColumnTotals {
    /** How many columns it has. */
    public static final int COLUMNS = 8;

    private static final VarHandle FLOATS =
            MethodHandles.byteArrayViewVarHandle(float[].class, ByteOrder.LITTLE_ENDIAN);

    public final double[] least = new double[COLUMNS];
    public final double[] greatest = new double[COLUMNS];
    public final double[] sums = new double[COLUMNS];
    public final double[] squares = new double[COLUMNS];

    ColumnTotals() {}

    /** Returns the fastest kind that this JVM can run. */
    public static ColumnTotals create() {
        return Kernels.BEST.columnTotals();
    }

    /** Adds {@code count} rows, which are {@code stride} bytes apart. */
    public void add(byte[] rows, int offset, int stride, int count) {
        for (int row = 0; row < count; row++) {
            for (int column = 0; column < COLUMNS; column++) {
                double value = (float) FLOATS.get(rows, offset + row * stride + column * Float.BYTES);
                if (value < least[column]) {
                    least[column] = value;
                }
                if (value > greatest[column]) {
                    greatest[column] = value;
                }
                sums[column] += value;
                squares[column] += value * value;
            }
        }
    }
}
