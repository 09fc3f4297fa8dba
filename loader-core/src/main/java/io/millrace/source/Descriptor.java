package io.millrace.source;

import io.millrace.schema.DataException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A file's channel, reopened as needed. A channel closes when a reading thread is interrupted, and a pooled one when
 * too many others are open. A path that has come to mean another file is refused.
 */
final class Descriptor {
    private static final int MAX_POOLED = 64;
    // Oldest first. Its lock also guards opening and closing.
    private static final Set<Descriptor> POOL = new LinkedHashSet<>();

    private final Path path;
    private final BasicFileAttributes identity;
    private boolean pooled;
    private boolean closed;
    private volatile @Nullable FileChannel channel;

    // It takes its arguments rather than capturing them, so that a read allocates nothing.
    private interface Operation<T> {
        int on(FileChannel channel, T argument, long position) throws IOException;
    }

    Descriptor(Path path, boolean pooled) throws IOException {
        this.path = path;
        this.pooled = pooled;
        BasicFileAttributes before;
        FileChannel opened;
        do { // until no one has replaced the file between looking at it and opening it
            before = Files.readAttributes(path, BasicFileAttributes.class);
            if (!before.isRegularFile()) {
                throw new DataException(path + " is not a regular file; save its content to one first");
            }
            opened = openIfStill(before);
        } while (opened == null);
        identity = before;
        synchronized (POOL) {
            adopt(opened);
        }
    }

    long size() {
        return identity.size();
    }

    MappedByteBuffer map(long position, long length) throws IOException {
        Operation<List<MappedByteBuffer>> map = (open, result, at) -> {
            result.add(open.map(FileChannel.MapMode.READ_ONLY, at, length));
            return 0;
        };
        List<MappedByteBuffer> result = new ArrayList<>();
        retrying(map, result, position);
        return result.get(0);
    }

    void read(long position, ByteBuffer target) throws IOException {
        int start = target.position();
        // A retry follows the buffer's position: a read can deliver bytes and still be interrupted.
        while (target.hasRemaining()) {
            if (retrying((open, to, origin) -> open.read(to, origin + to.position()), target, position - start) < 0) {
                throw new DataException(path + " had " + size() + " bytes and was cut short while being read");
            }
        }
    }

    /** Gives the channel up; any later one comes from the pool. */
    void release() throws IOException {
        synchronized (POOL) {
            pooled = true;
            POOL.remove(this);
            FileChannel open = channel;
            channel = null;
            if (open != null) {
                open.close();
            }
        }
    }

    void close() throws IOException {
        synchronized (POOL) {
            closed = true;
            release();
        }
    }

    @Override
    public String toString() {
        return path.toString();
    }

    private <T> int retrying(Operation<T> operation, T argument, long position) throws IOException {
        boolean interrupted = false;
        try {
            while (true) {
                interrupted |= Thread.interrupted();
                try {
                    return operation.on(channel(), argument, position);
                } catch (ClosedChannelException e) {
                    // The next turn reopens it.
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private FileChannel channel() throws IOException {
        FileChannel open = channel;
        if (open != null && open.isOpen()) {
            return open;
        }
        synchronized (POOL) {
            if (closed) {
                throw new IllegalStateException(path + " is closed");
            }
            open = channel;
            if (open == null || !open.isOpen()) {
                open = openIfStill(identity);
                if (open == null) {
                    throw new DataException(path + " was changed while being read; open it again");
                }
                adopt(open);
            }
            return open;
        }
    }

    private @Nullable FileChannel openIfStill(BasicFileAttributes expected) throws IOException {
        FileChannel opened = FileChannel.open(path);
        boolean same = false;
        try {
            BasicFileAttributes now = Files.readAttributes(path, BasicFileAttributes.class);
            same = Objects.equals(now.fileKey(), expected.fileKey())
                    && now.size() == expected.size()
                    && now.lastModifiedTime().equals(expected.lastModifiedTime());
            return same ? opened : null;
        } finally {
            if (!same) {
                opened.close();
            }
        }
    }

    private void adopt(FileChannel opened) throws IOException {
        channel = opened;
        if (pooled && POOL.add(this) && POOL.size() > MAX_POOLED) {
            POOL.iterator().next().release();
        }
    }
}
