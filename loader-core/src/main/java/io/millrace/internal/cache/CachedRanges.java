package io.millrace.internal.cache;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The ranges of one file, by position. They may overlap. Searching takes no lock and allocates nothing. */
final class CachedRanges {
    private static final int CELL_SHIFT = 18;
    private static final CachedRange[] NONE = {};

    // For each 256 KiB of the file, the ranges that reach into it, newest first.
    private volatile AtomicReferenceArray<CachedRange[]> cells = new AtomicReferenceArray<>(0);

    /** Returns the newest range with a given byte. */
    @Nullable
    CachedRange find(long position) {
        for (CachedRange range : cell(cellOf(position))) {
            if (range.start <= position && position < range.end) {
                return range;
            }
        }
        return null;
    }

    /** Like {@link #find}, and forgets those that have been evicted. */
    @Nullable
    CachedRange findValid(long position) {
        CachedRange range = find(position);
        for (; range != null && !range.isValid(); range = find(position)) {
            remove(range);
        }
        return range;
    }

    /** Returns the first position of a range that some range has, or else its end. */
    long firstPresent(long start, long end) {
        long first = end;
        for (int cell = cellOf(start); cell <= cellOf(first - 1); cell++) {
            for (CachedRange range : cell(cell)) {
                first = range.end > start ? Math.min(first, Math.max(range.start, start)) : first;
            }
        }
        return first;
    }

    synchronized void add(CachedRange range) {
        int last = cellOf(range.end - 1);
        if (last >= cells.length()) {
            cells = new AtomicReferenceArray<>(IntStream.rangeClosed(0, last + last / 2)
                    .mapToObj(this::cell)
                    .toArray(CachedRange[][]::new));
        }
        for (int cell = cellOf(range.start); cell <= last; cell++) {
            CachedRange[] more = new CachedRange[cell(cell).length + 1];
            more[0] = range;
            System.arraycopy(cell(cell), 0, more, 1, more.length - 1);
            cells.set(cell, more);
        }
    }

    synchronized void remove(CachedRange range) {
        for (int cell = cellOf(range.start); cell <= cellOf(range.end - 1); cell++) {
            CachedRange[] rest = Arrays.stream(cell(cell))
                    .filter(other -> !other.equals(range))
                    .toArray(CachedRange[]::new);
            cells.set(cell, rest.length == 0 ? NONE : rest);
        }
    }

    private CachedRange[] cell(int cell) {
        AtomicReferenceArray<CachedRange[]> known = cells;
        return cell < known.length() ? known.get(cell) : NONE;
    }

    private static int cellOf(long position) {
        return (int) (position >> CELL_SHIFT);
    }
}
