package io.millrace.internal.assembly;

import io.millrace.internal.kernel.Destination;
import io.millrace.internal.memory.DirectMemory;
import io.millrace.schema.Limits;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** A 64-byte-aligned, native-order direct buffer that grows as needed. An outgrown one is left to the collector. */
public final class Memory {
    private static final int ALIGNMENT = 64;
    private static final ByteBuffer NOTHING = ByteBuffer.allocateDirect(0);

    private final Destination destination = new Destination();
    private ByteBuffer buffer = NOTHING;

    /** Returns the buffer. It is the same object until it grows, and its position and limit mean nothing. */
    public ByteBuffer buffer() {
        return buffer;
    }

    Destination reserve(int bytes) {
        if (bytes > buffer.capacity()) {
            long wanted = buffer.capacity() == 0 ? bytes : bytes + bytes / 4L;
            int capacity = (int) Math.min(wanted, Limits.TENSOR_BYTES) + 2 * ALIGNMENT;
            buffer = DirectMemory.allocate(capacity).alignedSlice(ALIGNMENT).order(ByteOrder.nativeOrder());
            destination.wrap(buffer);
        }
        return destination;
    }
}
