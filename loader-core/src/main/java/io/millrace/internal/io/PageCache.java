package io.millrace.internal.io;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.file.Files;
import java.util.BitSet;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Brings ranges of one file into the operating system's cache, and spares those that are there. For many threads. */
final class PageCache {
    private static final int UNIT_SHIFT = 16;
    // Reads of this size make Linux cache a file in huge pages, which shuffled reads gain from.
    private static final int READ_BYTES = 4 << 20;
    private static final int HUGE_PAGE_BYTES = 2 << 20;
    private static final long TRUSTED_NANOS = 1_000_000_000;
    private static final long SLOWEST_HIT_NANOS = 30_000;
    // What is read is thrown away, so threads past the first few can share their buffers.
    private static final ByteBuffer[] SINKS = new ByteBuffer[8];
    private static final ThreadLocal<ByteBuffer> DISCARDED = ThreadLocal.withInitial(PageCache::nextSink);
    private static int sinksTaken;

    private final Descriptor file;
    private final BitSet unitsRead = new BitSet(0);
    // What has been in the cache since a moment ago, and so is worth no system call. Both sets share one lock.
    private final BitSet unitsSeen = new BitSet(0);
    private long seenSince = System.nanoTime();
    private volatile @Nullable Boolean kernelTells;

    PageCache(Descriptor file) {
        this.file = file;
    }

    /** Reads a range of the file that {@code storage} shows, unless it is cached. */
    void load(long from, long to, Storage storage) throws IOException {
        long unit = to - from < HUGE_PAGE_BYTES ? 1 << UNIT_SHIFT : HUGE_PAGE_BYTES;
        long start = from & -unit;
        long end = Math.min(file.size(), (to + unit - 1) & -unit);
        if (wasJustSeen(start, end)) {
            return;
        }
        // It is all or nothing: after a part that was skipped, the kernel would see no stream and use small pages.
        if (!isCached(start, end, storage)) {
            for (long at = start; at < end; at += READ_BYTES) {
                int length = (int) Math.min(READ_BYTES, end - at);
                file.read(at, DISCARDED.get().clear().limit(length));
                // Linux evicts pages that have only been read before those that a mapping has used, however long ago.
                mapped(storage.pieces(), at, length).ifPresent(MappedByteBuffer::load);
            }
            synchronized (unitsRead) {
                unitsRead.set(unitOf(start), unitOf(end - 1) + 1);
            }
        }
    }

    /** Tells whether a range was asked for a moment ago, and notes that it is now. */
    private boolean wasJustSeen(long start, long end) {
        synchronized (unitsRead) {
            if (System.nanoTime() - seenSince > TRUSTED_NANOS) {
                unitsSeen.clear();
                seenSince = System.nanoTime();
            }
            boolean seen = unitsSeen.nextClearBit(unitOf(start)) > unitOf(end - 1);
            unitsSeen.set(unitOf(start), unitOf(end - 1) + 1);
            return seen;
        }
    }

    private boolean isCached(long start, long end, Storage storage) throws IOException {
        Piece[] pieces = storage.pieces();
        boolean asksKernel = pieces[0].capacity() > 0 && kernelTells();
        synchronized (unitsRead) {
            if (!asksKernel && unitsRead.nextClearBit(unitOf(start)) <= unitOf(end - 1)) {
                return false;
            }
        }
        for (long at = start; at < end; at += READ_BYTES) {
            int length = (int) Math.min(READ_BYTES, end - at);
            if (!(asksKernel
                    ? mapped(pieces, at, length).orElseThrow().isLoaded()
                    : answersAtOnce(storage, at, length))) {
                return false;
            }
        }
        return true;
    }

    /** Of a file that one may not write to, Linux says that every page is in memory. */
    private boolean kernelTells() {
        Boolean tells = kernelTells;
        if (tells == null) {
            tells = Files.isWritable(file.path()) || !Files.exists(file.path());
            kernelTells = tells;
        }
        return tells;
    }

    private static Optional<MappedByteBuffer> mapped(Piece[] pieces, long position, int length) {
        if (pieces[0].capacity() == 0) {
            return Optional.empty();
        }
        MappedByteBuffer mapping = (MappedByteBuffer) pieces[Storage.pieceOf(position)].byteBuffer();
        return Optional.of(mapping.slice(Storage.offsetInPiece(position), length));
    }

    /** Times one byte of a range that was read before. A slow answer may be a fluke, so it is worth a second try. */
    private static boolean answersAtOnce(Storage storage, long position, int length) throws IOException {
        for (int tries = 0; tries < 2; tries++) {
            ByteBuffer target = DISCARDED.get().clear().limit(1);
            long start = System.nanoTime();
            storage.read(position + ThreadLocalRandom.current().nextInt(length), target);
            if (System.nanoTime() - start < SLOWEST_HIT_NANOS) {
                return true;
            }
        }
        return false;
    }

    private static synchronized ByteBuffer nextSink() {
        int index = Math.floorMod(sinksTaken++, SINKS.length);
        if (SINKS[index] == null) {
            SINKS[index] = DirectMemory.allocate(READ_BYTES);
        }
        return SINKS[index].duplicate();
    }

    private static int unitOf(long position) {
        return (int) (position >>> UNIT_SHIFT);
    }
}
