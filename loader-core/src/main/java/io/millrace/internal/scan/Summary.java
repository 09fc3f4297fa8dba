package io.millrace.internal.scan;

import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Statistics;
import java.util.Arrays;
import java.util.List;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * Accumulates the {@link Statistics} of one column after another, all of one type. For one thread.
 *
 * <p>Files store the sums, and fingerprints cover them, so the order in which they are rounded must never change.
 */
public abstract sealed class Summary permits FloatSummary, IntegerSummary {
    /** So many elements are summed on their own, and then added to the totals. */
    static final int TILE = 2048;

    final ElementType type;
    boolean marksMissing;
    long count;
    long nans;
    long infinities;
    private double sum;
    private double sumOfSquares;
    private double[] breaks = {};
    private long[] histogram = {};

    Summary(ElementType type) {
        this.type = type;
    }

    public static Summary of(ElementType type) {
        return type.isFloat() ? new FloatSummary(type) : new IntegerSummary(type);
    }

    public final void start(Column column, boolean hasMissing) {
        marksMissing = hasMissing;
        breaks = column.histogramBreaks().stream().mapToDouble(x -> x).toArray();
        histogram = new long[breaks.length == 0 ? 0 : breaks.length + 1];
        count = 0;
        nans = 0;
        infinities = 0;
        sum = 0;
        sumOfSquares = 0;
        clear();
    }

    public abstract void add(DirectBuffer source, int offset, int elements);

    /** Adds as many elements from each of some rows, {@code stride} bytes apart in a buffer that wraps a whole array. */
    public abstract void addApart(UnsafeBuffer source, int offset, int stride, int elements, int rows);

    public final Statistics finish() {
        endTile();
        List<Long> bins = Arrays.stream(histogram).boxed().toList();
        long missing = marksMissing ? nans : 0;
        return count == 0
                ? new Statistics(0, null, null, 0, 0, nans + infinities, missing, bins)
                : new Statistics(count, min(), max(), sum, sumOfSquares, nans + infinities, missing, bins);
    }

    /** Forgets the extremes and the tile. */
    abstract void clear();

    /** Adds the tile so far to the totals, and begins another. */
    abstract void endTile();

    abstract Number min();

    abstract Number max();

    final void addSums(int elements, double total, double squares) {
        count += elements;
        sum += total;
        sumOfSquares += squares;
    }

    final boolean hasHistogram() {
        return breaks.length > 0;
    }

    final void addToHistogram(double value) {
        if (hasHistogram() && Double.isFinite(value)) {
            int found = Arrays.binarySearch(breaks, value + 0.0); // -0.0 counts as 0.0
            histogram[found >= 0 ? found + 1 : -found - 1]++;
        }
    }
}
