package io.millrace.source;

import io.millrace.schema.DataException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/**
 * A file's channel, reopened as needed. A channel closes when a reading thread is interrupted, and a pooled one when
 * too many others are open. If by then the path has come to mean another file, or none, reads go on through an
 * {@link Anchor}; a pooled file has none, and is refused.
 */
final class Descriptor {
    private static final int MAX_POOLED = 64;
    // Oldest first. Its lock also guards opening and closing.
    private static final Set<Descriptor> POOL = new LinkedHashSet<>();

    private final Path path;
    private final BasicFileAttributes identity;
    private boolean pooled;
    private boolean mapped;
    private boolean closed;
    private volatile @Nullable FileChannel channel;
    private volatile @Nullable Anchor anchor;
    private volatile boolean pathLost;

    // It takes its arguments rather than capturing them, so that a read allocates nothing. The channel is null if the
    // path is lost.
    private interface Operation<T> {
        int on(Descriptor file, @Nullable FileChannel channel, T argument, long position) throws IOException;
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
            opened = openIfStill(before, !pooled && path.getFileSystem().equals(FileSystems.getDefault()));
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
        Operation<List<MappedByteBuffer>> map = (file, open, result, at) -> {
            if (open == null || open.size() < at + length) {
                throw changed();
            }
            result.add(open.map(FileChannel.MapMode.READ_ONLY, at, length));
            return 0;
        };
        List<MappedByteBuffer> result = new ArrayList<>();
        retrying(map, result, position);
        mapped = true;
        return result.get(0);
    }

    void read(long position, ByteBuffer target) throws IOException {
        int start = target.position();
        while (target.hasRemaining()) {
            if (retrying(Descriptor::readSome, target, position - start) < 0) {
                throw new DataException(path + " had " + size() + " bytes and was cut short while being read");
            }
        }
    }

    /** Gives the descriptors up; any later one comes from the pool. */
    void release() throws IOException {
        synchronized (POOL) {
            pooled = true;
            POOL.remove(this);
            Closeable[] held = {channel, anchor};
            channel = null;
            anchor = null;
            pathLost = false;
            CloseHelper.closeAll(held);
        }
    }

    void close() throws IOException {
        synchronized (POOL) {
            if (mapped && !closed) {
                Mappings.noteChange();
            }
            closed = true;
            release();
        }
    }

    @Override
    public String toString() {
        return path.toString();
    }

    /** Follows the buffer's position, since a read can deliver bytes and still be interrupted. */
    private int readSome(@Nullable FileChannel open, ByteBuffer target, long origin) throws IOException {
        if (open != null) {
            return open.read(target, origin + target.position());
        }
        Anchor held = anchor;
        if (held == null) {
            throw new ClosedChannelException();
        }
        return held.read(target, origin + target.position());
    }

    private <T> int retrying(Operation<T> operation, T argument, long position) throws IOException {
        boolean interrupted = false;
        try {
            while (true) {
                interrupted |= Thread.interrupted();
                try {
                    return operation.on(this, channel(), argument, position);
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

    private @Nullable FileChannel channel() throws IOException {
        FileChannel open = channel;
        if (pathLost || (open != null && open.isOpen())) {
            return open;
        }
        synchronized (POOL) {
            if (closed) {
                throw new IllegalStateException(path + " is closed");
            }
            open = channel;
            return open != null && open.isOpen() ? open : reopen();
        }
    }

    private @Nullable FileChannel reopen() throws IOException {
        FileChannel opened;
        try {
            opened = openIfStill(identity, false);
        } catch (NoSuchFileException e) {
            opened = null;
        }
        if (opened != null) {
            adopt(opened);
        } else if (anchor == null) {
            throw changed();
        } else {
            channel = null;
            pathLost = true;
        }
        return opened;
    }

    private @Nullable FileChannel openIfStill(BasicFileAttributes expected, boolean anchored) throws IOException {
        FileChannel opened = FileChannel.open(path);
        Anchor held = null;
        boolean same = false;
        try {
            held = anchored ? new Anchor(path) : null;
            BasicFileAttributes now = Files.readAttributes(path, BasicFileAttributes.class);
            same = Objects.equals(now.fileKey(), expected.fileKey())
                    && now.size() == expected.size()
                    && now.lastModifiedTime().equals(expected.lastModifiedTime());
        } finally {
            if (!same) {
                CloseHelper.closeAll(opened, held);
            } else if (anchored) {
                anchor = held;
            }
        }
        return same ? opened : null;
    }

    private void adopt(FileChannel opened) throws IOException {
        channel = opened;
        if (pooled && POOL.add(this) && POOL.size() > MAX_POOLED) {
            POOL.iterator().next().release();
        }
    }

    private DataException changed() {
        return new DataException(path + " was changed or deleted while being read; open it again");
    }
}
