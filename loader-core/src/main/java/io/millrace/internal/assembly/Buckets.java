package io.millrace.internal.assembly;

import org.agrona.DirectBuffer;
import io.millrace.internal.hash.KeyHash;

/** Numbers a value by its hash, modulo a size. Trained models depend on it, so it can never change. */
public record Buckets(int size) implements Numbering {
    @Override
    public int ofText(DirectBuffer buffer, int offset, int length) {
        return (int) Long.remainderUnsigned(KeyHash.of(buffer, offset, length), size);
    }

    @Override
    public int ofKey(long key) {
        return (int) Long.remainderUnsigned(KeyHash.of(key), size);
    }
}
