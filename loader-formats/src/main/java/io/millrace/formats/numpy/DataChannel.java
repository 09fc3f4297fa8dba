package io.millrace.formats.numpy;

import io.millrace.source.Access;
import io.millrace.source.DataFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Path;

/**
 * A {@link DataFile} for the zip reader, which wants a channel. Unlike the JDK's channels it survives interrupts, and
 * notices a file that changes while it is read.
 */
final class DataChannel implements SeekableByteChannel {
    private final DataFile file;
    private volatile long position;
    private volatile boolean closed;

    private DataChannel(DataFile file) {
        this.file = file;
    }

    static DataChannel open(Path path) throws IOException {
        return new DataChannel(DataFile.open(path, Access.POSITIONAL));
    }

    @Override
    public int read(ByteBuffer target) throws IOException {
        long from = position;
        if (from >= size()) {
            return -1;
        }
        int count = (int) Math.min(target.remaining(), size() - from);
        file.read(from, target.slice(target.position(), count));
        target.position(target.position() + count);
        position = from + count;
        return count;
    }

    @Override
    public long position() {
        return position;
    }

    @Override
    public DataChannel position(long newPosition) {
        position = newPosition;
        return this;
    }

    @Override
    public long size() {
        return file.size();
    }

    @Override
    public int write(ByteBuffer source) {
        throw new NonWritableChannelException();
    }

    @Override
    public DataChannel truncate(long size) {
        throw new NonWritableChannelException();
    }

    @Override
    public boolean isOpen() {
        return !closed;
    }

    @Override
    public void close() throws IOException {
        closed = true;
        file.close();
    }
}
