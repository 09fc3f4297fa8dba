package io.millrace.internal.kernel;

import io.millrace.internal.io.Faults;
import io.millrace.schema.ElementType;
import java.nio.ByteBuffer;
import java.util.stream.IntStream;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;

/**
 * The hot kernels on the Vector API. It uses only array methods, which are the same on every JDK from 17 on. Each loop
 * has a small method of its own, so that the compiler inlines all of it and keeps vectors in registers.
 */
final class VectorKernels extends Kernels {
    private static final VectorSpecies<Float> FLOATS = FloatVector.SPECIES_PREFERRED;
    private static final VectorSpecies<Integer> INTS = IntVector.SPECIES_PREFERRED;
    private static final VectorSpecies<Long> LONGS = LongVector.SPECIES_PREFERRED;
    private static final VectorSpecies<Double> DOUBLES = DoubleVector.SPECIES_PREFERRED;
    private static final VectorSpecies<Byte> WHOLE = bytes(1);
    private static final VectorSpecies<Byte> HALF = bytes(2);
    private static final VectorSpecies<Byte> QUARTER = bytes(4);
    private static final VectorSpecies<Byte> EIGHTH = bytes(8);
    private static final VectorSpecies<Float> HALF_FLOATS = HALF.withLanes(float.class);
    private static final VectorSpecies<Short> HALF_SHORTS = HALF.withLanes(short.class);
    private static final VectorSpecies<Integer> HALF_INTS = HALF.withLanes(int.class);
    // On x86 only AVX-512 turns longs into floats, and the API's stand-in is far slower than a plain loop.
    private static final boolean CONVERTS_LONGS = LONGS.vectorBitSize() == 512;
    private static final byte[][] CHANNELS =
            IntStream.rangeClosed(0, 4).mapToObj(VectorKernels::lanesOfChannel).toArray(byte[][]::new);

    @Override
    public boolean isVectorized() {
        return true;
    }

    @Override
    ColumnTotals columnTotals() {
        return VectorColumnTotals.fitsVectors() ? new VectorColumnTotals() : super.columnTotals();
    }

    @Override
    Totals totals() {
        return new VectorTotals();
    }

    @Override
    PixelKernels pixels() {
        return new VectorPixelKernels();
    }

    @Override
    boolean widens(ElementType from, ElementType to, boolean scaled) {
        return switch (from) {
            case UINT8, INT8 -> to == ElementType.FLOAT32;
            case UINT16, INT16 -> to == ElementType.FLOAT32 || (to == ElementType.INT64 && !scaled);
            case UINT32, INT32 -> to == ElementType.INT64 && !scaled;
            case FLOAT32 -> to == ElementType.FLOAT64 && !scaled;
            default -> false;
        };
    }

    @Override
    void widen(ElementType from, ElementType to, byte[] in, int count, float factor, Destination out, int index) {
        int at = index * to.bytes();
        try {
            Object target = out.vectorTarget();
            if (from.bytes() == Byte.BYTES) {
                VectorStores.bytesToFloats(in, count, mask(from), factor, target, at);
            } else if (to == ElementType.FLOAT32) {
                VectorStores.shortsToFloats(in, count, mask(from), factor, target, at);
            } else if (from.bytes() == Short.BYTES) {
                VectorStores.shortsToLongs(in, count, longMask(from), target, at);
            } else if (to == ElementType.INT64) {
                VectorStores.intsToLongs(in, count, longMask(from), target, at);
            } else {
                VectorStores.floatsToDoubles(in, count, target, at);
            }
        } catch (Throwable e) {
            throw Faults.unchecked(e);
        }
    }

    @Override
    Object vectorTarget(ByteBuffer buffer) {
        try {
            return VectorStores.target(buffer);
        } catch (Throwable e) {
            throw Faults.unchecked(e);
        }
    }

    @Override
    void toInts(ElementType type, byte[] in, int[] out, int count) {
        switch (type.bytes()) {
            case Byte.BYTES -> bytesToInts(in, out, count, mask(type));
            case Short.BYTES -> shortsToInts(in, out, count, mask(type));
            default -> super.toInts(type, in, out, count);
        }
    }

