package io.millrace.formats.adios;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Rounds C's {@code long double} to a double. A file does not say which kind it holds: little-endian ones are taken to
 * be x86's 80-bit format, and big-endian ones IEEE binary128. Both have a sign and a 15-bit exponent.
 */
final class LongDouble {
    static final int BYTES = 16;

    private static final int NON_FINITE = 0x7FFF;
    private static final int BIAS = 16383;
    private static final int LEADING_BIT = 62;
    private static final long LEADING_ONE = 1L << LEADING_BIT;

    private LongDouble() {}

    static double toDouble(ByteBuffer bytes, int at) {
        short head = head(bytes, at);
        int exponent = head & NON_FINITE;
        long significand = significand(bytes, at);
        double magnitude;
        if (exponent == 0) {
            magnitude = 0; // far below the least double
        } else if (significand < LEADING_ONE) {
            magnitude = Double.NaN; // no number in x86's format
        } else if (exponent == NON_FINITE) {
            magnitude = significand == LEADING_ONE ? Double.POSITIVE_INFINITY : Double.NaN;
        } else {
            magnitude = Math.scalb((double) significand, exponent - BIAS - LEADING_BIT);
        }
        return head < 0 ? -magnitude : magnitude;
    }

    /** Tells whether the bytes stand for NaN or an infinity. */
    static boolean isNonFinite(ByteBuffer bytes, int at) {
        return (head(bytes, at) & NON_FINITE) == NON_FINITE;
    }

    private static short head(ByteBuffer bytes, int at) {
        return bytes.getShort(isX86(bytes) ? at + Long.BYTES : at);
    }

    /** Returns the top 63 bits. The last of them is set if any lower one is, so that rounding comes out right. */
    private static long significand(ByteBuffer bytes, int at) {
        if (isX86(bytes)) {
            long bits = bytes.getLong(at);
            return (bits >>> 1) | (bits & 1);
        }
        long fraction = bytes.getLong(at + Short.BYTES);
        boolean more = (fraction & 3) != 0 || bytes.getLong(at + Long.BYTES) << Short.SIZE != 0;
        return LEADING_ONE | (fraction >>> 2) | (more ? 1 : 0);
    }

    private static boolean isX86(ByteBuffer bytes) {
        return bytes.order().equals(ByteOrder.LITTLE_ENDIAN);
    }
}
