package io.millrace.internal.kernel;

import io.millrace.schema.ElementType;
import io.millrace.schema.Halves;
import java.lang.System.Logger.Level;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Bulk loops from a tile of stored bytes to a tile of Java numbers, in plain Java. {@code VectorKernels} overrides the
 * hot ones with the same results. Every array has {@link #SLACK} spare elements, which a loop may run over.
 */
public class Kernels {
    /** The fastest kernels that this JVM can run. */
    public static final Kernels BEST = choose();

    /** How many spare elements an array has. */
    public static final int SLACK = 256;

    private static final VarHandle SHORTS = view(short[].class);
    private static final VarHandle INTS = view(int[].class);
    private static final VarHandle LONGS = view(long[].class);
    private static final VarHandle FLOATS = view(float[].class);
    private static final VarHandle DOUBLES = view(double[].class);

    Kernels() {}

    /** Tells whether these kernels use the Vector API. */
    public boolean isVectorized() {
        return false;
    }

    ColumnTotals columnTotals() {
        return new ColumnTotals();
    }

    Totals totals() {
        return new Totals();
    }

    PixelKernels pixels() {
        return new PixelKernels();
    }

    /** Tells whether {@link #widen} converts between two types, whose every value must fit. */
    boolean widens(ElementType from, ElementType to, boolean scaled) {
        return false;
    }

    /** Converts at least {@link Converter#LEAST_WIDENED} elements straight into a destination off the heap. */
    void widen(ElementType from, ElementType to, byte[] in, int count, float factor, Destination out, int index) {
        throw new UnsupportedOperationException("only vectors are stored straight into a destination");
    }

    /** Returns a direct buffer in the form that {@link #widen} needs. */
    Object vectorTarget(ByteBuffer buffer) {
        return buffer;
    }

    /** Widens integers that an {@code int} can hold. */
    void toInts(ElementType type, byte[] in, int[] out, int count) {
        int mask = mask(type);
        switch (type.bytes()) {
            case Byte.BYTES -> {
                for (int i = 0; i < count; i++) {
                    out[i] = in[i] & mask;
                }
            }
            case Short.BYTES -> {
                for (int i = 0; i < count; i++) {
                    out[i] = (short) SHORTS.get(in, i * Short.BYTES) & mask;
                }
            }
            default -> {
                for (int i = 0; i < count; i++) {
                    out[i] = (int) INTS.get(in, i * Integer.BYTES);
                }
            }
        }
    }

    /** Widens any integers; a uint64 keeps its bits. */
    void toLongs(ElementType type, byte[] in, long[] out, int count) {
        long mask = longMask(type);
        switch (type.bytes()) {
            case Byte.BYTES -> {
                for (int i = 0; i < count; i++) {
                    out[i] = in[i] & mask;
                }
            }
            case Short.BYTES -> {
                for (int i = 0; i < count; i++) {
                    out[i] = (short) SHORTS.get(in, i * Short.BYTES) & mask;
                }
            }
            case Integer.BYTES -> {
                for (int i = 0; i < count; i++) {
                    out[i] = (int) INTS.get(in, i * Integer.BYTES) & mask;
                }
            }
            default -> {
                for (int i = 0; i < count; i++) {
                    out[i] = (long) LONGS.get(in, i * Long.BYTES);
                }
            }
        }
    }

    /** Converts any numbers to the nearest floats, and multiplies them. */
    void toFloats(ElementType type, byte[] in, float[] out, int count, float factor) {
        switch (type) {
            case UINT8, INT8, BOOL -> ByteWidener.toFloats(in, out, count, mask(type), factor);
            case FLOAT32 -> {
                for (int i = 0; i < count; i++) {
                    out[i] = (float) FLOATS.get(in, i * Float.BYTES) * factor;
                }
            }
            case INT16, UINT16, FLOAT16, BFLOAT16 -> shortsToFloats(type, in, out, count, factor);
            default -> wideToFloats(type, in, out, count, factor);
        }
    }

    /** Converts any numbers to the nearest doubles. */
    void toDoubles(ElementType type, byte[] in, double[] out, int count) {
        switch (type) {
            case FLOAT32 -> {
                for (int i = 0; i < count; i++) {
                    out[i] = (float) FLOATS.get(in, i * Float.BYTES);
                }
            }
            case FLOAT64 -> {
                for (int i = 0; i < count; i++) {
                    out[i] = (double) DOUBLES.get(in, i * Double.BYTES);
                }
            }
            default -> {
                for (int i = 0; i < count; i++) {
                    out[i] = toDouble(type, in, i);
                }
            }
        }
    }

    /** Computes {@code (value - high - low) * factor}, reading the three arrays from {@code phase} on. */
    void standardize(float[] values, int count, float[] high, float[] low, float[] factors, int phase) {
        for (int i = 0; i < count; i++) {
            values[i] = (values[i] - high[phase + i] - low[phase + i]) * factors[phase + i];
        }
    }

    /** Computes {@code (value - center) * factor}, reading the two arrays from {@code phase} on. */
    void standardize(double[] values, int count, double[] centers, double[] factors, int phase) {
        for (int i = 0; i < count; i++) {
            values[i] = (values[i] - centers[phase + i]) * factors[phase + i];
        }
    }

    /** Replaces NaNs. */
    void fill(float[] values, int count, float fill) {
        for (int i = 0; i < count; i++) {
            if (Float.isNaN(values[i])) {
                values[i] = fill;
            }
        }
    }

    /** Replaces NaNs. */
    void fill(double[] values, int count, double fill) {
        for (int i = 0; i < count; i++) {
            if (Double.isNaN(values[i])) {
                values[i] = fill;
            }
        }
    }

    /** Keeps the low 32 bits of each value. */
    void narrow(long[] in, int[] out, int count) {
        for (int i = 0; i < count; i++) {
            out[i] = (int) in[i];
        }
    }

    /** Returns the first value that is not from {@code min} to {@code max}, or -1. */
    int firstOutside(long[] values, int count, long min, long max) {
        for (int i = 0; i < count; i++) {
            if (values[i] < min || values[i] > max) {
                return i;
            }
        }
        return -1;
    }

    void narrow(double[] in, float[] out, int count) {
        for (int i = 0; i < count; i++) {
            out[i] = (float) in[i];
        }
    }

    /** Tells whether any of the values is infinite. */
    boolean anyInfinite(float[] values, int count) {
        int any = 0;
        for (int i = 0; i < count; i++) {
            any |= ((Float.floatToRawIntBits(values[i]) & 0x7fffffff) ^ 0x7f800000) - 1;
        }
        return any < 0;
    }

    /** Narrows to float16 or bfloat16, and tells whether any result is infinite. */
    boolean toHalves(ElementType type, float[] in, byte[] out, int count) {
        boolean brain = type == ElementType.BFLOAT16;
        int infinity = brain ? 0x7f80 : 0x7c00;
        int any = 0;
        for (int i = 0; i < count; i++) {
            int half = brain ? Halves.toBfloat16(in[i]) : Halves.toFloat16(in[i]);
            SHORTS.set(out, i * Short.BYTES, (short) half);
            any |= ((half & 0x7fff) ^ infinity) - 1;
        }
        return any < 0;
    }

    /** Takes one channel out of {@code count} interleaved groups of elements, each {@code bytes} wide. */
    void pickChannel(byte[] in, int bytes, int channel, int channels, byte[] out, int count) {
        switch (bytes) {
            case Byte.BYTES -> {
                for (int i = 0; i < count; i++) {
                    out[i] = in[i * channels + channel];
                }
            }
            case Integer.BYTES -> {
                for (int i = 0; i < count; i++) {
                    INTS.set(out, i * Integer.BYTES, (int) INTS.get(in, (i * channels + channel) * Integer.BYTES));
                }
            }
            default -> {
                for (int i = 0; i < count; i++) {
                    System.arraycopy(in, (i * channels + channel) * bytes, out, i * bytes, bytes);
                }
            }
        }
    }

    /** Returns the bits that survive widening: all for a signed type, whose sign is extended. */
    static int mask(ElementType type) {
        return (int) longMask(type);
    }

    static long longMask(ElementType type) {
        return type.min() < 0 ? -1 : -1L >>> (Long.SIZE - Byte.SIZE * type.bytes());
    }

    private static void shortsToFloats(ElementType type, byte[] in, float[] out, int count, float factor) {
        int mask = mask(type);
        for (int i = 0; i < count; i++) {
            short bits = (short) SHORTS.get(in, i * Short.BYTES);
            float value = type == ElementType.FLOAT16
                    ? Halves.fromFloat16(bits)
                    : type == ElementType.BFLOAT16 ? Halves.fromBfloat16(bits) : (float) (bits & mask);
            out[i] = value * factor;
        }
    }

    private static void wideToFloats(ElementType type, byte[] in, float[] out, int count, float factor) {
        if (type == ElementType.FLOAT64) {
            for (int i = 0; i < count; i++) {
                out[i] = (float) (double) DOUBLES.get(in, i * Double.BYTES) * factor;
            }
            return;
        }
        if (type == ElementType.INT64) {
            for (int i = 0; i < count; i++) {
                out[i] = (float) (long) LONGS.get(in, i * Long.BYTES) * factor;
            }
        } else if (type == ElementType.UINT64) {
            for (int i = 0; i < count; i++) {
                out[i] = Elements.unsignedToFloat((long) LONGS.get(in, i * Long.BYTES)) * factor;
            }
        } else {
            long mask = longMask(type);
            for (int i = 0; i < count; i++) {
                out[i] = (float) ((int) INTS.get(in, i * Integer.BYTES) & mask) * factor;
            }
        }
    }

    private static double toDouble(ElementType type, byte[] in, int i) {
        return switch (type) {
            case INT8 -> in[i];
            case INT16 -> (short) SHORTS.get(in, i * Short.BYTES);
            case UINT16 -> (short) SHORTS.get(in, i * Short.BYTES) & 0xffff;
            case INT32 -> (int) INTS.get(in, i * Integer.BYTES);
            case UINT32 -> (double) Integer.toUnsignedLong((int) INTS.get(in, i * Integer.BYTES));
            case INT64 -> (double) (long) LONGS.get(in, i * Long.BYTES);
            case UINT64 -> Elements.unsignedToDouble((long) LONGS.get(in, i * Long.BYTES));
            case FLOAT16 -> Halves.fromFloat16((short) SHORTS.get(in, i * Short.BYTES));
            case BFLOAT16 -> Halves.fromBfloat16((short) SHORTS.get(in, i * Short.BYTES));
            default -> in[i] & 0xff;
        };
    }

    private static VarHandle view(Class<?> arrayType) {
        return MethodHandles.byteArrayViewVarHandle(arrayType, ByteOrder.LITTLE_ENDIAN);
    }

    private static Kernels choose() {
        // Only the optimizing compiler turns vectors into instructions. HotSpot says so if it runs without that.
        if (System.getProperty("java.vm.info", "").matches("(?s).*(emulated-client|interpreted mode).*")) {
            return new Kernels();
        }
        try { // By a class, which also finds a module that was loaded after the boot layer.
            Kernels.class
                    .getModule()
                    .addReads(Class.forName("jdk.incubator.vector.Vector").getModule());
        } catch (ClassNotFoundException e) {
            System.getLogger("io.millrace")
                    .log(Level.DEBUG, "using plain kernels; --add-modules jdk.incubator.vector enables faster ones");
            return new Kernels();
        }
        try {
            return Class.forName(Kernels.class.getPackageName() + ".VectorKernels")
                    .asSubclass(Kernels.class)
                    .getDeclaredConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("the vector kernels are missing from this build", e);
        }
    }
}
