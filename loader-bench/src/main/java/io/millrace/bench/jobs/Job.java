package io.millrace.bench.jobs;

import java.io.Closeable;
import java.io.IOException;

/** Work that can be repeated for as long as it is timed. */
@FunctionalInterface
public interface Job extends Closeable {
    /** Does the next piece, and returns how much that was: records or bytes, or 1 for an operation. */
    long step() throws IOException;

    /** Does what must come before a stretch of steps without being timed, such as emptying the page cache. */
    default void prepare() throws IOException {}

    /** Tells whether each step needs {@link #prepare}. */
    default boolean isSingleShot() {
        return false;
    }

    @Override
    default void close() throws IOException {}
}
