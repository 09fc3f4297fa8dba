package io.millrace.internal.kernel;

import io.millrace.schema.ElementType;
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
    private static final VectorSpecies<Float> HALF_FLOATS = HALF.withLanes(float.class);

    @Override
    public boolean isVectorized() {
        return true;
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
            case Short.BYTES -> shortsToLongs(in, out, count, longMask(type));
            case Integer.BYTES -> intsToLongs(in, out, count, longMask(type));
            default -> super.toLongs(type, in, out, count);
        }
    }

    @Override
    void toFloats(ElementType type, byte[] in, float[] out, int count, Scale scale) {
        switch (type) {
            case UINT8, INT8, BOOL -> bytesToFloats(in, out, count, mask(type), scale.factor());
            case UINT16, INT16 -> shortsToFloats(in, out, count, mask(type), scale.factor());
            case INT32 -> intsToFloats(in, out, count, scale.factor());
            case FLOAT16 -> float16sToFloats(in, out, count, scale.factor());
            case BFLOAT16 -> bfloat16sToFloats(in, out, count, scale.factor());
            case FLOAT32 -> floatsToFloats(in, out, count, scale.factor());
            case FLOAT64 -> doublesToFloats(in, out, count, scale.factor());
            default -> super.toFloats(type, in, out, count, scale);
        }
    }

    @Override
    void toDoubles(ElementType type, byte[] in, double[] out, int count) {
        if (type == ElementType.FLOAT32) {
            floatsToDoubles(in, out, count);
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

    /** May also answer yes for the slack. */
    @Override
    boolean anyInfinite(float[] values, int count) {
        for (int i = 0; i < count; i += FLOATS.length()) {
            if (FloatVector.fromArray(FLOATS, values, i)
                    .abs()
                    .eq(Float.POSITIVE_INFINITY)
                    .anyTrue()) {
                return true;
            }
        }
        return false;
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

    private static void shortsToLongs(byte[] in, long[] out, int count, long mask) {
        for (int i = 0; i < count; i += LONGS.length()) {
            var shorts = ByteVector.fromArray(QUARTER, in, i * Short.BYTES).reinterpretAsShorts();
            ((LongVector) shorts.convertShape(VectorOperators.S2L, LONGS, 0))
                    .and(mask)
                    .intoArray(out, i);
        }
    }

    private static void intsToLongs(byte[] in, long[] out, int count, long mask) {
        for (int i = 0; i < count; i += LONGS.length()) {
            var ints = ByteVector.fromArray(HALF, in, i * Integer.BYTES).reinterpretAsInts();
            ((LongVector) ints.convertShape(VectorOperators.I2L, LONGS, 0))
                    .and(mask)
                    .intoArray(out, i);
        }
    }

    private static void bytesToFloats(byte[] in, float[] out, int count, int mask, float factor) {
        for (int i = 0; i < count; i += FLOATS.length()) {
            asFloats(bytesAt(in, i).and(mask)).mul(factor).intoArray(out, i);
        }
    }

    private static void shortsToFloats(byte[] in, float[] out, int count, int mask, float factor) {
        for (int i = 0; i < count; i += FLOATS.length()) {
            asFloats(shortsAt(in, i).and(mask)).mul(factor).intoArray(out, i);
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

    private static void floatsToDoubles(byte[] in, double[] out, int count) {
        for (int i = 0; i < count; i += DOUBLES.length()) {
            var floats = ByteVector.fromArray(HALF, in, i * Float.BYTES).reinterpretAsFloats();
            ((DoubleVector) floats.convertShape(VectorOperators.F2D, DOUBLES, 0)).intoArray(out, i);
        }
    }

    private static IntVector bytesAt(byte[] in, int index) {
        return (IntVector) ByteVector.fromArray(QUARTER, in, index).convertShape(VectorOperators.B2I, INTS, 0);
    }

    private static IntVector shortsAt(byte[] in, int index) {
        var shorts = ByteVector.fromArray(HALF, in, index * Short.BYTES).reinterpretAsShorts();
        return (IntVector) shorts.convertShape(VectorOperators.S2I, INTS, 0);
    }

    private static FloatVector asFloats(IntVector ints) {
        return (FloatVector) ints.convertShape(VectorOperators.I2F, FLOATS, 0);
    }

    /** Returns bytes that fill a fraction of a register, or the smallest shape that there is. */
    private static VectorSpecies<Byte> bytes(int fraction) {
        return VectorSpecies.of(byte.class, VectorShape.forBitSize(Math.max(64, INTS.vectorBitSize() / fraction)));
    }
}
