package io.millrace.internal.kernel;

/** The exact extremes and sums of a tile of integers of up to 16 bits. {@code VectorTotals} is faster. For one thread. */
public class Totals {
    int min;
    int max;
    long sum;
    long sumOfSquares;

    Totals() {}

    /** Returns the fastest kind that this JVM can run. */
    public static Totals create() {
        return Kernels.BEST.totals();
    }

    /** Measures the first {@code count} values of a {@link Converter}'s tile. */
    public final void measure(int[] values, int count) {
        int done = start(values, count);
        int least = min;
        int greatest = max;
        long total = sum;
        long squares = sumOfSquares;
        for (int i = done; i < count; i++) {
            int value = values[i];
            if (value < least || value > greatest) {
                least = Math.min(least, value);
                greatest = Math.max(greatest, value);
            }
            total += value;
            squares += (long) value * value;
        }
        min = least;
        max = greatest;
        sum = total;
        sumOfSquares = squares;
    }

    public final int min() {
        return min;
    }

    public final int max() {
        return max;
    }

    public final long sum() {
        return sum;
    }

    public final long sumOfSquares() {
        return sumOfSquares;
    }

    /** Sets the fields to the totals of some of the first values, and returns how many those are. */
    int start(int[] values, int count) {
        min = Integer.MAX_VALUE;
        max = Integer.MIN_VALUE;
        sum = 0;
        sumOfSquares = 0;
        return 0;
    }
}
