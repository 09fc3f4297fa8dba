package io.millrace.source;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.lang.ref.Cleaner;
import java.nio.MappedByteBuffer;
import java.util.concurrent.atomic.AtomicInteger;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/** Maps files, and keeps the process's live mappings well under the kernel's limit (65,530 on Linux). */
final class Mappings {
    private static final int MAX_LIVE = 32_768;
    private static final System.Logger LOG = System.getLogger("io.millrace");
    private static final AtomicInteger LIVE = new AtomicInteger();
    private static final Cleaner CLEANER = Cleaner.create();

    private Mappings() {}

    /** Returns the pieces of a file, or null if there is no room for them. */
    static UnsafeBuffer @Nullable [] map(Descriptor file) throws IOException {
        UnsafeBuffer[] pieces = new UnsafeBuffer[(int) (file.size() >>> DataFile.PIECE_SHIFT) + 1];
        if (LIVE.get() + pieces.length > MAX_LIVE) {
            LOG.log(Level.DEBUG, "{0} mappings are live, so {1} is read by position", LIVE, file);
            return null;
        }
        for (int piece = 0; piece < pieces.length; piece++) {
            long start = (long) piece << DataFile.PIECE_SHIFT;
            MappedByteBuffer mapping = file.map(start, Math.min(Integer.MAX_VALUE, file.size() - start));
            LIVE.incrementAndGet();
            CLEANER.register(mapping, LIVE::decrementAndGet);
            pieces[piece] = new UnsafeBuffer(mapping);
        }
        return pieces;
    }
}
