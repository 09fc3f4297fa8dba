package io.millrace.formats.internal;

import io.millrace.source.DataFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;

/** Some bytes of a file, for a parser that wants a stream. It does not buffer, and closing it leaves the file open. */
public final class RangeStream extends InputStream {
    private final DataFile file;
    private final long end;
    private long position;

    public RangeStream(DataFile file, long start, long bytes) {
        this.file = file;
        position = start;
        end = start + bytes;
    }

    /** Returns where in the file the next byte is. */
    public long position() {
        return position;
    }

    @Override
    public int available() {
        return (int) Math.min(end - position, Integer.MAX_VALUE);
    }

    @Override
    public int read() throws IOException {
        return position == end ? -1 : file.read(position++, 1).get() & 0xff;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        int count = Math.min(length, available());
        file.read(position, ByteBuffer.wrap(bytes, offset, count));
        position += count;
        return count == 0 && length > 0 ? -1 : count;
    }
}
