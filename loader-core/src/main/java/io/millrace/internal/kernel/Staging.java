package io.millrace.internal.kernel;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/** One block of memory seen as each Java type, which turns an array into little-endian bytes with one bulk copy. */
public record Staging(
        DirectBuffer bytes,
        ShortBuffer shorts,
        IntBuffer ints,
        LongBuffer longs,
        FloatBuffer floats,
        DoubleBuffer doubles) {

    public static Staging of(int capacity) {
        ByteBuffer all = ByteBuffer.allocate(capacity).order(ByteOrder.LITTLE_ENDIAN);
        return new Staging(
                new UnsafeBuffer(all),
                all.asShortBuffer(),
                all.asIntBuffer(),
                all.asLongBuffer(),
                all.asFloatBuffer(),
                all.asDoubleBuffer());
    }
}
