package io.millrace.source;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.UUID;

/**
 * A file that appears whole or not at all. Bytes go to a hidden file beside the target, which {@link #commit} syncs
 * and renames; closing without that deletes it. For one thread at a time.
 */
public final class AtomicFile extends OutputStream {
    // Whole, aligned 2 MiB writes let Linux cache the file in huge pages, which shuffled reads gain from.
    private static final int BUFFER_BYTES = 2 << 20;
    private static final int FIRST_BUFFER_BYTES = 16 << 10;
    private static final System.Logger LOG = System.getLogger("io.millrace");

    private final Path target;
    private final Path partial;
    private final boolean replace;
    private final FileChannel channel;
    private ByteBuffer buffer = ByteBuffer.allocate(FIRST_BUFFER_BYTES);
    private long flushedBytes;

    private AtomicFile(Path target, boolean replace) throws IOException {
        this.target = target;
        this.replace = replace;
        partial = target.resolveSibling(".millrace-" + UUID.randomUUID() + ".partial");
        channel = FileChannel.open(partial, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    }

    /** Starts a file. Unless {@code replace} is set, a target that exists is refused, now and on commit. */
    public static AtomicFile create(Path target, boolean replace) throws IOException {
        Platform.check();
        if (Files.isDirectory(target)) {
            throw new IOException(target + " is a folder; name a file to write");
        }
        if (!replace && Files.exists(target)) {
            throw new FileAlreadyExistsException(target.toString(), null, "it already exists");
        }
        if (!Files.isDirectory(folderOf(target))) {
            throw new NoSuchFileException(target.toString(), null, "its folder does not exist");
        }
        return new AtomicFile(target, replace);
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

    /** Makes the file durable and puts it in place. */
    public void commit() throws IOException {
        drain();
        channel.force(true);
        publish();
        try (FileChannel folder = FileChannel.open(folderOf(target))) {
            folder.force(true);
        } catch (IOException e) {
            LOG.log(Level.DEBUG, "this file system cannot sync the folder of " + target, e);
        }
    }

    /** Puts the file in place without waiting for the disk: for temporary files. */
    public void publish() throws IOException {
        drain();
        channel.close();
        if (replace) {
            Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
        } else {
            Files.move(partial, target);
        }
    }

    /** Discards the file, unless it was committed. */
    @Override
    public void close() throws IOException {
        try {
            channel.close();
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    private static Path folderOf(Path file) {
        return file.toAbsolutePath().resolveSibling(".");
    }

    private void makeRoom() throws IOException {
        if (buffer.hasRemaining()) {
            return;
        }
        if (buffer.capacity() < BUFFER_BYTES) {
            buffer = ByteBuffer.allocateDirect(BUFFER_BYTES).put(buffer.flip());
        } else {
            drain();
        }
    }

    private void drain() throws IOException {
        writeAt(flushedBytes, buffer.flip());
        flushedBytes += buffer.limit();
        buffer.clear();
    }

    private void writeAt(long position, ByteBuffer bytes) throws IOException {
        try {
            for (long at = position; bytes.hasRemaining(); ) {
                at += channel.write(bytes, at);
            }
        } catch (IOException e) {
            close(); // A file with a gap must never be committed.
            throw new IOException(
                    target + " could not be written: " + (e.getMessage() == null ? e : e.getMessage()), e);
        }
    }
}
