package io.millrace.internal.cache;

import io.millrace.internal.io.Loan;

/** Whole pages of a remote file, from {@link #start} to {@link #end}, and where a segment has them. */
final class Extent implements Loan {
    final Segment segment;
    final long key;
    final long start;
    final long end;
    final long offset;
    /** Whether this process has checked them. */
    volatile boolean verified;

    // Where the mapping has the start, or 0 if it is not all in one.
    private final long address;

    Extent(Segment segment, long key, long start, long offset, int length) {
        this.segment = segment;
        this.key = key;
        this.start = start;
        this.offset = offset;
        end = start + length;
        address = segment.file.addressOf(offset, length);
    }

    @Override
    public long addressOf(long position) {
        return address + position - start;
    }

    /** Tells whether it has not been evicted. Bytes that were read before it last said so are right. */
    @Override
    public boolean isValid() {
        return segment.isAlive();
    }

    boolean isMapped() {
        return address != 0;
    }

    /** Returns where the segment has a byte of the remote file. */
    long offsetOf(long position) {
        return offset + position - start;
    }
}
