package io.millrace.internal.cache;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The extents of one file, by position. They may overlap. Searching takes no lock and allocates nothing. */
final class Extents {
    private static final int CELL_SHIFT = 18;
    private static final Extent[] NONE = {};

    // For each 256 KiB of the file, the extents that reach into it, newest first.
    private volatile AtomicReferenceArray<Extent[]> cells = new AtomicReferenceArray<>(0);

    /** Returns the newest extent with a given byte. */
    @Nullable
    Extent find(long position) {
        for (Extent extent : cell(cellOf(position))) {
            if (extent.start <= position && position < extent.end) {
                return extent;
            }
        }
        return null;
    }

    /** Returns the first position of a range that some extent has, or else its end. */
    long firstPresent(long start, long end) {
        long first = end;
        for (int cell = cellOf(start); cell <= cellOf(first - 1); cell++) {
            for (Extent extent : cell(cell)) {
                first = extent.end > start ? Math.min(first, Math.max(extent.start, start)) : first;
            }
        }
        return first;
    }

    synchronized void add(Extent extent) {
        int last = cellOf(extent.end - 1);
        if (last >= cells.length()) {
            cells = new AtomicReferenceArray<>(IntStream.rangeClosed(0, last + last / 2)
                    .mapToObj(this::cell)
                    .toArray(Extent[][]::new));
        }
        for (int cell = cellOf(extent.start); cell <= last; cell++) {
            Extent[] more = new Extent[cell(cell).length + 1];
            more[0] = extent;
            System.arraycopy(cell(cell), 0, more, 1, more.length - 1);
            cells.set(cell, more);
        }
    }

    synchronized void remove(Extent extent) {
        for (int cell = cellOf(extent.start); cell <= cellOf(extent.end - 1); cell++) {
            Extent[] rest = Arrays.stream(cell(cell))
                    .filter(other -> !other.equals(extent))
                    .toArray(Extent[]::new);
            cells.set(cell, rest.length == 0 ? NONE : rest);
        }
    }

    private Extent[] cell(int cell) {
        AtomicReferenceArray<Extent[]> known = cells;
        return cell < known.length() ? known.get(cell) : NONE;
    }

    private static int cellOf(long position) {
        return (int) (position >> CELL_SHIFT);
    }
}
