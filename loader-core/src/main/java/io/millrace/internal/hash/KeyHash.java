package io.millrace.internal.hash;

import org.agrona.DirectBuffer;

/**
 * Hashes a value that names something, such as a user. It is documented and stored splits depend on it, so it can never
 * change.
 */
public final class KeyHash {
    private static final long FNV_OFFSET = 0xcbf29ce484222325L;
    private static final long FNV_PRIME = 0x100000001b3L;

    private KeyHash() {}

    /** Takes the 64 bits that stand for a number. */
    public static long of(long key) {
        return Hash.of(0, key);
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
