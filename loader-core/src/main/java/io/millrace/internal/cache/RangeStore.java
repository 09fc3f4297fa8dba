package io.millrace.internal.cache;

import io.millrace.internal.io.SharedFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Where the cache keeps the ranges of one remote file. For many threads. */
interface RangeStore extends Closeable {
    CachedRanges ranges();

    /** Learns what other processes have added. */
    void refresh() throws IOException;

    /** Stores verified pages, from 0 to the buffer's limit. */
    void put(long start, ByteBuffer pages) throws IOException;

    /** Returns the mapped file that has every range at its own position, if there is one. */
    default @Nullable SharedFile inPlace() {
        return null;
    }

    @Override
    default void close() throws IOException {}
}
