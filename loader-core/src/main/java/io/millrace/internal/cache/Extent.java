package io.millrace.internal.cache;

/** Whole pages of a remote file, from {@link #start} to {@link #end}, and where a segment has them. */
final class Extent {
    final Segment segment;
    final long key;
    final long start;
    final long end;
    final long offset;
    /** Whether this process has checked them. */
    volatile boolean verified;

    Extent(Segment segment, long key, long start, long offset, int length) {
        this.segment = segment;
        this.key = key;
        this.start = start;
        this.offset = offset;
        end = start + length;
    }

    /** Returns where the segment has a byte of the remote file. */
    long offsetOf(long position) {
        return offset + position - start;
    }
}
