package io.millrace.formats.internal.unindexed;

import io.millrace.source.DataFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Reads little-endian words on a walk through a file, without reading the large values between. For one thread. */
public final class WordReader {
    private static final int WINDOW_BYTES = 16 << 10;
    // After a long step the next is probably long too, so only a little is read.
    private static final int GLANCE_BYTES = 64;
    private static final int LONG_STEP_BYTES = 1024;

    private final DataFile file;
    private final ByteBuffer window = ByteBuffer.allocate(WINDOW_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    private long windowStart;
    private int windowBytes;
    private long previous;

    public WordReader(DataFile file) {
        this.file = file;
    }

    public long unsignedInt(long position) throws IOException {
        return Integer.toUnsignedLong(window.getInt(reach(position, Integer.BYTES)));
    }

    public long signedLong(long position) throws IOException {
        return window.getLong(reach(position, Long.BYTES));
    }

    /** Brings some bytes into the window, and returns where they are in it. */
    private int reach(long position, int bytes) throws IOException {
        if (position < windowStart || position - windowStart > windowBytes - bytes) {
            int wanted = position - previous > LONG_STEP_BYTES ? GLANCE_BYTES : WINDOW_BYTES;
            windowBytes = 0;
            file.read(position, window.clear().limit((int) Math.max(bytes, Math.min(wanted, file.size() - position))));
            windowStart = position;
            windowBytes = window.limit();
        }
        previous = position;
        return (int) (position - windowStart);
    }
}
