package io.millrace.internal.kernel;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Moves equally long pieces between a column, where they lie together, and rows, where they lie a stride apart. */
public final class Strides {
    private static final VarHandle SHORTS =
            MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.nativeOrder());
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.nativeOrder());
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

    private Strides() {}

    /** Copies {@code count} pieces of {@code length} bytes from a column, from its byte {@code at} on, to rows. */
    public static void spread(byte[] column, int at, byte[] rows, int offset, int stride, int length, int count) {
        switch (length) {
            case Byte.BYTES -> {
                for (int i = 0; i < count; i++) {
                    rows[offset + i * stride] = column[at + i];
                }
            }
            case Short.BYTES -> {
                for (int i = 0; i < count; i++) {
                    SHORTS.set(rows, offset + i * stride, (short) SHORTS.get(column, at + i * Short.BYTES));
                }
            }
            case Integer.BYTES -> {
                for (int i = 0; i < count; i++) {
                    INTS.set(rows, offset + i * stride, (int) INTS.get(column, at + i * Integer.BYTES));
                }
            }
            case Long.BYTES -> {
                for (int i = 0; i < count; i++) {
                    LONGS.set(rows, offset + i * stride, (long) LONGS.get(column, at + i * Long.BYTES));
                }
            }
            default -> {
                for (int i = 0; i < count; i++) {
                    System.arraycopy(column, at + i * length, rows, offset + i * stride, length);
                }
            }
        }
    }

    /** Copies {@code count} pieces of {@code length} bytes from rows to a column, from its byte {@code at} on. */
    public static void collect(byte[] rows, int offset, int stride, byte[] column, int at, int length, int count) {
        switch (length) {
            case Byte.BYTES -> {
                for (int i = 0; i < count; i++) {
                    column[at + i] = rows[offset + i * stride];
                }
            }
            case Short.BYTES -> {
                for (int i = 0; i < count; i++) {
                    SHORTS.set(column, at + i * Short.BYTES, (short) SHORTS.get(rows, offset + i * stride));
                }
            }
            case Integer.BYTES -> {
                for (int i = 0; i < count; i++) {
                    INTS.set(column, at + i * Integer.BYTES, (int) INTS.get(rows, offset + i * stride));
                }
            }
            case Long.BYTES -> {
                for (int i = 0; i < count; i++) {
                    LONGS.set(column, at + i * Long.BYTES, (long) LONGS.get(rows, offset + i * stride));
                }
            }
            default -> {
                for (int i = 0; i < count; i++) {
                    System.arraycopy(rows, offset + i * stride, column, at + i * length, length);
                }
            }
        }
    }
}
