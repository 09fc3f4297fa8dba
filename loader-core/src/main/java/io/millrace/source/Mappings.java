package io.millrace.source;

import io.millrace.internal.memory.Ledger;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.MappedByteBuffer;
import java.util.concurrent.atomic.AtomicInteger;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/** Maps files, and keeps the process's live mappings well under the kernel's limit (65,530 on Linux). */
final class Mappings {
    private static final int MAX_LIVE = 32_768;
    private static final int SLACK = 4096;
    private static final int CHANGES_WORTH_COLLECTING = 64;
    private static final System.Logger LOG = System.getLogger("io.millrace");
    private static final Ledger LIVE = new Ledger();
    // Files mapped or closed since the collector was last asked to make room: a bound on what it could release.
    private static final AtomicInteger CHANGES = new AtomicInteger();
    private static boolean warned;

    private Mappings() {}

    /** Returns the pieces of a file, or null if there is no room for them. */
    static UnsafeBuffer @Nullable [] map(Descriptor file) throws IOException {
        UnsafeBuffer[] pieces = new UnsafeBuffer[(int) (file.size() >>> DataFile.PIECE_SHIFT) + 1];
        if (!makeRoom(pieces.length, file)) {
            return null;
        }
        for (int piece = 0; piece < pieces.length; piece++) {
            long start = (long) piece << DataFile.PIECE_SHIFT;
            MappedByteBuffer mapping = file.map(start, Math.min(Integer.MAX_VALUE, file.size() - start));
            LIVE.add(mapping, 1);
            pieces[piece] = new UnsafeBuffer(mapping);
        }
        noteChange();
        return pieces;
    }

    /** Notes that a file has been mapped, or that a mapped one has been closed. */
    static void noteChange() {
        CHANGES.updateAndGet(changes -> Math.min(changes + 1, CHANGES_WORTH_COLLECTING));
    }

    private static synchronized boolean makeRoom(int pieces, Descriptor file) {
        LIVE.collectIfGrown(SLACK);
        if (LIVE.total() + pieces > MAX_LIVE && CHANGES.compareAndSet(CHANGES_WORTH_COLLECTING, 0)) {
            LIVE.collect();
        }
        if (LIVE.total() + pieces <= MAX_LIVE) {
            return true;
        }
        LOG.log(
                warned ? Level.DEBUG : Level.WARNING,
                "all {0} mappings are in use, so {1} and further files are read by position, which is slower;"
                        + " close unused datasets, or use fewer, larger shards",
                MAX_LIVE,
                file);
        warned = true;
        return false;
    }
}
