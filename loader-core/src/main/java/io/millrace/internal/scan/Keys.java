package io.millrace.internal.scan;

import io.millrace.internal.hash.KeyHash;
import io.millrace.internal.kernel.Elements;
import io.millrace.schema.ElementType;
import io.millrace.source.Spans;
import java.math.BigInteger;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import org.agrona.DirectBuffer;

/**
 * Reads a number that names something, such as a user, as a 64-bit key. A whole number is its own key in every type,
 * since a missing value can turn a column of integers into one of floats.
 */
public final class Keys {
    /** The key of a missing number of any type. */
    public static final long MISSING = Double.doubleToLongBits(Double.NaN);

    private static final Pattern DIGITS = Pattern.compile("0|-?[1-9][0-9]{0,19}");

    private Keys() {}

    /** Returns a stored number's key. That of a uint64, or of a float that is not whole, is its bits. */
    public static long read(ElementType type, boolean hasMissing, DirectBuffer buffer, int offset) {
        if (type.isFloat()) {
            return of(Elements.getDouble(type, buffer, offset));
        }
        long key = Elements.getLong(type, buffer, offset);
        return hasMissing && key == type.reserved() ? MISSING : key;
    }

    /** Returns the documented hash of an entry's one number, text or string of bytes. */
    public static long hash(Spans values, int entry, boolean hasMissing) {
        ElementType type = values.column().type();
        return type.isNumeric()
                ? KeyHash.of(read(type, hasMissing, values.buffer(entry), values.offset(entry)))
                : KeyHash.of(values.buffer(entry), values.offset(entry), values.byteLength(entry));
    }

    public static long of(double value) {
        return isWhole(value) ? (long) value : Double.doubleToLongBits(value);
    }

    static boolean isWhole(double value) {
        return (double) (long) value == value && value < 0x1p63;
    }

    /** Returns a whole number's key as text: its digits, or none if it is missing, as missing text has none. */
    static String name(ElementType type, long key) {
        return key == MISSING ? "" : Elements.box(type, key).toString();
    }

    /** Returns the key that has this {@link #name}, if one has. */
    public static OptionalLong ofName(String name) {
        if (name.isEmpty()) {
            return OptionalLong.of(MISSING);
        }
        if (!DIGITS.matcher(name).matches()) {
            return OptionalLong.empty();
        }
        BigInteger number = new BigInteger(name);
        return number.bitLength() <= (number.signum() < 0 ? Long.SIZE - 1 : Long.SIZE)
                ? OptionalLong.of(number.longValue())
                : OptionalLong.empty();
    }
}
