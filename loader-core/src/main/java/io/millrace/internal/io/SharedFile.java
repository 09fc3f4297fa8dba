package io.millrace.internal.io;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.ref.Cleaner;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** A mapped file that other processes write to as well, so that no change to it is a fault. The cache is made of these. */
public final class SharedFile implements Storage {
    private static final Cleaner CLEANER = Cleaner.create();

    private final Descriptor descriptor;
    private final PageCache pageCache;
    private final Piece[] pieces;
    private volatile boolean closed;

    /** Opens a file, and tries to map it if so told. */
    public SharedFile(Path path, boolean mapped) throws IOException {
        descriptor = new Descriptor(path, true);
        pageCache = new PageCache(descriptor);
        List<MappedByteBuffer> mappings = mapped ? Mappings.map(descriptor) : List.of();
        pieces = mappings.isEmpty()
                ? Piece.none(this)
                : mappings.stream().map(mapping -> new Piece(this, mapping)).toArray(Piece[]::new);
        descriptor.release();
    }

    /**
     * Deletes a file and gives its disk space back at once, which a mapping would otherwise hold. Those who have it
     * mapped read zeros from then on.
     */
    public static void erase(Path path) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            long length = file.length();
            Files.delete(path);
            file.setLength(0);
            file.setLength(length);
        }
    }

    /** Returns the address of some bytes, or 0 unless one piece has them all. */
    public long addressOf(long position, int length) {
        int index = Storage.pieceOf(position);
        int offset = Storage.offsetInPiece(position);
        boolean shown = position >= 0 && index < pieces.length && length <= pieces[index].capacity() - offset;
        return shown ? pieces[index].addressOffset() + offset : 0;
    }

    @Override
    public long size() {
        return descriptor.size();
    }

    @Override
    public Piece[] pieces() {
        return pieces;
    }

    @Override
    public void read(long position, ByteBuffer target) throws IOException {
        if (pieces[0].capacity() == 0) {
            descriptor.read(position, target);
        } else {
            Piece.copy(pieces, position, target, descriptor.toString());
        }
    }

    @Override
    public void readAhead(long start, long end) throws IOException {
        pageCache.load(start, end, this);
    }

    @Override
    public void confirm(long nanos, int files) {
        if (closed) {
            throw new IllegalStateException("the dataset is closed");
        }
    }

    @Override
    public void close() throws IOException {
        descriptor.close();
    }

    /**
     * Closes the file, and calls {@code unused} as soon as it may be erased: now, or else when the raw buffers that show
     * it have been collected.
     */
    public void close(Runnable unused) throws IOException {
        closed = true;
        List<Piece> pinned =
                Arrays.stream(pieces).filter(piece -> !piece.discard()).toList();
        AtomicInteger left = new AtomicInteger(pinned.size() + 1);
        Runnable countDown = () -> {
            if (left.decrementAndGet() == 0) {
                unused.run();
            }
        };
        pinned.forEach(piece -> CLEANER.register(piece.byteBuffer(), countDown));
        countDown.run();
        close();
    }
}
