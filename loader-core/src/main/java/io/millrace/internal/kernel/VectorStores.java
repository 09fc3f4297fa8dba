package io.millrace.internal.kernel;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.LongVector;

/**
 * The widening kernels that store straight into a tensor, which lets the stores' cache misses overlap the arithmetic.
 * Each takes at least a whole vector, and ends with one that overlaps those before it, so it never writes past its run.
 *
 * <p>The method that stores a vector off the heap differs between JDKs, so it is bound by name.
 */
final class VectorStores {
    private static final boolean SEGMENTS = Runtime.version().feature() >= 19;
    private static final MethodHandle TARGET;
    private static final MethodHandle PUT_FLOATS;
    private static final MethodHandle PUT_LONGS;
    private static final MethodHandle PUT_DOUBLES;
    private static final int FLOATS = FloatVector.SPECIES_PREFERRED.length();
    private static final int LONGS = LongVector.SPECIES_PREFERRED.length();

    static {
        try {
            Class<?> target = SEGMENTS ? Class.forName("java.lang.foreign.MemorySegment") : ByteBuffer.class;
            TARGET = (SEGMENTS
                            ? MethodHandles.lookup()
                                    .findStatic(target, "ofBuffer", MethodType.methodType(target, Buffer.class))
                            : MethodHandles.identity(target))
                    .asType(MethodType.methodType(Object.class, ByteBuffer.class));
            PUT_FLOATS = store(FloatVector.class, target);
            PUT_LONGS = store(LongVector.class, target);
            PUT_DOUBLES = store(DoubleVector.class, target);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this JDK's Vector API cannot store off the heap", e);
        }
    }

    private VectorStores() {}

    /** Returns a buffer in the form that this JDK stores vectors into. */
    static Object target(ByteBuffer buffer) throws Throwable {
        return (Object) TARGET.invokeExact(buffer);
    }

    static void bytesToFloats(byte[] in, int count, int mask, float factor, Object out, int at) throws Throwable {
        int last = count - FLOATS;
        int i = 0;
        // Java 17 does not unroll a loop that stores off the heap, and checks the input anew after every store.
        for (; i <= count - 4 * FLOATS; i += 4 * FLOATS) {
            FloatVector first = VectorKernels.bytesAsFloats(in, i, mask, factor);
            FloatVector second = VectorKernels.bytesAsFloats(in, i + FLOATS, mask, factor);
            FloatVector third = VectorKernels.bytesAsFloats(in, i + 2 * FLOATS, mask, factor);
            FloatVector fourth = VectorKernels.bytesAsFloats(in, i + 3 * FLOATS, mask, factor);
            PUT_FLOATS.invokeExact(first, out, at + i * Float.BYTES);
            PUT_FLOATS.invokeExact(second, out, at + (i + FLOATS) * Float.BYTES);
            PUT_FLOATS.invokeExact(third, out, at + (i + 2 * FLOATS) * Float.BYTES);
            PUT_FLOATS.invokeExact(fourth, out, at + (i + 3 * FLOATS) * Float.BYTES);
        }
        for (; i < last; i += FLOATS) {
            PUT_FLOATS.invokeExact(VectorKernels.bytesAsFloats(in, i, mask, factor), out, at + i * Float.BYTES);
        }
        PUT_FLOATS.invokeExact(VectorKernels.bytesAsFloats(in, last, mask, factor), out, at + last * Float.BYTES);
    }

    /** Converts one channel of packed pixels; see {@link PixelKernels#toPlanes}. */
    static void levelsToFloats(int[] in, int from, int count, int channel, float[] constants, Object out, int at)
            throws Throwable {
        int shift = channel * Byte.SIZE;
        float high = constants[3 * channel];
        float low = constants[3 * channel + 1];
        float factor = constants[3 * channel + 2];
        for (int next = 0; next < count; next += FLOATS) {
            int i = Math.min(next, count - FLOATS);
            PUT_FLOATS.invokeExact(
                    VectorKernels.levelsAsFloats(in, from + i, shift, high, low, factor), out, at + i * Float.BYTES);
        }
    }

    static void shortsToFloats(byte[] in, int count, int mask, float factor, Object out, int at) throws Throwable {
        int last = count - FLOATS;
        for (int i = 0; i < last; i += FLOATS) {
            PUT_FLOATS.invokeExact(VectorKernels.shortsAsFloats(in, i, mask, factor), out, at + i * Float.BYTES);
        }
        PUT_FLOATS.invokeExact(VectorKernels.shortsAsFloats(in, last, mask, factor), out, at + last * Float.BYTES);
    }

    static void shortsToLongs(byte[] in, int count, long mask, Object out, int at) throws Throwable {
        int last = count - LONGS;
        int i = 0;
        for (; i <= count - 4 * LONGS; i += 4 * LONGS) {
            LongVector first = VectorKernels.shortsAsLongs(in, i, mask);
            LongVector second = VectorKernels.shortsAsLongs(in, i + LONGS, mask);
            LongVector third = VectorKernels.shortsAsLongs(in, i + 2 * LONGS, mask);
            LongVector fourth = VectorKernels.shortsAsLongs(in, i + 3 * LONGS, mask);
            PUT_LONGS.invokeExact(first, out, at + i * Long.BYTES);
            PUT_LONGS.invokeExact(second, out, at + (i + LONGS) * Long.BYTES);
            PUT_LONGS.invokeExact(third, out, at + (i + 2 * LONGS) * Long.BYTES);
            PUT_LONGS.invokeExact(fourth, out, at + (i + 3 * LONGS) * Long.BYTES);
        }
        for (; i < last; i += LONGS) {
            PUT_LONGS.invokeExact(VectorKernels.shortsAsLongs(in, i, mask), out, at + i * Long.BYTES);
        }
        PUT_LONGS.invokeExact(VectorKernels.shortsAsLongs(in, last, mask), out, at + last * Long.BYTES);
    }

    static void intsToLongs(byte[] in, int count, long mask, Object out, int at) throws Throwable {
        int last = count - LONGS;
        for (int i = 0; i < last; i += LONGS) {
            PUT_LONGS.invokeExact(VectorKernels.intsAsLongs(in, i, mask), out, at + i * Long.BYTES);
        }
        PUT_LONGS.invokeExact(VectorKernels.intsAsLongs(in, last, mask), out, at + last * Long.BYTES);
    }

    static void floatsToDoubles(byte[] in, int count, Object out, int at) throws Throwable {
        int last = count - LONGS;
        for (int i = 0; i < last; i += LONGS) {
            PUT_DOUBLES.invokeExact(VectorKernels.floatsAsDoubles(in, i), out, at + i * Double.BYTES);
        }
        PUT_DOUBLES.invokeExact(VectorKernels.floatsAsDoubles(in, last), out, at + last * Double.BYTES);
    }

    private static MethodHandle store(Class<?> vector, Class<?> target) throws ReflectiveOperationException {
        MethodType type = MethodType.methodType(void.class, target, SEGMENTS ? long.class : int.class, ByteOrder.class);
        MethodHandle store =
                MethodHandles.lookup().findVirtual(vector, SEGMENTS ? "intoMemorySegment" : "intoByteBuffer", type);
        return MethodHandles.insertArguments(store, 3, ByteOrder.nativeOrder())
                .asType(MethodType.methodType(void.class, vector, Object.class, int.class));
    }
}
