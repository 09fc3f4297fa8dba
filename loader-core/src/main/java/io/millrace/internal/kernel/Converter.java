package io.millrace.internal.kernel;

import io.millrace.schema.ElementType;
import java.math.BigInteger;
import java.util.BitSet;
import java.util.Objects;
import java.util.function.IntSupplier;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Converts elements from one type to another, a tile at a time: {@link #load}, {@link #convert}, {@link #store}. A tile
 * stays in the first-level cache, so the three steps cost one pass over memory. For one thread.
 *
 * <p>Float to integer truncates toward zero. A value that the target cannot hold is reported.
 */
public final class Converter {
    /** The most elements in a tile. */
    public static final int TILE = 2048;
    /** The fewest elements that {@link #widen} takes: more than any vector has. */
    public static final int LEAST_WIDENED = 64;
    /** What {@link #convert} returns when every element fits. */
    public static final int ALL_FIT = -1;

    private static final int WIDENED_BYTES = 16 << 10;
    private static final long LOW_BITS = 0x7f7f7f7f7f7f7f7fL;
    /** Of a long value, so little is fetched at a time that the wait for it overlaps the stores of the part before. */
    private static final int STREAMED_ELEMENTS = 1024;

    /** The Java type in which the elements travel. */
    private enum Lane {
        INTS,
        LONGS,
        FLOATS,
        DOUBLES
    }

    private final ElementType from;
    private final ElementType to;
    private final Lane lane;
    private final boolean mayOverflow;
    private final boolean widens;
    private final byte[] in;
    private final UnsafeBuffer input;
    private final int[] ints;
    private final long[] longs;
    private final float[] floats;
    private final double[] doubles;
    // Results of the types that have no Java array of their own.
    private final byte[] narrow;
    private final UnsafeBuffer narrowOutput;
    private final BitSet missing = new BitSet(0);
    private byte[] interleaved = {};

    // The steps that use vectors, each compiled apart from its callers, and what they are to work on.
    private final IntSupplier reading = this::read;
    private final IntSupplier computing = this::compute;
    private final IntSupplier finishing = this::finish;
    private final IntSupplier widening = this::widen;
    private final IntSupplier picking = this::pick;
    private Arithmetic arithmetic;
    private @Nullable Destination target;
    private int count;
    private long firstElement;
    private int targetIndex;
    private int channel;
    private int channels;

    /** Prepares for the given arithmetic, or any of its {@linkplain Arithmetic#channel channels}. */
    public Converter(ElementType from, ElementType to, Arithmetic arithmetic) {
        this.from = from;
        this.to = to;
        this.arithmetic = arithmetic;
        lane = lane(from, to, arithmetic);
        mayOverflow = arithmetic.mayOverflow(
                from == ElementType.FLOAT64 ? Double.MAX_VALUE : from.isFloat() ? Float.MAX_VALUE : 0x1p64,
                to == ElementType.FLOAT64 ? Double.MAX_VALUE : Float.MAX_VALUE);
        int room = TILE + Kernels.SLACK;
        widens = arithmetic.isProduct()
                && !arithmetic.hasMissingIntegers()
                && !mayOverflow
                && Kernels.BEST.widens(from, to, !arithmetic.isNone());
        in = new byte[Math.max(room * from.bytes(), widens ? WIDENED_BYTES + Kernels.SLACK : 0)];
        input = new UnsafeBuffer(in);
        ints = new int[lane == Lane.INTS || (to.isInteger() && to.bytes() == Integer.BYTES) ? room : 0];
        longs = new long[to.isInteger() && lane != Lane.INTS ? room : 0];
        floats = new float[to.isFloat() && to != ElementType.FLOAT64 ? room : 0];
        doubles = new double[lane == Lane.DOUBLES ? room : 0];
        narrow = new byte[to.bytes() <= Short.BYTES ? room * to.bytes() : 0];
        narrowOutput = new UnsafeBuffer(narrow);
    }

    public ElementType to() {
        return to;
    }

    /** Copies {@code count} stored elements into the tile, from its element {@code at} on. */
    public void load(int at, DirectBuffer source, int offset, int count) {
        Elements.copy(source, offset, input, at * from.bytes(), count * from.bytes());
    }

    /** Returns the tile's stored elements, for loading them in bulk. */
    public UnsafeBuffer input() {
        return input;
    }

    /** Holds {@code count} interleaved elements for {@link #loadChannel}. */
    public void loadInterleaved(DirectBuffer source, int offset, int count) {
        if (interleaved.length < (count + Kernels.SLACK) * from.bytes()) {
            interleaved = new byte[(count + Kernels.SLACK) * from.bytes()];
        }
        source.getBytes(offset, interleaved, 0, count * from.bytes());
    }

    /** Fills the tile with {@code count} elements of one channel. */
    public void loadChannel(int chosen, int among, int elements) {
        channel = chosen;
        channels = among;
        count = elements;
        OutOfLine.call(picking);
    }

    /**
     * Converts the tile, which starts at element {@code first} of a value.
     *
     * @return the first element that does not fit, or {@link #ALL_FIT}
     */
    public int convert(int elements, Arithmetic steps, long first) {
        prepare(elements, steps);
        firstElement = first;
        if (steps.hasMissingIntegers()) {
            takeOutMissing();
        } else if (from == ElementType.UINT8 && to == from && steps.isNone()) {
            System.arraycopy(in, 0, narrow, 0, elements);
            return ALL_FIT;
        }
        OutOfLine.call(reading);
        if (!steps.isProduct() || (lane == Lane.DOUBLES && !steps.isNone())) {
            OutOfLine.call(computing);
        }
        int misfit = OutOfLine.call(finishing);
        return steps.hasMissingIntegers() && misfit == ALL_FIT ? fillMissing() : misfit;
    }

    /** Stores {@code count} converted elements, from the tile's element {@code at} on. */
    public void store(int at, int count, Destination destination, int index) {
        switch (to) {
            case FLOAT32 -> destination.put(index, floats, at, count);
            case INT64, UINT64 -> destination.put(index, longs, at, count);
            case INT32, UINT32 -> destination.put(index, ints, at, count);
            case FLOAT64 -> destination.put(index, doubles, at, count);
            default -> destination.bytes().putBytes(index * to.bytes(), narrow, at * to.bytes(), count * to.bytes());
        }
    }

    /** Stores converted rows {@code stride} apart, each element at its own place from its row's start. */
    public void storeApart(int rows, Destination destination, int index, int stride, int[] places) {
        if (to == ElementType.FLOAT32 && destination.isOffHeap()) {
            destination.putApart(index, stride, places, floats, rows);
            return;
        }
        for (int row = 0; row < rows; row++) {
            for (int column = 0; column < places.length; column++) {
                destination.putBits(to, index + row * stride + places[column], bits(row * places.length + column));
            }
        }
    }

    /** Returns how many elements {@link #widen} can take at a time for a destination: 0 if it cannot serve it. */
    public int widenedElements(Destination destination) {
        return widens && destination.isOffHeap() ? WIDENED_BYTES / from.bytes() : 0;
    }

    /** Converts and stores, in one step, at least {@link #LEAST_WIDENED} elements from the start of the input. */
    @SuppressWarnings("ReferenceEquality")
    public void widen(int elements, Arithmetic steps, Destination destination, int index) {
        prepare(elements, steps);
        if (target != destination) {
            target = destination;
        }
        targetIndex = index;
        OutOfLine.call(widening);
    }

    /** Returns the bits of one converted element. */
    public long bits(int at) {
        return switch (to) {
            case FLOAT32 -> Float.floatToRawIntBits(floats[at]);
            case INT64, UINT64 -> longs[at];
            case INT32, UINT32 -> ints[at];
            case FLOAT64 -> Double.doubleToRawLongBits(doubles[at]);
            default -> to.bytes() == Byte.BYTES ? narrow[at] : narrowOutput.getShort(at * Short.BYTES);
        };
    }

    /** Converts a whole run of stored elements, and returns the first that does not fit, or {@link #ALL_FIT}. */
    public int copy(DirectBuffer source, int offset, int count, Arithmetic arithmetic, Destination target, int index) {
        if (count >= LEAST_WIDENED && widenedElements(target) > 0) {
            for (int done = 0, length; done < count; done += length) {
                length = count - done < STREAMED_ELEMENTS + LEAST_WIDENED ? count - done : STREAMED_ELEMENTS;
                source.getBytes(offset + done * from.bytes(), in, 0, length * from.bytes());
                widen(length, arithmetic, target, index + done);
            }
            return ALL_FIT;
        }
        for (int done = 0; done < count; done += TILE) {
            int length = Math.min(TILE, count - done);
            load(0, source, offset + done * from.bytes(), length);
            int misfit = convert(length, arithmetic, done);
            if (misfit != ALL_FIT) {
                return done + misfit;
            }
            store(0, length, target, index + done);
        }
        return ALL_FIT;
    }

    /** Returns the converted tile, if the target is float64. */
    public double[] doubles() {
        return doubles;
    }

    /** Returns the converted tile, if the target is int32. */
    public int[] ints() {
        return ints;
    }

    /** Returns the converted tile, if the target is int64 or uint64. */
    public long[] longs() {
        return longs;
    }

    @SuppressWarnings("ReferenceEquality")
    private void prepare(int elements, Arithmetic steps) {
        count = elements;
        if (arithmetic != steps) { // Storing a reference pays the collector's barrier.
            arithmetic = steps;
        }
    }

    /** Notes where the missing integers are, and puts 0 there, which every type holds. */
    private void takeOutMissing() {
        missing.clear();
        for (int i = 0; i < count; i++) {
            if (Elements.isMissing(from, input, i * from.bytes())) {
                missing.set(i);
                Elements.putBits(from.bytes(), input, i * from.bytes(), 0);
            }
        }
    }

    /** Gives the missing integers their fill, or else what stands for a missing value in the result's type. */
    private int fillMissing() {
        for (int i = missing.nextSetBit(0); i >= 0; i = missing.nextSetBit(i + 1)) {
            double fill = arithmetic.ofMissing(firstElement + i);
            if (Double.isNaN(fill) && !to.canBeMissing()) {
                Elements.putMissing(from, input, i * from.bytes());
                return i;
            }
            long whole = Double.isNaN(fill) ? to.reserved() : Elements.truncate(fill);
            switch (to) {
                case FLOAT32 -> floats[i] = (float) fill;
                case FLOAT64 -> doubles[i] = fill;
                case FLOAT16, BFLOAT16 -> Elements.putDouble(to, narrowOutput, i * Short.BYTES, fill);
                case INT64, UINT64 -> longs[i] = whole;
                case INT32, UINT32 -> ints[i] = (int) whole;
                default -> Elements.putBits(to.bytes(), narrowOutput, i * to.bytes(), whole);
            }
        }
        return ALL_FIT;
    }

    private int read() {
        if (from == ElementType.BOOL) {
            // Files may hold any byte for true. Eight at a time become 0 or 1.
            for (int i = 0; i < count; i += Long.BYTES) {
                long bytes = input.getLong(i);
                input.putLong(i, ((((bytes & LOW_BITS) + LOW_BITS) | bytes) & ~LOW_BITS) >>> (Byte.SIZE - 1));
            }
        }
        switch (lane) {
            case FLOATS -> Kernels.BEST.toFloats(from, in, floats, count, arithmetic.kernelFactor());
            case LONGS -> Kernels.BEST.toLongs(from, in, longs, count);
            case INTS -> Kernels.BEST.toInts(from, in, ints, count);
            case DOUBLES -> Kernels.BEST.toDoubles(from, in, doubles, count);
        }
        return ALL_FIT;
    }

    private int compute() {
        if (lane == Lane.FLOATS) {
            arithmetic.finish(floats, count, firstElement);
        } else {
            arithmetic.apply(doubles, count, firstElement);
        }
        return ALL_FIT;
    }

    private int finish() {
        return switch (lane) {
            case FLOATS -> finishFloats(count, mayOverflow);
            case LONGS -> finishLongs(count, to.holds(from) ? ALL_FIT : firstOutOfRange(count));
            case DOUBLES -> to.isInteger() ? truncate(count, arithmetic) : finishDoubles(count);
            case INTS -> ALL_FIT;
        };
    }

    private int widen() {
        Kernels.BEST.widen(from, to, in, count, arithmetic.kernelFactor(), Objects.requireNonNull(target), targetIndex);
        return ALL_FIT;
    }

    private int pick() {
        Kernels.BEST.pickChannel(interleaved, from.bytes(), channel, channels, in, count);
        return ALL_FIT;
    }

    private static Lane lane(ElementType from, ElementType to, Arithmetic arithmetic) {
        if (to.isInteger()) {
            if (from.isFloat() || !arithmetic.isNone()) {
                return Lane.DOUBLES;
            }
            return to.bytes() == Integer.BYTES && to.holds(from) ? Lane.INTS : Lane.LONGS;
        }
        boolean exactAsFloat = !arithmetic.takesLog() && (from.bytes() <= Short.BYTES || from == ElementType.FLOAT32);
        boolean roundedOnce = to == ElementType.FLOAT32 && arithmetic.isNone();
        return to != ElementType.FLOAT64 && (exactAsFloat || roundedOnce) ? Lane.FLOATS : Lane.DOUBLES;
    }

    private int firstOutOfRange(int count) {
        return Kernels.BEST.firstOutside(longs, count, from == ElementType.UINT64 ? 0 : to.min(), to.max());
    }

    private int finishLongs(int count, int misfit) {
        if (to.bytes() == Integer.BYTES) {
            Kernels.BEST.narrow(longs, ints, count);
        } else if (to.bytes() == Short.BYTES) {
            for (int i = 0; i < count; i++) {
                narrow[2 * i] = (byte) longs[i];
                narrow[2 * i + 1] = (byte) (longs[i] >> Byte.SIZE);
            }
        } else if (to.bytes() == Byte.BYTES) {
            for (int i = 0; i < count; i++) {
                narrow[i] = (byte) longs[i];
            }
        }
        return misfit;
    }

    private int finishFloats(int count, boolean suspect) {
        boolean infinite = to == ElementType.FLOAT32
                ? suspect && Kernels.BEST.anyInfinite(floats, count)
                : Kernels.BEST.toHalves(to, floats, narrow, count);
        return infinite ? firstOverflow(count) : ALL_FIT;
    }

    private int finishDoubles(int count) {
        if (to == ElementType.FLOAT64) {
            return mayOverflow ? firstOverflow(count) : ALL_FIT;
        }
        if (to == ElementType.FLOAT32) {
            Kernels.BEST.narrow(doubles, floats, count);
            return finishFloats(count, true);
        }
        for (int i = 0; i < count; i++) {
            floats[i] = Elements.roundToOdd(doubles[i]);
        }
        return finishFloats(count, true);
    }

    private int truncate(int count, Arithmetic arithmetic) {
        for (int i = 0; i < count; i++) {
            if (from.isInteger()
                    && !(isExact(doubles[i]) && isExact(Elements.getDouble(from, input, i * from.bytes())))) {
                BigInteger exact = arithmetic.applyExactly(Elements.getNumber(from, input, i * from.bytes()));
                if (exact == null || !Elements.fits(to, exact)) {
                    return i;
                }
                longs[i] = exact.longValue();
            } else if (Elements.truncatesInto(to, doubles[i])) {
                longs[i] = Elements.truncate(doubles[i]);
            } else {
                return i;
            }
        }
        return finishLongs(count, ALL_FIT);
    }

    /** Tells whether doubles of this size hold every whole number. */
    private static boolean isExact(double value) {
        return Math.abs(value) < 0x1p53;
    }

    /** Finds a finite element that has become infinite. */
    private int firstOverflow(int count) {
        for (int i = 0; i < count; i++) {
            double result =
                    switch (to) {
                        case FLOAT64 -> doubles[i];
                        case FLOAT32 -> floats[i];
                        default -> Elements.getDouble(to, narrowOutput, i * Short.BYTES);
                    };
            if (Double.isInfinite(result) && Double.isFinite(Elements.getDouble(from, input, i * from.bytes()))) {
                return i;
            }
        }
        return ALL_FIT;
    }
}
