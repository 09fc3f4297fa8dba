package io.millrace.internal.plan;

/** Cuts positions {@code start} to {@code end} into pools. The last takes the remainder rather than leaving a small one. */
record Pools(long start, long end, int size) {
    long count() {
        return end <= start ? 0 : Math.max(1, (end - start) / size);
    }

    /** Returns a pool's first position, or the end if there is no such pool. */
    long first(long number) {
        return number < count() ? start + number * size : end;
    }
}
