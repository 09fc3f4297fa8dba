package io.millrace.internal.cache;

import io.millrace.internal.io.Piece;
import io.millrace.internal.io.Storage;
import io.millrace.schema.DataException;
import io.millrace.source.Fingerprint;
import io.millrace.source.RemoteFile;
import java.io.IOException;
import java.nio.ByteBuffer;

/** The start and the end of a remote file, in the heap: all that opening it reads. For one thread. */
public final class HeadAndTail implements Storage {
    private static final int FIRST_GUESS_BYTES = 2048;
    private static final int CHECKSUM_BYTES = 16;

    final RemoteFile file;
    private final long size;
    private ByteBuffer head = ByteBuffer.allocate(FIRST_GUESS_BYTES);
    private ByteBuffer tail;

    /** Fetches the start. */
    public HeadAndTail(RemoteFile file) throws IOException {
        this.file = file;
        size = file.read(0, head);
        tail = head.flip().limit() == size ? head : ByteBuffer.allocate(0);
    }

    @Override
    public long size() {
        return size;
    }

    @Override
    public Piece[] pieces() {
        return Piece.none(this);
    }

    @Override
    public void read(long position, ByteBuffer target) throws IOException {
        int length = target.remaining();
        long beyondHead = position + length - head.limit();
        long beforeTail = size - tail.limit() - position;
        if (beyondHead > 0 && beyondHead < beforeTail) {
            head = joined(head, fetch(head.limit(), Math.max(beyondHead, head.limit())));
        } else if (beyondHead > 0 && beforeTail > 0) {
            long start = Math.max(0, Math.min(position, size - FIRST_GUESS_BYTES));
            tail = joined(fetch(start, size - tail.limit() - start), tail);
        }
        boolean inHead = position + length <= head.limit();
        target.put(
                inHead
                        ? head.slice((int) position, length)
                        : tail.slice((int) (position - size + tail.limit()), length));
    }

    @Override
    public void close() {}

    /**
     * Returns what the cache knows this content by. A {@code .mill} file ends with the checksum of all its checksums, so
     * that is used rather than a server's tag or time, which may be missing, coarse, or differ among mirrors.
     */
    long key() throws IOException {
        ByteBuffer last = ByteBuffer.allocate((int) Math.min(CHECKSUM_BYTES, size));
        read(size - last.capacity(), last);
        return new Fingerprint().add(file.name()).add(size).add(last.flip()).value();
    }

    static DataException changed(RemoteFile file) {
        return new DataException(
                file.name() + " was changed while being read; open it again, and give new data a new name");
    }

    private ByteBuffer fetch(long position, long length) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(Math.toIntExact(Math.min(length, size - position)));
        if (file.read(position, bytes) != size) {
            throw changed(file);
        }
        return bytes.flip();
    }

    private static ByteBuffer joined(ByteBuffer first, ByteBuffer second) {
        return ByteBuffer.allocate(first.limit() + second.limit())
                .put(first)
                .put(second)
                .flip();
    }
}
