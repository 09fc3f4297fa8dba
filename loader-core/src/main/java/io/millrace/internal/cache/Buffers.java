package io.millrace.internal.cache;

import io.millrace.internal.io.DirectMemory;
import io.millrace.internal.threads.Idle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Direct buffers for ranges on their way to the cache, in sizes that double. For many threads. */
final class Buffers {
    /** Each size holds a block of a power of two, with the pages that it reaches into. */
    static final int LARGEST_USUAL_BYTES = 2304 << 10;

    private static final int SMALLEST_BYTES = LARGEST_USUAL_BYTES >> 7;

    private final Map<Integer, Idle<ByteBuffer>> bySize = new ConcurrentHashMap<>();

    /** Returns a little-endian buffer with its limit at some length. */
    ByteBuffer take(long length) {
        int size = SMALLEST_BYTES;
        while (size < length) {
            size = Math.multiplyExact(size, 2);
        }
        return idle(size).take().clear().limit((int) length).order(ByteOrder.LITTLE_ENDIAN);
    }

    void give(ByteBuffer buffer) {
        idle(buffer.capacity()).give(buffer);
    }

    private Idle<ByteBuffer> idle(int size) {
        return bySize.computeIfAbsent(size, bytes -> new Idle<>(() -> DirectMemory.allocate(bytes)));
    }
}
