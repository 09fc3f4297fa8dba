package io.millrace.source;

import io.millrace.internal.memory.DirectMemory;
import io.millrace.internal.memory.Faults;
import io.millrace.schema.DataException;
import io.millrace.schema.Limits;
import java.io.Closeable;
import java.io.IOException;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.MappedByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A read-only file of any size, for many threads. Every read is checked against its size.
 *
 * <p>It is held as pieces that start 1 GiB apart. Mapped pieces are up to 2 GiB long, so any value lies whole in the
 * piece where it starts. A mapped file holds no descriptor; once the process has used up its share of mappings, further
 * files are served by positional reads.
 */
public final class DataFile implements Closeable {
    static final int PIECE_SHIFT = 30;
    static final int PIECE_BYTES = 1 << PIECE_SHIFT;

    private static final int ENTRIES_PER_LOOK = 8;
    private static final int SAMPLES = 64;
    private static final int SAMPLE_BYTES = 4096;
    // Reads of this size make Linux cache a file in huge pages, which shuffled reads gain from.
    private static final int READ_AHEAD_BYTES = 4 << 20;
    private static final int HUGE_PAGE_BYTES = 2 << 20;
    private static final ThreadLocal<ByteBuffer> DISCARDED =
            ThreadLocal.withInitial(() -> DirectMemory.allocate(READ_AHEAD_BYTES));

    private final Path path;
    private final Descriptor descriptor;
    private final long size;
    private final Ending ending;
    // Null if the file is read by position, or closed.
    private volatile UnsafeBuffer @Nullable [] pieces;

    private DataFile(Path path, Access access, boolean shard) throws IOException {
        Platform.check();
        this.path = path;
        descriptor = new Descriptor(path, shard);
        size = descriptor.size();
        try {
            ending = new Ending(descriptor, access);
            pieces = switch (access) {
                case MAPPED -> Mappings.map(descriptor);
                case IN_MEMORY -> copy();
                case POSITIONAL -> null;
            };
        } catch (IOException | RuntimeException e) {
            descriptor.close();
            throw e;
        }
        if (pieces != null) {
            descriptor.release();
        }
    }

    /** Opens a file. It keeps showing the same bytes if the path is later replaced or deleted. */
    public static DataFile open(Path path, Access access) throws IOException {
        return new DataFile(path, access, false);
    }

    /** Opens one of very many files that never change. These share a small, bounded set of descriptors. */
    public static DataFile openShard(Path path, Access access) throws IOException {
        return new DataFile(path, access, true);
    }

    public Path path() {
        return path;
    }

    /** Returns the length in bytes. */
    public long size() {
        return size;
    }

    /** Returns a little-endian heap copy of some bytes. The range is checked before anything is allocated. */
    public ByteBuffer read(long position, long length) throws IOException {
        checkRange(position, length);
        if (length > Limits.RECORD_BYTES) {
            throw new DataException(path + ": the part at byte " + position + " claims " + length
                    + " bytes, past the limit of 1 GiB; if the file is damaged, restore it from a copy");
        }
        ByteBuffer bytes = ByteBuffer.allocate((int) length).order(ByteOrder.LITTLE_ENDIAN);
        read(position, bytes);
        return bytes.flip();
    }

    /** Fills what remains of {@code target} with the bytes from a position on. */
    public void read(long position, ByteBuffer target) throws IOException {
        checkRange(position, target.remaining());
        UnsafeBuffer[] held = pieces;
        if (held == null) {
            descriptor.read(position, target);
        } else {
            copyOut(held, position, target);
        }
        ending.check(held);
    }

    /** Turns the file positions of some {@linkplain Spans#place(int, long) placed} entries into memory. */
    public void resolve(Spans spans, int from, int to) throws IOException {
        if (!spans.wantsBytes()) {
            return;
        }
        UnsafeBuffer[] held = pieces;
        // Shards resolve their entries one by one, and a look for each would add a cache miss to every record.
        if (to - from > 1 || from % ENTRIES_PER_LOOK == 0) {
            ending.check(held);
        }
        if (held == null || held[0].capacity() < size) {
            for (int entry = from; entry < to; entry++) {
                resolve(spans, entry, held);
            }
            return;
        }
        int slot = spans.places().attach(held[0]);
        for (int entry = from; entry < to; entry++) {
            long position = spans.position(entry);
            checkRange(position, spans.byteLength(entry));
            spans.places().point(entry, slot, (int) position);
        }
    }

