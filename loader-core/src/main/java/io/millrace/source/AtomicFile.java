package io.millrace.source;

import io.millrace.internal.io.DirectMemory;
import io.millrace.internal.io.Faults;
import io.millrace.internal.io.Interrupts;
import io.millrace.internal.io.Leftovers;
import io.millrace.internal.io.Platform;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A file that appears whole or not at all. Bytes go to a hidden file beside the target, which {@link #commit} syncs
 * and renames; closing without that deletes it, as do a failed write and the JVM's exit. A file that is replaced keeps its
 * permissions, and a link leads to the new file. An interrupt stops nothing. For one thread at a time.
 */
public final class AtomicFile extends OutputStream {
    // Whole, aligned 2 MiB writes let Linux cache the file in huge pages, which shuffled reads gain from.
    private static final int BUFFER_BYTES = 2 << 20;
    private static final int FIRST_BUFFER_BYTES = 16 << 10;
    private static final int SYNC_BYTES = 8 << 20;
    private static final int MAX_LINKS = 40;
    private static final System.Logger LOG = System.getLogger("io.millrace");

    private final Path target;
    private final Path partial;
    private final boolean replace;
    private final @Nullable PosixFileAttributes replaced;
    private FileChannel channel;
    private boolean closed;
    private ByteBuffer buffer = ByteBuffer.allocate(FIRST_BUFFER_BYTES);
    private long flushedBytes;
    private @Nullable OrderedTasks<FileChannel> syncs;
    private long syncedBytes;

    private AtomicFile(Path target, boolean replace) throws IOException {
        this.target = target;
        this.replace = replace;
        PosixFileAttributeView view = Files.getFileAttributeView(target, PosixFileAttributeView.class);
        replaced = view != null && Files.exists(target) ? view.readAttributes() : null;
        partial = target.resolveSibling(".millrace-" + UUID.randomUUID() + ".partial");
        Leftovers.watch(partial);
        try {
            channel = FileChannel.open(
                    partial,
                    Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE),
                    replaced == null
                            ? new FileAttribute<?>[0]
                            : new FileAttribute<?>[] {
                                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"))
                            });
        } catch (IOException e) {
            Leftovers.forget(partial);
            throw e;
        }
    }

    /** Starts a file. Unless {@code replace} is set, a target that exists is refused, now and on commit. */
    public static AtomicFile create(Path path, boolean replace) throws IOException {
        Platform.check();
        if (Files.exists(path) && !Files.isDirectory(path) && !Files.isRegularFile(path)) {
            throw new IOException(path + " is a device or a pipe; name a file to write");
        }
        Path target = followLinks(path);
        if (Files.isDirectory(target)) {
            throw new IOException(target + " is a folder; name a file to write");
        }
        if (!replace && Files.exists(target)) {
            throw new FileAlreadyExistsException(path.toString(), null, "it already exists");
        }
        if (!Files.isDirectory(folderOf(target))) {
            throw new NoSuchFileException(target.toString(), null, "its folder does not exist");
        }
        return new AtomicFile(target, replace);
    }

    /** Sends bytes to the disk while later ones are written, so that {@link #commit} has little left to wait for. */
    public void syncWhileWriting() {
        if (syncs == null && Runtime.getRuntime().availableProcessors() > 1) {
            syncs = new OrderedTasks<>(target.toString(), 1, synced -> {});
        }
    }

    /** Returns how many bytes have been written. */
    public long position() {
        return flushedBytes + buffer.position();
    }

    @Override
    public void write(int value) throws IOException {
        makeRoom();
        buffer.put((byte) value);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        write(ByteBuffer.wrap(bytes, offset, length));
    }

    /** Writes, and consumes, the remaining bytes. */
    public void write(ByteBuffer bytes) throws IOException {
        while (bytes.hasRemaining()) {
            makeRoom();
            int length = Math.min(bytes.remaining(), buffer.remaining());
            buffer.put(buffer.position(), bytes, bytes.position(), length).position(buffer.position() + length);
            bytes.position(bytes.position() + length);
        }
    }

    /** Writes over bytes that were written before, such as a header whose counts are known last. */
    public void overwrite(long position, ByteBuffer bytes) throws IOException {
        drain();
        writeAt(position, bytes);
    }

    /** Returns where the bytes so far can be read, until the file is put in place or discarded. */
    public Path hiddenPath() throws IOException {
        drain();
        return partial;
    }

    /** Makes the file durable and puts it in place. */
    public void commit() throws IOException {
        drain();
        try {
            Interrupts.survive(() -> sync(channel()));
            if (syncs != null) {
                syncs.finish();
            }
        } catch (IOException e) {
            throw failure(e); // A second sync would succeed without the bytes that the first one lost.
        }
        publish();
        try {
            Interrupts.survive(() -> {
                try (FileChannel folder = FileChannel.open(folderOf(target))) {
                    return sync(folder);
                }
            });
        } catch (IOException e) {
            LOG.log(Level.DEBUG, "this file system cannot sync the folder of " + target, e);
        }
    }

    /** Puts the file in place without waiting for the disk: for temporary files. */
    public void publish() throws IOException {
        drain();
        try {
            // What was written may have come from a mapping that has lost its file.
            closed = true;
            Faults.guard("its input", FileChannel::close, channel);
            if (replaced != null) {
                inherit(replaced);
            }
        } catch (IOException e) {
            throw failure(e);
        }
        if (replace) {
            Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
        } else {
            moveUnlessTaken();
        }
        Leftovers.forget(partial);
    }

    /** Discards the file, unless it was committed. */
    @Override
    public void close() throws IOException {
        closed = true;
        try {
            if (syncs != null) {
                syncs.close();
            }
            channel.close();
        } finally {
            Files.deleteIfExists(partial);
            Leftovers.forget(partial);
        }
    }

    private static Path followLinks(Path path) throws IOException {
        Path target = path;
        for (int links = 0; Files.isSymbolicLink(target); links++) {
            if (links == MAX_LINKS) {
                throw new IOException(path + " is a link that leads in a circle");
            }
            target = target.resolveSibling(Files.readSymbolicLink(target));
        }
        return target;
    }

    private static FileChannel sync(FileChannel open) throws IOException {
        open.force(true);
        return open;
    }

    /** Takes on a file's owner and group where that is allowed. Another group gets none of the old one's rights. */
    private void inherit(PosixFileAttributes old) throws IOException {
        PosixFileAttributeView own = Files.getFileAttributeView(partial, PosixFileAttributeView.class);
        try {
            own.setGroup(old.group());
            own.setOwner(old.owner());
        } catch (IOException e) {
            LOG.log(Level.DEBUG, target + " cannot keep its owner or group", e);
        }
        String rights = PosixFilePermissions.toString(old.permissions());
        String others = rights.substring(6);
        boolean sameGroup = own.readAttributes().group().equals(old.group());
        try {
            own.setPermissions(
                    PosixFilePermissions.fromString(sameGroup ? rights : rights.substring(0, 3) + others + others));
        } catch (FileSystemException e) {
            LOG.log(Level.DEBUG, "this file system cannot set the permissions of " + target, e);
        }
    }

    private FileChannel channel() throws IOException {
        if (closed) {
            throw new IOException("it is closed, or an earlier write failed");
        }
        if (!channel.isOpen()) {
            channel = FileChannel.open(partial, StandardOpenOption.WRITE);
        }
        return channel;
    }

    private static Path folderOf(Path file) {
        return file.toAbsolutePath().resolveSibling(".");
    }

    /** A plain move looks first and then renames, over whatever has appeared in between. A link cannot. */
    private void moveUnlessTaken() throws IOException {
        try {
            Files.createLink(target, partial);
        } catch (IOException | UnsupportedOperationException e) {
            Files.move(partial, target); // It refuses a target that exists, and serves where there are no links.
        }
        Files.deleteIfExists(partial);
    }

    private void makeRoom() throws IOException {
        if (buffer.hasRemaining()) {
            return;
        }
        if (buffer.capacity() < BUFFER_BYTES) {
            buffer = DirectMemory.allocate(BUFFER_BYTES).put(buffer.flip());
        } else {
            drain();
        }
    }

    private void drain() throws IOException {
        writeAt(flushedBytes, buffer.flip());
        flushedBytes += buffer.limit();
        buffer.clear();
        if (syncs != null && flushedBytes - syncedBytes >= SYNC_BYTES) {
            syncedBytes = flushedBytes;
            try {
                syncs.submit(worker -> Interrupts.survive(this::syncApart));
            } catch (IOException e) {
                throw failure(e);
            }
        }
    }

    /** Syncs through a channel of its own, since an interrupt of the writing thread closes the other. */
    private FileChannel syncApart() throws IOException {
        try (FileChannel own = FileChannel.open(partial, StandardOpenOption.WRITE)) {
            own.force(false);
            return own;
        }
    }

    private void writeAt(long position, ByteBuffer bytes) throws IOException {
        long origin = position - bytes.position();
        try {
            do {
                Interrupts.survive(() -> channel().write(bytes, origin + bytes.position()));
            } while (bytes.hasRemaining());
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Discards the file, since one with a gap must never be committed. */
    private IOException failure(IOException cause) {
        IOException failure = new IOException(
                target + " could not be written: " + (cause.getMessage() == null ? cause : cause.getMessage()), cause);
        try {
            close();
        } catch (IOException e) {
            failure.addSuppressed(e);
        }
        return failure;
    }
}
