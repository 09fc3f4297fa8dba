package io.millrace.formats.internal.table;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Searches bytes eight at a time. */
public final class Bytes {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101010101010101L;
    private static final long LOW_BITS = 0x7f7f7f7f7f7f7f7fL;

    private Bytes() {}

    /** Returns the index of the first such byte from {@code from} on, or {@code to} if there is none before that. */
    public static int indexOf(byte[] bytes, byte wanted, int from, int to) {
        long pattern = ONES * Byte.toUnsignedLong(wanted);
        int at = from;
        for (; at <= to - Long.BYTES; at += Long.BYTES) {
            long found = zeros((long) LONGS.get(bytes, at) ^ pattern);
            if (found != 0) {
                return at + Long.numberOfTrailingZeros(found) / Byte.SIZE;
            }
        }
        while (at < to && bytes[at] != wanted) {
            at++;
        }
        return Math.min(at, to);
    }

    /** Returns how many lines end among some bytes. A carriage return ends one only where there is no line feed at all. */
    public static int lines(byte[] bytes, int from, int to) {
        int feeds = count(bytes, (byte) '\n', from, to);
        return feeds > 0 ? feeds : count(bytes, (byte) '\r', from, to);
    }

    /** Returns where the last whole line ends, or {@code from} if none does. A final carriage return may yet go on. */
    public static int lastLineEnd(byte[] bytes, int from, int to) {
        int end = to > from && bytes[to - 1] == '\r' ? to - 1 : to;
        while (end > from && bytes[end - 1] != '\n' && bytes[end - 1] != '\r') {
            end--;
        }
        return end;
    }

    /** Returns where the line after the one at {@code from} starts, or {@code to} if there is none. */
    public static int nextLine(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to && bytes[at] != '\n' && (bytes[at] != '\r' || (at + 1 < to && bytes[at + 1] == '\n'))) {
            at++;
        }
        return Math.min(at + 1, to);
    }

    private static int count(byte[] bytes, byte wanted, int from, int to) {
        long pattern = ONES * Byte.toUnsignedLong(wanted);
        int count = 0;
        int at = from;
        for (; at <= to - Long.BYTES; at += Long.BYTES) {
            count += Long.bitCount(zeros((long) LONGS.get(bytes, at) ^ pattern));
        }
        for (; at < to; at++) {
            count += bytes[at] == wanted ? 1 : 0;
        }
        return count;
    }

    /** Sets the top bit of each byte that is zero, and no other. */
    private static long zeros(long word) {
        return ~(((word & LOW_BITS) + LOW_BITS) | word | LOW_BITS);
    }
}
