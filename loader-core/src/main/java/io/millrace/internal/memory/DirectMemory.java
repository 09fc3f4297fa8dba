package io.millrace.internal.memory;

import java.nio.ByteBuffer;

/** Allocates direct buffers. Left to itself, the JDK lets dead ones pile up to the size of the largest heap. */
public final class DirectMemory {
    private static final long MIN_SLACK_BYTES = 512 << 20;
    private static final Ledger LEDGER = new Ledger();

    private DirectMemory() {}

    public static ByteBuffer allocate(int bytes) {
        // A large heap is slow to collect, so it is collected less often.
        Runtime runtime = Runtime.getRuntime();
        LEDGER.collectIfGrown(Math.max(MIN_SLACK_BYTES, runtime.totalMemory() - runtime.freeMemory()));
        ByteBuffer buffer = ByteBuffer.allocateDirect(bytes);
        LEDGER.add(buffer, bytes);
        return buffer;
    }
}
