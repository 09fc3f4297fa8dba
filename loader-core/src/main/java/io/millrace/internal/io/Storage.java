package io.millrace.internal.io;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of one file, wherever they are kept. For many threads. Callers check their ranges against the size.
 *
 * <p>Bytes that can be read in place are shown as {@link Piece}s that start 1 GiB apart. All others are {@link #read}.
 */
public interface Storage extends Closeable {
    int PIECE_SHIFT = 30;
    int PIECE_BYTES = 1 << PIECE_SHIFT;

    /** Reads a file's checksums again, and throws if its content has changed. */
    interface Recheck {
        void run() throws IOException;
    }

    long size();

    /** Returns the pieces, of which there is at least one. It is empty if nothing can be read in place. */
    Piece[] pieces();

    /** Fills what remains of {@code target} with the bytes from a position on. */
    void read(long position, ByteBuffer target) throws IOException;

    /** Returns memory that shows a verified range for the moment, if there is some. It never waits. */
    default @Nullable Loan lend(long position, int length) {
        return null;
    }

    /** Brings a range near, in large reads, unless it is there. */
    default void readAhead(long start, long end) throws IOException {}

    /**
     * Throws if what has been read so far may not be what the file held on opening.
     *
     * @param nanos the time now
     * @param files how many files the caller is confirming, which decides how often each gets a costly look
     */
    default void confirm(long nanos, int files) throws IOException {}

    /** Lets a file with a new modification time pass if a recheck finds the same content. */
    default void recheckWith(Recheck recheck) {}

    static int pieceOf(long position) {
        return (int) (position >>> PIECE_SHIFT);
    }

    static int offsetInPiece(long position) {
        return (int) position & (PIECE_BYTES - 1);
    }
}
