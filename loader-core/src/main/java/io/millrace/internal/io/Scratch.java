package io.millrace.internal.io;

import io.millrace.schema.Limits;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.agrona.concurrent.UnsafeBuffer;

/** Room for values that cannot be shown in place. It grows to what one load needs, and is then reused. */
public final class Scratch {
    private ByteBuffer block = ByteBuffer.allocate(0);
    private UnsafeBuffer[] buffer = {};
    private int usedBytes;

    public void clear() {
        usedBytes = 0;
    }

    public boolean isClear() {
        return usedBytes == 0;
    }

    /** Returns the current block, with its position and limit around fresh room. Earlier room stays as it is. */
    public ByteBuffer take(int bytes) {
        return take(0, bytes, 0);
    }

    /** Like {@link #take(int)}, with so many bytes of the block before and after the room. Those are not its own. */
    public ByteBuffer take(int before, int bytes, int after) {
        usedBytes = Math.max(usedBytes, before);
        if (bytes + after > block.capacity() - usedBytes || buffer.length == 0) {
            int capacity = (int) Math.min(2L * block.capacity() + before + bytes + after, Limits.RECORD_BYTES);
            block = DirectMemory.allocate(capacity);
            buffer = new UnsafeBuffer[] {new UnsafeBuffer(block)};
            usedBytes = before;
        }
        block.order(ByteOrder.LITTLE_ENDIAN).limit(usedBytes + bytes).position(usedBytes);
        usedBytes += bytes;
        return block;
    }

    /** Returns the block that the last room was taken from, as a group for an {@link AddressTable}. */
    public UnsafeBuffer[] group() {
        return buffer;
    }
}
