package io.millrace.source;

import io.millrace.internal.io.AddressTable;
import io.millrace.internal.io.Borrowed;
import io.millrace.internal.io.Descriptor;
import io.millrace.internal.io.Loan;
import io.millrace.internal.io.MappedFile;
import io.millrace.internal.io.MemoryCopy;
import io.millrace.internal.io.Piece;
import io.millrace.internal.io.Platform;
import io.millrace.internal.io.PositionalFile;
import io.millrace.internal.io.Storage;
import io.millrace.schema.DataException;
import io.millrace.schema.Limits;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A read-only file of any size, for many threads. Every read is checked against its size, and a file that is cut short
 * or written over while open is noticed. One that cannot be mapped is read by position.
 */
public final class DataFile implements Closeable {
    private static final int SAMPLES = 64;
    private static final int SAMPLE_BYTES = 4096;

    private final @Nullable Path path;
    private final String name;
    private final Storage storage;
    private final long size;

    /** Compares a file's content with its own checksums, and throws if they differ. */
    public interface Recheck {
        void run() throws IOException;
    }

    private enum Kind {
        LONE,
        SHARD,
        TEMPORARY
    }

    private DataFile(Path path, Access access, Kind kind) throws IOException {
        Platform.check();
        this.path = path;
        name = path.toString();
        Descriptor descriptor = new Descriptor(path, kind == Kind.SHARD);
        try {
            storage = switch (access) {
                case MAPPED -> MappedFile.open(descriptor, kind == Kind.TEMPORARY);
                case POSITIONAL -> new PositionalFile(descriptor);
                case IN_MEMORY -> {
                    try (Storage file = new PositionalFile(descriptor)) {
                        yield new MemoryCopy(file, path.toString());
                    }
                }
            };
        } catch (IOException | RuntimeException e) {
            descriptor.close();
            throw e;
        }
        size = storage.size();
    }

    private DataFile(Storage storage, String name) {
        this.storage = storage;
        this.name = name;
        path = null;
        size = storage.size();
    }

    /** For the core alone: takes over bytes that are not a local file's. */
    @SuppressWarnings("exports")
    public static DataFile of(Storage storage, String name) {
        return new DataFile(storage, name);
    }

    /** Opens a file. It keeps showing the same bytes if the path is later replaced or deleted. */
    public static DataFile open(Path path, Access access) throws IOException {
        return new DataFile(path, access, Kind.LONE);
    }

    /** Opens one of very many files that never change. These share a small, bounded set of descriptors. */
    public static DataFile openShard(Path path, Access access) throws IOException {
        return new DataFile(path, access, Kind.SHARD);
    }

    static DataFile openTemporary(Path path, Access access) throws IOException {
        return new DataFile(path, access, Kind.TEMPORARY);
    }

    /** Returns the path that it was opened by. */
    public Path path() {
        return Objects.requireNonNull(path, "a remote file has no path");
    }

    /** Returns the length in bytes. */
    public long size() {
        return size;
    }

    /**
     * For formats with checksums: a new modification time, as from {@code touch}, then leads to this recheck. Without
     * one it is an error, since nothing else tells whether the content has changed.
     */
    public void recheckWith(Recheck recheck) {
        storage.recheckWith(recheck::run);
    }

    /** Returns a little-endian heap copy of some bytes. The range is checked before anything is allocated. */
    public ByteBuffer read(long position, long length) throws IOException {
        checkRange(position, length);
        if (length > Limits.RECORD_BYTES) {
            throw new DataException(name + ": the part at byte " + position + " claims " + length
                    + " bytes, past the limit of 1 GiB; if the file is damaged, restore it from a copy");
        }
        ByteBuffer bytes = ByteBuffer.allocate((int) length).order(ByteOrder.LITTLE_ENDIAN);
        read(position, bytes);
        return bytes.flip();
    }

    /** Fills what remains of {@code target} with the bytes from a position on. */
    public void read(long position, ByteBuffer target) throws IOException {
        checkRange(position, target.remaining());
        storage.read(position, target);
        storage.confirm(System.nanoTime(), 1);
    }

    /** Turns the file positions of some {@linkplain Spans#place(int, long) placed} entries into memory. */
    public void resolve(Spans spans, int from, int to) throws IOException {
        if (!spans.wantsBytes()) {
            return;
        }
        Piece[] pieces = storage.pieces();
        AddressTable addresses = spans.addresses();
        int group = addresses.attach(pieces);
        if (pieces[0].capacity() == size) {
            long start = pieces[0].addressOffset();
            for (int entry = from; entry < to; entry++) {
                checkRange(spans.position(entry), spans.byteLength(entry));
                addresses.point(entry, group, 0, start + spans.position(entry));
            }
            return;
        }
        for (int entry = from; entry < to; entry++) {
            long position = spans.position(entry);
            int length = spans.byteLength(entry);
            checkRange(position, length);
            int piece = Storage.pieceOf(position);
            int offset = Storage.offsetInPiece(position);
            if (piece < pieces.length && length <= pieces[piece].capacity() - offset) {
                addresses.point(entry, group, piece, pieces[piece].addressOffset() + offset);
            } else {
                int start = spans.neededStart(entry);
                storage.read(position + start, spans.allocate(entry, start, spans.neededLength(entry)));
            }
        }
    }

    /** Brings a range into the page cache with large reads, unless it is there. What lies past the end is ignored. */
    public void readAhead(long position, long length) throws IOException {
        long start = Math.max(position, 0);
        long end = Math.min(size, position + length);
        if (start < end) {
            storage.readAhead(start, end);
        }
    }

    /** Returns a hash of the size and of evenly spread samples: the fingerprint of a file without checksums. */
    public long sampledHash() throws IOException {
        Fingerprint hash = new Fingerprint().add(size);
        if (size <= SAMPLES * SAMPLE_BYTES) {
            return hash.add(read(0, size)).value();
        }
        for (int sample = 0; sample < SAMPLES; sample++) {
            hash.add(read((size - SAMPLE_BYTES) * sample / (SAMPLES - 1), SAMPLE_BYTES));
        }
        return hash.value();
    }

    /** Ends all reading. A mapping goes away once nothing refers to it. */
    @Override
    public void close() throws IOException {
        storage.close();
    }

    /** Returns what messages call it. */
    @Override
    public String toString() {
        return name;
    }

    /** Leaves an entry for {@link Spans#copyBorrowed} if its bytes are at hand and verified, and tells whether they are. */
    boolean lend(Spans spans, int entry, long position) throws IOException {
        int length = spans.byteLength(entry);
        Loan loan = length > 0 && length <= Borrowed.MAX_BYTES ? storage.lend(position, length) : null;
        if (loan != null) {
            spans.borrow(entry, storage, loan, position);
        }
        return loan != null;
    }

    Piece[] pieces() {
        return storage.pieces();
    }

    private void checkRange(long position, long length) throws DataException {
        if (position < 0 || length < 0 || length > size - position) {
            throw new DataException(name + ": " + length + " bytes are expected at byte " + position
                    + " but the file has " + size + "; it looks cut short or damaged, so copy it again");
        }
    }
}