    @Override
    void toLongs(ElementType type, byte[] in, long[] out, int count) {
        switch (type.bytes()) {
            case Byte.BYTES -> bytesToLongs(in, out, count, longMask(type));
            case Short.BYTES -> shortsToLongs(in, out, count, longMask(type));
            case Integer.BYTES -> intsToLongs(in, out, count, longMask(type));
            default -> longsToLongs(in, out, count);
        }
    }

    @Override
    void toFloats(ElementType type, byte[] in, float[] out, int count, float factor) {
        if (type == ElementType.INT64 && CONVERTS_LONGS) {
            longsToFloats(in, out, count, factor);
            return;
        }
        switch (type) {
            case UINT8, INT8, BOOL -> bytesToFloats(in, out, count, mask(type), factor);
            case UINT16, INT16 -> shortsToFloats(in, out, count, mask(type), factor);
            case INT32 -> intsToFloats(in, out, count, factor);
            case FLOAT16 -> float16sToFloats(in, out, count, factor);
            case BFLOAT16 -> bfloat16sToFloats(in, out, count, factor);
            case FLOAT32 -> floatsToFloats(in, out, count, factor);
            case FLOAT64 -> doublesToFloats(in, out, count, factor);
            default -> super.toFloats(type, in, out, count, factor);
        }
    }

    @Override
    void toDoubles(ElementType type, byte[] in, double[] out, int count) {
        if (type == ElementType.FLOAT32) {
            floatsToDoubles(in, out, count);
        } else if (type == ElementType.INT64 && CONVERTS_LONGS) {
            longsToDoubles(in, out, count);
        } else {
            super.toDoubles(type, in, out, count);
        }
    }

    @Override
    void standardize(float[] values, int count, float[] high, float[] low, float[] factors, int phase) {
        for (int i = 0; i < count; i += FLOATS.length()) {
            FloatVector.fromArray(FLOATS, values, i)
                    .sub(FloatVector.fromArray(FLOATS, high, phase + i))
                    .sub(FloatVector.fromArray(FLOATS, low, phase + i))
                    .mul(FloatVector.fromArray(FLOATS, factors, phase + i))
                    .intoArray(values, i);
        }
    }

    @Override
    void standardize(double[] values, int count, double[] centers, double[] factors, int phase) {
        for (int i = 0; i < count; i += DOUBLES.length()) {
            DoubleVector.fromArray(DOUBLES, values, i)
                    .sub(DoubleVector.fromArray(DOUBLES, centers, phase + i))
                    .mul(DoubleVector.fromArray(DOUBLES, factors, phase + i))
                    .intoArray(values, i);
        }
    }

    @Override
    void fill(float[] values, int count, float fill) {
        for (int i = 0; i < count; i += FLOATS.length()) {
            FloatVector some = FloatVector.fromArray(FLOATS, values, i);
            FloatVector.broadcast(FLOATS, fill).blend(some, some.eq(some)).intoArray(values, i);
        }
    }

    @Override
    void fill(double[] values, int count, double fill) {
        for (int i = 0; i < count; i += DOUBLES.length()) {
            DoubleVector some = DoubleVector.fromArray(DOUBLES, values, i);
            DoubleVector.broadcast(DOUBLES, fill).blend(some, some.eq(some)).intoArray(values, i);
        }
    }

    @Override
    void narrow(double[] in, float[] out, int count) {
        for (int i = 0; i < count; i += DOUBLES.length()) {
            ((FloatVector) DoubleVector.fromArray(DOUBLES, in, i).convertShape(VectorOperators.D2F, HALF_FLOATS, 0))
                    .intoArray(out, i);
        }
    }

    @Override
    void narrow(long[] in, int[] out, int count) {
        for (int i = 0; i < count; i += LONGS.length()) {
            ((IntVector) LongVector.fromArray(LONGS, in, i).convertShape(VectorOperators.L2I, HALF_INTS, 0))
                    .intoArray(out, i);
        }
    }

