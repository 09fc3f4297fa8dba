package io.millrace.formats.internal;

import io.millrace.schema.DataException;
import io.millrace.source.Access;
import io.millrace.source.DataFile;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.compress.compressors.CompressorException;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.apache.commons.io.input.ProxyInputStream;

/**
 * A file that is read from front to back, and so may be compressed by gzip, bzip2, xz or Zstandard. Its first bytes tell
 * which, never its name. Compressed streams that follow each other are all unpacked. A failed checksum, an early end or
 * anything after the last stream is a {@link DataException}.
 */
public final class StreamedFile extends ProxyInputStream {
    private static final int BUFFER_BYTES = 1 << 16;
    private static final int HEAD_BYTES = 4096;

    private static final int MAGIC_BYTES = 12;
    private static final Set<String> COMPRESSIONS = Set.of(
            CompressorStreamFactory.GZIP,
            CompressorStreamFactory.BZIP2,
            CompressorStreamFactory.XZ,
            CompressorStreamFactory.ZSTANDARD);

    private final DataFile file;
    private final RangeStream stored;

    private StreamedFile(DataFile file, RangeStream stored) throws IOException {
        super(content(file, stored));
        this.file = file;
        this.stored = stored;
    }

    public static StreamedFile open(Path path) throws IOException {
        DataFile file = DataFile.open(path, Access.POSITIONAL);
        try {
            return new StreamedFile(file, new RangeStream(file, 0, file.size()));
        } catch (IOException e) {
            file.close();
            throw unreadable(path, e);
        }
    }

    public static boolean isCompressed(ByteBuffer head) {
        return compression(head).isPresent();
    }

    /** Turns the first bytes of a file into those of its content: none, if they cannot be unpacked. */
    public static ByteBuffer unpackedHead(Path path, ByteBuffer head) throws IOException {
        if (!isCompressed(head)) {
            return head;
        }
        try (InputStream in = open(path)) {
            return ByteBuffer.wrap(in.readNBytes(HEAD_BYTES));
        } catch (DataException damaged) {
            return ByteBuffer.allocate(0);
        }
    }

    /** Returns how much of the file has been read, from 0 to 1. */
    public double share() {
        return (double) position() / (double) Math.max(1, file.size());
    }

    /** Returns how many of the file's own bytes have been read. */
    public long position() {
        return stored.position();
    }

    @Override
    public void close() throws IOException {
        try (file) {
            super.close();
        }
    }

    @Override
    protected void handleIOException(IOException e) throws IOException {
        throw unreadable(file.path(), e);
    }

    private static InputStream content(DataFile file, RangeStream stored) throws IOException {
        Optional<String> compression = compression(file.read(0, Math.min(MAGIC_BYTES, file.size())));
        InputStream bytes = new BufferedInputStream(stored, BUFFER_BYTES);
        return compression.isEmpty()
                ? bytes
                : new CompressorStreamFactory(true).createCompressorInputStream(compression.get(), bytes);
    }

    private static Optional<String> compression(ByteBuffer head) {
        byte[] magic = new byte[Math.min(MAGIC_BYTES, head.limit())];
        head.get(0, magic);
        try {
            return Optional.of(CompressorStreamFactory.detect(new ByteArrayInputStream(magic)))
                    .filter(COMPRESSIONS::contains);
        } catch (CompressorException none) {
            return Optional.empty();
        }
    }

    private static DataException unreadable(Path path, IOException cause) {
        if (cause instanceof DataException explained) {
            return explained;
        }
        return new DataException(
                path + " cannot be read to its end (" + cause + "); it looks damaged or cut short, so copy it again",
                cause);
    }
}
