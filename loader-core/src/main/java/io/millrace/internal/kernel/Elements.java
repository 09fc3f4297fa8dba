package io.millrace.internal.kernel;

import io.millrace.internal.io.Faults;
import io.millrace.schema.ElementType;
import io.millrace.schema.Halves;
import java.math.BigInteger;
import java.util.OptionalLong;
import org.agrona.DirectBuffer;
import org.agrona.MutableDirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/** Reads and writes single numbers of any type. A value that does not fit is reported, never wrapped. */
public final class Elements {
    private Elements() {}

    /** Reads an integer; for uint64, its bits. */
    public static long getLong(ElementType type, DirectBuffer buffer, int offset) {
        return switch (type) {
            case INT8 -> buffer.getByte(offset);
            case UINT8 -> buffer.getByte(offset) & 0xff;
            case BOOL -> buffer.getByte(offset) == 0 ? 0 : 1;
            case INT16 -> buffer.getShort(offset);
            case UINT16 -> buffer.getShort(offset) & 0xffff;
            case INT32 -> Faults.widen(buffer.getInt(offset));
            case UINT32 -> Integer.toUnsignedLong(buffer.getInt(offset));
            case INT64, UINT64 -> buffer.getLong(offset);
            default -> throw new IllegalArgumentException(type + " is not an integer type");
        };
    }

    /** Reads any number, as the nearest double. */
    public static double getDouble(ElementType type, DirectBuffer buffer, int offset) {
        return switch (type) {
            case FLOAT16 -> Halves.fromFloat16(buffer.getShort(offset));
            case BFLOAT16 -> Halves.fromBfloat16(buffer.getShort(offset));
            case FLOAT32 -> buffer.getFloat(offset);
            case FLOAT64 -> buffer.getDouble(offset);
            case UINT64 -> unsignedToDouble(buffer.getLong(offset));
            default -> (double) getLong(type, buffer, offset);
        };
    }

    /** Reads any number, as the nearest float. */
    public static float getFloat(ElementType type, DirectBuffer buffer, int offset) {
        if (type.bytes() < Long.BYTES || type.isFloat()) {
            return (float) getDouble(type, buffer, offset);
        }
        long bits = buffer.getLong(offset); // By way of a double, it would be rounded twice.
        return type == ElementType.UINT64 ? unsignedToFloat(bits) : (float) bits;
    }

    /** Reads any number exactly: a {@code Double}, a {@code Long}, or a {@code BigInteger} past a long's range. */
    public static Number getNumber(ElementType type, DirectBuffer buffer, int offset) {
        if (type.isFloat()) {
            return getDouble(type, buffer, offset);
        }
        return box(type, getLong(type, buffer, offset));
    }

    /** Returns the number that an integer type's 64 bits stand for. */
    public static Number box(ElementType type, long bits) {
        if (type == ElementType.UINT64 && bits < 0) {
            return BigInteger.valueOf(bits & Long.MAX_VALUE).setBit(Long.SIZE - 1);
        }
        return bits;
    }

    /** Tells whether an element is missing, if its column has missing values. */
    public static boolean isMissing(ElementType type, DirectBuffer buffer, int offset) {
        return type.isFloat()
                ? Double.isNaN(getDouble(type, buffer, offset))
                : getLong(type, buffer, offset) == type.reserved();
    }

    /** Writes what stands for a missing value. */
    public static void putMissing(ElementType type, MutableDirectBuffer buffer, int offset) {
        if (type.isFloat()) {
            putDouble(type, buffer, offset, Double.NaN);
        } else {
            putBits(type.bytes(), buffer, offset, type.reserved());
        }
    }

    /** Writes a whole number, and tells whether the type holds it exactly. */
    public static boolean putLong(ElementType type, MutableDirectBuffer buffer, int offset, long value) {
        if (type.isFloat()) {
            double wide = (double) value;
            return wide < 0x1p63
                    && (long) wide == value
                    && putDouble(type, buffer, offset, wide)
                    && getDouble(type, buffer, offset) == wide;
        }
        putBits(type.bytes(), buffer, offset, value);
        return value >= type.min() && value <= type.max();
    }