    @Override
    int firstOutside(long[] values, int count, long min, long max) {
        // A value within the range is at no negative distance from either end. A false alarm may come from the slack.
        LongVector signs = LongVector.zero(LONGS);
        for (int i = 0; i < count; i += LONGS.length()) {
            LongVector some = LongVector.fromArray(LONGS, values, i);
            signs = signs.or(some.sub(min)).or(some.not().add(max + 1));
        }
        return signs.reduceLanes(VectorOperators.OR) < 0 ? super.firstOutside(values, count, min, max) : -1;
    }

    /** Leaves tiles with NaNs or values near the limit to the plain loop, so these loops need no special cases. */
    @Override
    boolean toHalves(ElementType type, float[] in, byte[] out, int count) {
        boolean brain = type == ElementType.BFLOAT16;
        if (anyBeyond(in, count, brain ? 0x1.fep127f : 0x1.ffcp15f)) {
            return super.toHalves(type, in, out, count);
        }
        if (brain) {
            floatsToBfloat16s(in, out, count);
        } else {
            floatsToFloat16s(in, out, count);
        }
        return false;
    }

    @Override
    void pickChannel(byte[] in, int bytes, int channel, int channels, byte[] out, int count) {
        if (bytes > 1 || channels >= CHANNELS.length) {
            super.pickChannel(in, bytes, channel, channels, out, count);
            return;
        }
        byte[] lanes = CHANNELS[channels];
        int step = WHOLE.length() / channels;
        for (int i = 0; i < count; i += step) {
            ByteVector.fromArray(WHOLE, lanes, 0)
                    .selectFrom(ByteVector.fromArray(WHOLE, in, i * channels + channel))
                    .intoArray(out, i);
        }
    }

    @Override
    boolean anyInfinite(float[] values, int count) {
        return anyBeyond(values, count, Float.MAX_VALUE) && super.anyInfinite(values, count);
    }

    /** Tells whether any value, or some of the slack, is NaN or larger in magnitude than a limit. */
    private static boolean anyBeyond(float[] values, int count, float limit) {
        IntVector largest = IntVector.zero(INTS);
        for (int i = 0; i < count; i += FLOATS.length()) {
            largest = largest.max(bitsAt(values, i).and(Integer.MAX_VALUE));
        }
        return largest.reduceLanes(VectorOperators.MAX) > Float.floatToRawIntBits(limit);
    }

    private static void floatsToBfloat16s(float[] in, byte[] out, int count) {
        for (int i = 0; i < count; i += FLOATS.length()) {
            IntVector bits = bitsAt(in, i);
            IntVector odd = bits.lanewise(VectorOperators.LSHR, 16).and(1);
            putShorts(bits.add(odd).add(0x7fff).lanewise(VectorOperators.LSHR, 16), out, i);
        }
    }

    /** Adds a power of two 2^13 times as large as each value, which makes the processor round to ten bits. */
    private static void floatsToFloat16s(float[] in, byte[] out, int count) {
        for (int i = 0; i < count; i += FLOATS.length()) {
            IntVector bits = bitsAt(in, i);
            IntVector exponent = bits.and(0x7f800000).max(0x38800000);
            FloatVector large = exponent.add(13 << 23).reinterpretAsFloats();
            IntVector fraction = bits.reinterpretAsFloats()
                    .abs()
                    .add(large)
                    .reinterpretAsInts()
                    .and(0xfff);
            IntVector sign = bits.lanewise(VectorOperators.LSHR, 16).and(0x8000);
            putShorts(
                    exponent.sub(113 << 23)
                            .lanewise(VectorOperators.LSHR, 13)
                            .add(fraction)
                            .or(sign),
                    out,
                    i);
        }
    }

    private static void bytesToInts(byte[] in, int[] out, int count, int mask) {
        for (int i = 0; i < count; i += INTS.length()) {
            bytesAt(in, i).and(mask).intoArray(out, i);
        }
    }

    private static void shortsToInts(byte[] in, int[] out, int count, int mask) {
        for (int i = 0; i < count; i += INTS.length()) {
            shortsAt(in, i).and(mask).intoArray(out, i);
        }
    }