    /** Brings a range into the page cache with large reads, unless it is there. What lies past the end is ignored. */
    public void readAhead(long position, long length) throws IOException {
        // A long range is widened to whole huge pages.
        long mask = length < HUGE_PAGE_BYTES ? -1 : -HUGE_PAGE_BYTES;
        long end = Math.min(size, (position + length - mask - 1) & mask);
        long start = Math.max(position, 0) & mask;
        // It is all or nothing: after a part that was skipped, the kernel would see no stream and use small pages.
        if (start < end && !isLoaded(start, end)) {
            for (long at = start; at < end; at += READ_AHEAD_BYTES) {
                descriptor.read(at, DISCARDED.get().clear().limit((int) Math.min(READ_AHEAD_BYTES, end - at)));
            }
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
        pieces = null;
        descriptor.close();
    }

    private void resolve(Spans spans, int entry, UnsafeBuffer @Nullable [] held) throws IOException {
        long position = spans.position(entry);
        int length = spans.byteLength(entry);
        if (held != null && liesInOnePiece(position, length, held)) {
            spans.places()
                    .point(
                            entry,
                            spans.places().attach(held[(int) (position >>> PIECE_SHIFT)]),
                            offsetInPiece(position));
        } else {
            checkRange(position, length);
            read(position, spans.allocate(entry));
        }
    }

    private void copyOut(UnsafeBuffer[] held, long position, ByteBuffer target) throws DataException {
        try {
            for (long at = position; target.hasRemaining(); ) {
                UnsafeBuffer piece = held[(int) (at >>> PIECE_SHIFT)];
                int length = Math.min(target.remaining(), piece.capacity() - offsetInPiece(at));
                piece.getBytes(offsetInPiece(at), target, length);
                at += length;
            }
        } catch (InternalError e) {
            throw Faults.explain(path.toString(), e);
        } finally {
            Reference.reachabilityFence(held);
        }
    }

    private static boolean liesInOnePiece(long position, int length, UnsafeBuffer[] held) {
        long piece = position >>> PIECE_SHIFT;
        return piece < held.length && length <= held[(int) piece].capacity() - offsetInPiece(position);
    }

    private static int offsetInPiece(long position) {
        return (int) position & (PIECE_BYTES - 1);
    }

    private boolean isLoaded(long start, long end) {
        UnsafeBuffer[] held = pieces;
        if (held == null || !held[0].byteBuffer().isReadOnly()) { // read by position, or copied into memory
            return held != null;
        }
        // Of a file that one may not write to, Linux says that every page is in memory.
        boolean loaded = Files.isWritable(path) || !Files.exists(path);
        for (long at = start; loaded && at < end; at += READ_AHEAD_BYTES) {
            MappedByteBuffer piece = (MappedByteBuffer) held[(int) (at >>> PIECE_SHIFT)].byteBuffer();
            loaded = piece.slice(offsetInPiece(at), (int) Math.min(READ_AHEAD_BYTES, end - at))
                    .isLoaded();
        }
        return loaded;
    }

    private void checkRange(long position, long length) throws DataException {
        if (position < 0 || length < 0 || length > size - position) {
            throw new DataException(path + ": " + length + " bytes are expected at byte " + position
                    + " but the file has " + size + "; it looks cut short or damaged, so copy it again");
        }
    }

    private UnsafeBuffer[] copy() throws IOException {
        UnsafeBuffer[] copies = new UnsafeBuffer[(int) (size >>> PIECE_SHIFT) + 1];
        for (int piece = 0; piece < copies.length; piece++) {
            long start = (long) piece << PIECE_SHIFT;
            ByteBuffer bytes;
            try {
                bytes = DirectMemory.allocate((int) Math.min(PIECE_BYTES, size - start));
            } catch (OutOfMemoryError e) {
                throw new IOException(
                        path + ": its " + size + " bytes do not fit in memory; map it, or raise"
                                + " -XX:MaxDirectMemorySize",
                        e);
            }
            descriptor.read(start, bytes);
            copies[piece] = new UnsafeBuffer(bytes);
        }
        return copies;
    }
}