    /** Writes a number, and tells whether it fits: a float type may round it, an integer type must hold it exactly. */
    public static boolean putDouble(ElementType type, MutableDirectBuffer buffer, int offset, double value) {
        switch (type) {
            case FLOAT16 -> buffer.putShort(offset, (short) Halves.toFloat16(roundToOdd(value)));
            case BFLOAT16 -> buffer.putShort(offset, (short) Halves.toBfloat16(roundToOdd(value)));
            case FLOAT32 -> buffer.putFloat(offset, (float) value);
            case FLOAT64 -> buffer.putDouble(offset, value);
            default -> {
                putBits(type.bytes(), buffer, offset, truncate(value));
                return value == Math.rint(value) && truncatesInto(type, value);
            }
        }
        return !Double.isFinite(value) || Double.isFinite(getDouble(type, buffer, offset));
    }

    /** Returns the bits that a number has in a type, if it fits as for {@link #putDouble}. */
    public static OptionalLong bitsOf(ElementType type, double value) {
        MutableDirectBuffer bits = new UnsafeBuffer(new byte[Long.BYTES]);
        return putDouble(type, bits, 0, value) ? OptionalLong.of(bits.getLong(0)) : OptionalLong.empty();
    }

    /** Copies one element to another type, and tells whether it fits as for {@link #putLong} and {@link #putDouble}. */
    public static boolean convert(
            ElementType from, DirectBuffer source, int at, ElementType to, MutableDirectBuffer target, int offset) {
        if (from.isFloat()) {
            return putDouble(to, target, offset, getDouble(from, source, at));
        }
        long bits = getLong(from, source, at);
        if (from != ElementType.UINT64 || bits >= 0) {
            return putLong(to, target, offset, bits);
        }
        if (to == ElementType.UINT64) {
            target.putLong(offset, bits);
            return true;
        }
        double wide = unsignedToDouble(bits);
        return Long.numberOfTrailingZeros(bits) >= 11 // all that a double's 53 bits leave out
                && putDouble(to, target, offset, wide)
                && getDouble(to, target, offset) == wide;
    }

    /** Copies bytes, sparing a lone element the cost of a bulk copy. */
    public static void copy(DirectBuffer source, int at, MutableDirectBuffer target, int offset, int length) {
        switch (length) {
            case Byte.BYTES -> target.putByte(offset, source.getByte(at));
            case Short.BYTES -> target.putShort(offset, source.getShort(at));
            case Integer.BYTES -> target.putInt(offset, source.getInt(at));
            case Long.BYTES -> target.putLong(offset, source.getLong(at));
            default -> target.putBytes(offset, source, at, length);
        }
    }

    /** Writes the low bytes of some bits. */
    public static void putBits(int bytes, MutableDirectBuffer buffer, int offset, long bits) {
        switch (bytes) {
            case Byte.BYTES -> buffer.putByte(offset, (byte) bits);
            case Short.BYTES -> buffer.putShort(offset, (short) bits);
            case Integer.BYTES -> buffer.putInt(offset, (int) bits);
            default -> buffer.putLong(offset, bits);
        }
    }

    /** Tells whether a number, truncated toward zero, is in an integer type's range. */
    public static boolean truncatesInto(ElementType type, double value) {
        double end = type == ElementType.UINT64 ? 0x1p64 : (double) type.max() + 1;
        return value < end && (value > (double) type.min() - 1 || value == (double) type.min());
    }

    /** Tells whether a whole number is in an integer type's range. */
    static boolean fits(ElementType type, BigInteger value) {
        if (type == ElementType.UINT64) {
            return value.signum() >= 0 && value.bitLength() <= Long.SIZE;
        }
        return value.bitLength() < Long.SIZE && value.longValue() >= type.min() && value.longValue() <= type.max();
    }

    /** Truncates toward zero; from 2^63 on, to the bits of a uint64. */
    static long truncate(double value) {
        return value < 0x1p63 ? (long) value : (long) (value - 0x1p63) | Long.MIN_VALUE;
    }

    static float unsignedToFloat(long bits) {
        return bits >= 0 ? (float) bits : 2 * (float) (bits >>> 1 | (bits & 1));
    }

    static double unsignedToDouble(long bits) {
        return bits >= 0 ? (double) bits : 2 * (double) (bits >>> 1 | (bits & 1));
    }

    /** Narrows to the neighbouring float with an odd last bit, so that rounding it again is as if rounding once. */
    static float roundToOdd(double value) {
        float nearest = (float) value;
        if (nearest == value || Double.isNaN(value) || (Float.floatToRawIntBits(nearest) & 1) != 0) {
            return nearest;
        }
        return Math.nextAfter(nearest, value);
    }
}