    private static void bytesToLongs(byte[] in, long[] out, int count, long mask) {
        for (int i = 0; i < count; i += LONGS.length()) {
            var bytes = ByteVector.fromArray(EIGHTH, in, i);
            ((LongVector) bytes.convertShape(VectorOperators.B2L, LONGS, 0))
                    .and(mask)
                    .intoArray(out, i);
        }
    }

    private static void shortsToLongs(byte[] in, long[] out, int count, long mask) {
        for (int i = 0; i < count; i += LONGS.length()) {
            shortsAsLongs(in, i, mask).intoArray(out, i);
        }
    }

    private static void intsToLongs(byte[] in, long[] out, int count, long mask) {
        for (int i = 0; i < count; i += LONGS.length()) {
            intsAsLongs(in, i, mask).intoArray(out, i);
        }
    }

    private static void bytesToFloats(byte[] in, float[] out, int count, int mask, float factor) {
        for (int i = 0; i < count; i += FLOATS.length()) {
            bytesAsFloats(in, i, mask, factor).intoArray(out, i);
        }
    }

    private static void shortsToFloats(byte[] in, float[] out, int count, int mask, float factor) {
        for (int i = 0; i < count; i += FLOATS.length()) {
            shortsAsFloats(in, i, mask, factor).intoArray(out, i);
        }
    }

    private static void intsToFloats(byte[] in, float[] out, int count, float factor) {
        for (int i = 0; i < count; i += FLOATS.length()) {
            asFloats(ByteVector.fromArray(WHOLE, in, i * Integer.BYTES).reinterpretAsInts())
                    .mul(factor)
                    .intoArray(out, i);
        }
    }

    private static void float16sToFloats(byte[] in, float[] out, int count, float factor) {
        for (int i = 0; i < count; i += FLOATS.length()) {
            // Sign, exponent and fraction move to a float's places, and a product corrects the exponent's bias.
            IntVector moved = shortsAt(in, i).lanewise(VectorOperators.LSHL, 13).and(0x8fffe000);
            IntVector notFinite = moved.and(0x0f800000)
                    .add(0x70800000)
                    .lanewise(VectorOperators.ASHR, 31)
                    .and(0x7f800000);
            moved.or(notFinite).reinterpretAsFloats().mul(0x1p112f).mul(factor).intoArray(out, i);
        }
    }

    private static void bfloat16sToFloats(byte[] in, float[] out, int count, float factor) {
        for (int i = 0; i < count; i += FLOATS.length()) {
            shortsAt(in, i)
                    .lanewise(VectorOperators.LSHL, 16)
                    .reinterpretAsFloats()
                    .mul(factor)
                    .intoArray(out, i);
        }
    }

    private static void floatsToFloats(byte[] in, float[] out, int count, float factor) {
        for (int i = 0; i < count; i += FLOATS.length()) {
            ByteVector.fromArray(WHOLE, in, i * Float.BYTES)
                    .reinterpretAsFloats()
                    .mul(factor)
                    .intoArray(out, i);
        }
    }

    private static void doublesToFloats(byte[] in, float[] out, int count, float factor) {
        for (int i = 0; i < count; i += DOUBLES.length()) {
            var doubles = ByteVector.fromArray(WHOLE, in, i * Double.BYTES).reinterpretAsDoubles();
            ((FloatVector) doubles.convertShape(VectorOperators.D2F, HALF_FLOATS, 0))
                    .mul(factor)
                    .intoArray(out, i);
        }
    }

    private static void longsToLongs(byte[] in, long[] out, int count) {
        for (int i = 0; i < count; i += LONGS.length()) {
            longsAt(in, i).intoArray(out, i);
        }
    }

    private static void longsToFloats(byte[] in, float[] out, int count, float factor) {
        for (int i = 0; i < count; i += LONGS.length()) {
            ((FloatVector) longsAt(in, i).convertShape(VectorOperators.L2F, HALF_FLOATS, 0))
                    .mul(factor)
                    .intoArray(out, i);
        }
    }

