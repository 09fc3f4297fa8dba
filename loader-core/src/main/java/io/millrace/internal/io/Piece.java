package io.millrace.internal.io;

import io.millrace.schema.DataException;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicInteger;
import org.agrona.concurrent.UnsafeBuffer;

/** Off-heap memory that shows part of a {@link Storage}, and leads whoever holds it back there. */
public final class Piece extends UnsafeBuffer {
    private static final ByteBuffer NOTHING = ByteBuffer.allocateDirect(0);

    private static final AtomicInteger DISCARDS = new AtomicInteger();

    private final Storage storage;
    private final Piece[] alone = {this};
    private volatile boolean pinned;
    private volatile boolean discarded;

    Piece(Storage storage, ByteBuffer memory) {
        super(memory);
        this.storage = storage;
    }

    /** Returns the pieces of a storage that has nothing in memory. */
    public static Piece[] none(Storage storage) {
        return new Piece(storage, NOTHING).alone;
    }

    /** Copies bytes out of the pieces of the file called {@code name}. */
    static void copy(Piece[] pieces, long position, ByteBuffer target, String name) throws DataException {
        try {
            for (long at = position; target.hasRemaining(); ) {
                Piece piece = pieces[Storage.pieceOf(at)];
                int length = Math.min(target.remaining(), piece.capacity() - Storage.offsetInPiece(at));
                piece.getBytes(Storage.offsetInPiece(at), target, length);
                at += length;
            }
        } catch (InternalError e) {
            throw Faults.explain(name, e);
        } finally {
            Reference.reachabilityFence(pieces);
        }
    }

    /** Says that a raw buffer now shows these bytes. No check guards that, so they must never be discarded. */
    public void pin() {
        if (!pinned) {
            pinned = true;
        }
    }

    /** Tells whether the bytes were a temporary file's and have been given back, so that they may read as zeros. */
    public boolean isDiscarded() {
        return discarded;
    }

    /** Returns a number that changes whenever any piece is discarded. */
    static int discards() {
        return DISCARDS.get();
    }

    Piece[] alone() {
        return alone;
    }

    Storage storage() {
        return storage;
    }

    /** Refuses further use, and tells whether the bytes may go. */
    boolean discard() {
        discarded = true;
        DISCARDS.incrementAndGet();
        return !pinned;
    }
}
