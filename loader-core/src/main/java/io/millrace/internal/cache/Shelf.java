package io.millrace.internal.cache;

import io.millrace.internal.io.CacheFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Where the cache keeps the ranges of one remote file. For many threads. */
interface Shelf extends Closeable {
    Extents extents();

    /** Learns what other processes have added and evicted. */
    void catchUp() throws IOException;

    /** Stores verified pages, from 0 to the buffer's limit. It may cut them where {@code bounds} says that one starts. */
    void put(long start, ByteBuffer pages, Checksums bounds) throws IOException;

    /** Tells whether an extent may be evicted before what is fetched now has been used. */
    default boolean isExpiring(Extent extent) {
        return false;
    }

    /** Returns the file that has every extent at its own position, if there is one. */
    default @Nullable CacheFile inPlace() {
        return null;
    }

    @Override
    default void close() throws IOException {}
}
