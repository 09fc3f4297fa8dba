package io.millrace.internal.scan;

import io.millrace.internal.kernel.Arithmetic;
import io.millrace.internal.kernel.Converter;
import io.millrace.internal.kernel.Elements;
import io.millrace.internal.kernel.Strides;
import io.millrace.internal.kernel.Totals;
import io.millrace.schema.ElementType;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/** Collects integers into tiles, whose sums are exact unless the values are large. */
final class IntegerSummary extends Summary {
    private final Arithmetic none = Arithmetic.none();
    private final Converter converter;
    private final Totals totals = Totals.create();
    // For uint64 the top bit is flipped, which makes signed comparison right.
    private final long flip;
    private long min;
    private long max;
    private int buffered;

    IntegerSummary(ElementType type) {
        super(type);
        ElementType wide = type == ElementType.UINT64 ? type : ElementType.INT64;
        converter = new Converter(type, type.bytes() <= Short.BYTES ? ElementType.INT32 : wide, none);
        flip = type == ElementType.UINT64 ? Long.MIN_VALUE : 0;
    }

    @Override
    public void add(DirectBuffer source, int offset, int elements) {
        for (int done = 0; done < elements; ) {
            int length = Math.min(elements - done, TILE - buffered);
            converter.load(buffered, source, offset + done * type.bytes(), length);
            done += length;
            buffered += length;
            if (buffered == TILE) {
                endTile();
            }
        }
    }

    @Override
    public void addApart(UnsafeBuffer source, int offset, int stride, int elements, int rows) {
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

    @Override
    void clear() {
        buffered = 0;
        min = Long.MAX_VALUE;
        max = Long.MIN_VALUE;
    }

    @Override
    void endTile() {
        if (marksMissing) {
            dropMissing();
        }
        converter.convert(buffered, none, 0);
        if (type.bytes() <= Short.BYTES) {
            addSmall(converter.ints(), buffered);
        } else {
            addLarge(converter.longs(), buffered);
        }
        buffered = 0;
    }

    @Override
    Number min() {
        return Elements.box(type, min ^ flip);
    }

    @Override
    Number max() {
        return Elements.box(type, max ^ flip);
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

    private void addSmall(int[] values, int length) {
        totals.measure(values, length);
        min = Math.min(min, totals.min());
        max = Math.max(max, totals.max());
        if (!hasHistogram()) {
            addSums(length, (double) totals.sum(), (double) totals.sumOfSquares());
            return;
        }
        for (int i = 0; i < length; i++) {
            addOne(values[i]);
        }
    }

    private void addLarge(long[] values, int length) {
        long least = min;
        long greatest = max;
        long total = 0;
        long squares = 0;
        for (int i = 0; i < length; i++) {
            long value = values[i];
            long ordered = value ^ flip;
            if (ordered < least || ordered > greatest) {
                least = Math.min(least, ordered);
                greatest = Math.max(greatest, ordered);
            }
            total += value;
            squares += value * value;
        }
        min = least;
        max = greatest;
        boolean sumsAreExact = flip == 0 && min > -(1 << 25) && max < 1 << 25;
        if (sumsAreExact && !hasHistogram()) {
            addSums(length, (double) total, (double) squares);
            return;
        }
        for (int i = 0; i < length; i++) {
            addOne(flip != 0 && values[i] < 0 ? (double) values[i] + 0x1p64 : (double) values[i]);
        }
    }

    private void addOne(double value) {
        addSums(1, value, value * value);
        addToHistogram(value);
    }
}
