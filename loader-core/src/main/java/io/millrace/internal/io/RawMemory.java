package io.millrace.internal.io;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.agrona.BufferUtil;
import org.jspecify.annotations.Nullable;

/**
 * Agrona's unchecked memory access, for loops that check their bounds once. It is {@code UnsafeApi} from Agrona 2 on and
 * {@code UnsafeAccess.UNSAFE} before, so it is bound by name; the compiler turns constant handles into single loads.
 */
public final class RawMemory {
    private static final MethodHandle GET_BYTE = find("getByte", byte.class, long.class);
    private static final MethodHandle GET_INT = find("getInt", int.class, long.class);
    private static final MethodHandle GET_LONG = find("getLong", long.class, long.class);
    private static final MethodHandle PUT_BYTE = find("putByte", void.class, Object.class, long.class, byte.class);
    private static final MethodHandle PUT_INT = find("putInt", void.class, Object.class, long.class, int.class);
    private static final MethodHandle PUT_LONG = find("putLong", void.class, Object.class, long.class, long.class);
    private static final MethodHandle STORE_INT = find("putInt", void.class, long.class, int.class);
    private static final MethodHandle COPY =
            find("copyMemory", void.class, Object.class, long.class, Object.class, long.class, long.class);

    private RawMemory() {}

    public static void putInt(long address, int value) {
        try {
            STORE_INT.invokeExact(address, value);
        } catch (Throwable e) {
            throw Faults.unchecked(e);
        }
    }

    /** Copies bytes from an offset of one array to the start of another. Their elements must have at most four bytes. */
    public static void copyBetweenArrays(Object source, int offset, Object target, int length) {
        try {
            long base = BufferUtil.ARRAY_BASE_OFFSET;
            COPY.invokeExact(source, base + offset, target, base, (long) length);
        } catch (Throwable e) {
            throw Faults.unchecked(e);
        }
    }

    static byte getByte(long address) throws Throwable {
        return (byte) GET_BYTE.invokeExact(address);
    }

    static int getInt(long address) throws Throwable {
        return (int) GET_INT.invokeExact(address);
    }

    /** Copies one byte or two. */
    static void copyNarrow(long address, @Nullable Object array, long offset, int length) throws Throwable {
        PUT_BYTE.invokeExact(array, offset, getByte(address));
        PUT_BYTE.invokeExact(array, offset + length - 1, getByte(address + length - 1));
    }

    static void copyInt(long address, @Nullable Object array, long offset) throws Throwable {
        PUT_INT.invokeExact(array, offset, getInt(address));
    }

    public static long getLong(long address) {
        try {
            return (long) GET_LONG.invokeExact(address);
        } catch (Throwable e) {
            throw Faults.unchecked(e);
        }
    }

    static void copyLong(long address, @Nullable Object array, long offset) throws Throwable {
        PUT_LONG.invokeExact(array, offset, getLong(address));
    }

    /** Copies to an offset of an array, or with no array to an address. */
    static void copy(long address, @Nullable Object array, long offset, long length) throws Throwable {
        if (length > Integer.BYTES) {
            // The JVM picks a routine by the alignment of both sides and the length, and would guess wrong for every
            // other record. With an odd length it always picks the same one.
            COPY.invokeExact((Object) null, address, array, offset, (length - 1) | 1);
            copyInt(address + length - Integer.BYTES, array, offset + length - Integer.BYTES);
        } else {
            COPY.invokeExact((Object) null, address, array, offset, length);
        }
    }

    private static MethodHandle find(String name, Class<?> result, Class<?>... parameters) {
        MethodType type = MethodType.methodType(result, parameters);
        MethodHandles.Lookup lookup = MethodHandles.publicLookup();
        try {
            try {
                // The older one goes first, since it needs no flag and both may be on the class path.
                Object unsafe = Class.forName("org.agrona.UnsafeAccess")
                        .getField("UNSAFE")
                        .get(null);
                return lookup.findVirtual(unsafe.getClass(), name, type).bindTo(unsafe);
            } catch (ClassNotFoundException | LinkageError e) {
                return lookup.findStatic(Class.forName("org.agrona.UnsafeApi"), name, type);
            }
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this version of Agrona has no " + name + "; use 1.23 or 2.x", e);
        }
    }
}