    private static void longsToDoubles(byte[] in, double[] out, int count) {
        for (int i = 0; i < count; i += LONGS.length()) {
            ((DoubleVector) longsAt(in, i).convertShape(VectorOperators.L2D, DOUBLES, 0)).intoArray(out, i);
        }
    }

    private static void floatsToDoubles(byte[] in, double[] out, int count) {
        for (int i = 0; i < count; i += DOUBLES.length()) {
            floatsAsDoubles(in, i).intoArray(out, i);
        }
    }

    static FloatVector bytesAsFloats(byte[] in, int index, int mask, float factor) {
        return asFloats(bytesAt(in, index).and(mask)).mul(factor);
    }

    static FloatVector levelsAsFloats(int[] pixels, int index, int shift, float high, float low, float factor) {
        IntVector levels = IntVector.fromArray(INTS, pixels, index)
                .lanewise(VectorOperators.LSHR, shift)
                .and(0xFF);
        return asFloats(levels).sub(high).sub(low).mul(factor);
    }

    static FloatVector shortsAsFloats(byte[] in, int index, int mask, float factor) {
        return asFloats(shortsAt(in, index).and(mask)).mul(factor);
    }

    static LongVector shortsAsLongs(byte[] in, int index, long mask) {
        var shorts = ByteVector.fromArray(QUARTER, in, index * Short.BYTES).reinterpretAsShorts();
        return ((LongVector) shorts.convertShape(VectorOperators.S2L, LONGS, 0)).and(mask);
    }

    static LongVector intsAsLongs(byte[] in, int index, long mask) {
        var ints = ByteVector.fromArray(HALF, in, index * Integer.BYTES).reinterpretAsInts();
        return ((LongVector) ints.convertShape(VectorOperators.I2L, LONGS, 0)).and(mask);
    }

    static DoubleVector floatsAsDoubles(byte[] in, int index) {
        return floatsAsDoublesAt(in, index * Float.BYTES);
    }

    static DoubleVector floatsAsDoublesAt(byte[] in, int offset) {
        var floats = ByteVector.fromArray(HALF, in, offset).reinterpretAsFloats();
        return (DoubleVector) floats.convertShape(VectorOperators.F2D, DOUBLES, 0);
    }

    private static IntVector bytesAt(byte[] in, int index) {
        return (IntVector) ByteVector.fromArray(QUARTER, in, index).convertShape(VectorOperators.B2I, INTS, 0);
    }

    private static IntVector shortsAt(byte[] in, int index) {
        var shorts = ByteVector.fromArray(HALF, in, index * Short.BYTES).reinterpretAsShorts();
        return (IntVector) shorts.convertShape(VectorOperators.S2I, INTS, 0);
    }

    private static LongVector longsAt(byte[] in, int index) {
        return ByteVector.fromArray(WHOLE, in, index * Long.BYTES).reinterpretAsLongs();
    }

    private static IntVector bitsAt(float[] in, int index) {
        return FloatVector.fromArray(FLOATS, in, index).reinterpretAsInts();
    }

    private static void putShorts(IntVector values, byte[] out, int index) {
        values.convertShape(VectorOperators.I2S, HALF_SHORTS, 0)
                .reinterpretAsBytes()
                .intoArray(out, index * Short.BYTES);
    }

    /** Returns the lanes that hold one channel among so many. */
    private static byte[] lanesOfChannel(int channels) {
        byte[] lanes = new byte[WHOLE.length()];
        for (int lane = 0; lane < lanes.length; lane++) {
            lanes[lane] = (byte) (lane * channels % lanes.length);
        }
        return lanes;
    }

    private static FloatVector asFloats(IntVector ints) {
        return (FloatVector) ints.convertShape(VectorOperators.I2F, FLOATS, 0);
    }

    /** Returns bytes that fill a fraction of a register, or the smallest shape that there is. */
    private static VectorSpecies<Byte> bytes(int fraction) {
        return VectorSpecies.of(byte.class, VectorShape.forBitSize(Math.max(64, INTS.vectorBitSize() / fraction)));
    }
}
