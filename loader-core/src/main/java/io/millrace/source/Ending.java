package io.millrace.source;

import io.millrace.internal.memory.Faults;
import io.millrace.schema.DataException;
import java.io.IOException;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The last 16 bytes that a file had on opening. Looking at them again shows, for two loads, that another program has cut
 * the file short or written over it, as {@code cp} does. A {@code .mill} file ends with the checksum of all its
 * checksums, so for it this notices any other content.
 */
final class Ending {
    private static final int BYTES = 2 * Long.BYTES;
    // By position a look costs as much as reading a record, so looks are spaced out.
    private static final long PAUSE_NANOS = 100_000;

    private final Descriptor file;
    private final long position;
    private final ByteBuffer bytes;
    private final long first;
    private final long second;
    private volatile long lastLookNanos = System.nanoTime() - PAUSE_NANOS;

    Ending(Descriptor file, Access access) throws IOException {
        this.file = file;
        position = access == Access.IN_MEMORY ? -1 : file.size() - BYTES;
        bytes = ByteBuffer.allocate(BYTES).order(ByteOrder.LITTLE_ENDIAN);
        if (position >= 0) {
            file.read(position, bytes);
        }
        first = bytes.getLong(0);
        second = bytes.getLong(Long.BYTES);
    }

    /** Refuses a file that ends otherwise now. Takes its mapped pieces, or null if it is read by position. */
    void check(UnsafeBuffer @Nullable [] pieces) throws IOException {
        try {
            if (position < 0 || (pieces == null ? isSameByPosition() : isSameIn(pieces))) {
                return;
            }
            Faults.raise();
        } catch (InternalError e) {
            throw Faults.explain(file.toString(), e);
        }
        throw new DataException(file + " was cut short or written over while being read; open it again, and replace"
                + " a file that is in use only by renaming another onto it");
    }

    private boolean isSameIn(UnsafeBuffer[] pieces) {
        UnsafeBuffer piece = pieces[(int) (position >>> DataFile.PIECE_SHIFT)];
        int offset = (int) position & (DataFile.PIECE_BYTES - 1);
        try {
            return piece.getLong(offset) == first && piece.getLong(offset + Long.BYTES) == second;
        } finally {
            Reference.reachabilityFence(piece);
        }
    }

    private boolean isSameByPosition() throws IOException {
        long now = System.nanoTime();
        if (now - lastLookNanos < PAUSE_NANOS) {
            return true;
        }
        synchronized (bytes) {
            file.read(position, bytes.clear());
            boolean same = bytes.getLong(0) == first && bytes.getLong(Long.BYTES) == second;
            lastLookNanos = same ? now : now - PAUSE_NANOS;
            return same;
        }
    }
}
