package io.millrace.formats.internal.unindexed;

import io.millrace.schema.DataException;
import io.millrace.source.Spans;
import java.util.Arrays;

/**
 * An index with a row per record: the two halves of its position, then its sizes, so that one cache miss fetches all.
 * Rows are kept in pages, so growing copies little and no array is huge.
 */
final class TableIndex implements ValueIndex {
    private static final int PAGE_SHIFT = 14;
    private static final int PAGE_ROWS = 1 << PAGE_SHIFT;
    private static final int POSITION_INTS = 2;

    private final int rowInts;
    private int[][] pages;
    private long rows;

    TableIndex(int sizeCount) {
        rowInts = POSITION_INTS + sizeCount;
        pages = new int[][] {new int[rowInts]};
    }

    void add(long position, int[] sizes) {
        int page = (int) (rows >>> PAGE_SHIFT);
        int at = rowStart(rows++);
        if (page == pages.length) {
            pages = Arrays.copyOf(pages, 2 * page);
        }
        if (page > 0 && at == 0) {
            pages[page] = new int[PAGE_ROWS * rowInts];
        } else if (at == pages[page].length) { // The first page starts small, since a file may have many columns.
            pages[page] = Arrays.copyOf(pages[page], 2 * at);
        }
        pages[page][at] = (int) position;
        pages[page][at + 1] = (int) (position >>> Integer.SIZE);
        System.arraycopy(sizes, 0, pages[page], at + POSITION_INTS, sizes.length);
    }

    @Override
    public long position(long record) {
        int[] page = pages[(int) (record >>> PAGE_SHIFT)];
        int at = rowStart(record);
        return (long) page[at + 1] << Integer.SIZE | Integer.toUnsignedLong(page[at]);
    }

    @Override
    public int size(long record, int which) {
        return pages[(int) (record >>> PAGE_SHIFT)][rowStart(record) + POSITION_INTS + which];
    }

    @Override
    public void setSizes(Spans spans, int from, int to) {
        // The inner loop is short enough to have many cache misses in flight; placing then finds the rows cached.
        for (int which = 0; which < rowInts - POSITION_INTS; which++) {
            for (int entry = from; entry < to; entry++) {
                spans.setSize(entry, which, size(spans.id(entry), which));
            }
        }
    }

    @Override
    public void place(Spans spans, int from, int to, long offset) throws DataException {
        for (int entry = from; entry < to; entry++) {
            spans.place(entry, position(spans.id(entry)) + offset);
        }
    }

    private int rowStart(long record) {
        return ((int) record & (PAGE_ROWS - 1)) * rowInts;
    }
}
