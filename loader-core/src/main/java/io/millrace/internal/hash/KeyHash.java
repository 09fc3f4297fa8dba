package io.millrace.internal.hash;

import org.agrona.DirectBuffer;

/**
 * Hashes a value that names something, such as a user. It is documented and stored splits depend on it, so it can never
 * change. A whole number has one hash in every numeric type, since a missing value can turn integers into floats.
 */
public final class KeyHash {
    private static final long FNV_OFFSET = 0xcbf29ce484222325L;
    private static final long FNV_PRIME = 0x100000001b3L;

    private KeyHash() {}

    /** Takes an integer; for a uint64, its bits. */
    public static long of(long key) {
        return Hash.of(0, key);
    }

    /** Takes a float, or NaN for a missing number of any type. */
    public static long of(double key) {
        long whole = (long) key;
        return of((double) whole == key && key < 0x1p63 ? whole : Double.doubleToLongBits(key));
    }

    /** Takes UTF-8 or bytes, which FNV-1a makes an integer. */
    public static long of(DirectBuffer key, int offset, int length) {
        long state = FNV_OFFSET;
        for (int at = offset; at < offset + length; at++) {
            state = (state ^ (key.getByte(at) & 0xff)) * FNV_PRIME;
        }
        return of(state);
    }
}
