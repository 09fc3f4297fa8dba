package io.millrace.formats.internal.ipc;

import io.millrace.source.DataFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;

/** Reads one buffer of an array, in any order. Reads that follow one another are served in growing pieces. For one thread. */
final class BufferReader {
    private static final int MIN_BYTES = 256;
    private static final int MAX_AHEAD_BYTES = 64 << 10;

    private final DataFile file;
    private final ArrowArray.Range range;
    private ByteBuffer bytes = ByteBuffer.allocate(0);
    private long start;
    private int ahead = MIN_BYTES;

    BufferReader(DataFile file, ArrowArray.Range range) {
        this.file = file;
        this.range = range;
    }

    /**
     * Makes some of the buffer's bytes available, and returns where they start in {@link #array}.
     *
     * @throws IndexOutOfBoundsException if they lie outside the buffer
     */
    int load(long offset, long length) throws IOException {
        if (offset < start || length < 0 || length > start + bytes.limit() - offset) {
            fill(Objects.checkFromIndexSize(offset, length, range.bytes()), length);
        }
        return (int) (offset - start);
    }

    byte[] array() {
        return bytes.array();
    }

    /** Returns one of the buffer's signed integers of a width. */
    long integer(long index, int width) throws IOException {
        int at = load(index * width, width);
        return switch (width) {
            case Byte.BYTES -> bytes.get(at);
            case Short.BYTES -> bytes.getShort(at);
            case Integer.BYTES -> bytes.getInt(at);
            default -> bytes.getLong(at);
        };
    }

    boolean bit(long index) throws IOException {
        return (integer(index >>> 3, 1) >>> (index & 7) & 1) != 0;
    }

    void readAhead(long offset, long length) throws IOException {
        file.readAhead(range.position() + offset, Math.min(length, range.bytes() - offset));
    }

    private void fill(long offset, long length) throws IOException {
        boolean follows = bytes.limit() == 0 || (offset >= start && offset <= start + bytes.limit() + MIN_BYTES);
        boolean whole = !follows && range.bytes() <= MAX_AHEAD_BYTES;
        ahead = follows ? Math.min(2 * ahead, MAX_AHEAD_BYTES) : MIN_BYTES;
        start = whole ? 0 : offset;
        long count = whole ? range.bytes() : Math.min(Math.max(length, ahead), range.bytes() - offset);
        if (count > bytes.capacity()) {
            bytes = file.read(range.position() + start, count);
        } else {
            file.read(range.position() + start, bytes.clear().limit((int) count));
        }
    }
}
