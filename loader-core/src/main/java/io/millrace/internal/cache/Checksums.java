package io.millrace.internal.cache;

import java.io.IOException;
import java.nio.ByteBuffer;

/** The pages of a file, each of which its format can verify. */
public interface Checksums {
    /** Returns where the page with a given byte starts. */
    long pageStart(long position);

    /** Returns where the page with a given byte ends. */
    long pageEnd(long position);

    /** Throws a {@link DataException} unless a buffer, from 0 to its limit, holds intact pages from a position on. */
    void check(long position, ByteBuffer pages) throws IOException;
}
