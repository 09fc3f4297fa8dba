package io.millrace.internal.assembly;

import io.millrace.internal.hash.KeyHash;
import org.agrona.DirectBuffer;

/** Numbers a value by its unsigned hash, modulo a size. Trained models depend on it, so it can never change. */
public final class Buckets implements Numbering {
    private final int size;
    private final long reciprocal;

    public Buckets(int size) {
        this.size = size;
        reciprocal = Long.divideUnsigned(-1, size);
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public int ofText(DirectBuffer buffer, int offset, int length) {
        return remainder(KeyHash.of(buffer, offset, length));
    }

    @Override
    public int ofKey(long key) {
        return remainder(KeyHash.of(key));
    }

    /** Barrett's reduction, which needs no division. The unsigned product gives the quotient, or one less. */
    private int remainder(long hash) {
        long quotient = Math.multiplyHigh(hash, reciprocal) + (hash >> 63 & reciprocal) + (reciprocal >> 63 & hash);
        long rest = hash - (quotient + 1) * size;
        return (int) (rest + (rest >> 63 & size));
    }
}
