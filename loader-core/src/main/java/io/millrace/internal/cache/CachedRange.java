package io.millrace.internal.cache;

import io.millrace.internal.io.Faults;
import io.millrace.internal.io.Loan;
import java.io.IOException;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;

/** Whole pages of a remote file, from {@link #start} to {@link #end}, and where the cache has them. */
final class CachedRange implements Loan {
    final CacheFile file;
    /** The {@linkplain HeadAndTail#key key} of the remote file. */
    final long key;

    final long start;
    final long end;
    final long offset;
    /** Whether this process has checked the pages. */
    volatile boolean verified;

    // Where the mapping has the start, or 0 if it is not all in one.
    private final long address;

    CachedRange(CacheFile file, long key, long start, long offset, int length) {
        this.file = file;
        this.key = key;
        this.start = start;
        this.offset = offset;
        end = start + length;
        address = file.bytes.addressOf(offset, length);
    }

    @Override
    public long addressOf(long position) {
        return address + position - start;
    }

    /** Tells whether it has not been evicted. Bytes that were read before it last said so are right. */
    @Override
    public boolean isValid() {
        return !file.isEvicted();
    }

    boolean isMapped() {
        return address != 0;
    }

    /** Copies what it has from a position on, and tells whether it did; if not, it has been evicted. */
    boolean copy(long position, ByteBuffer target) throws IOException {
        int from = target.position();
        int limit = target.limit();
        try {
            target.limit((int) Math.min(limit, from + end - position));
            file.bytes.read(offset + position - start, target);
            VarHandle.acquireFence();
            if (isValid()) {
                return true;
            }
            Faults.raise(); // The copy may have met the file while it was cut.
        } catch (IOException | InternalError e) {
            if (isValid()) {
                throw e;
            }
        } finally {
            target.limit(limit);
        }
        target.position(from);
        return false;
    }

    /** Brings part of it from the cache's disk into memory. */
    void load(long from, long to) throws IOException {
        file.bytes.readAhead(offset + from - start, offset + to - start);
    }
}
