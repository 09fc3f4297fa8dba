package io.millrace.formats.internal;

import io.millrace.source.Access;
import io.millrace.source.DataFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Path;

/**
 * A {@link DataFile} for parsers that want a channel or a stream. Unlike the JDK's channels it survives interrupts, and
 * notices a file that changes while it is read.
 */
public final class DataChannel implements SeekableByteChannel {
    private final DataFile file;
    private volatile long position;
    private volatile boolean closed;

    private DataChannel(DataFile file) {
        this.file = file;
    }

    public static DataChannel open(Path path) throws IOException {
        return new DataChannel(DataFile.open(path, Access.POSITIONAL));
    }

    /** Returns a little-endian copy of some bytes, and leaves the position as it is. */
    public ByteBuffer read(long from, long length) throws IOException {
        return file.read(from, length);
    }

    /** Fills what remains of a buffer from a place in the file, and leaves the position as it is. */
    public void read(long from, ByteBuffer target) throws IOException {
        file.read(from, target);
    }

    /** Returns a channel with a position of its own, for another thread. Only this one is to be closed. */
    public DataChannel viewFrom(long from) {
        DataChannel view = new DataChannel(file);
        view.position = from;
        return view;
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
