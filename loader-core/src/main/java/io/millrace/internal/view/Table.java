package io.millrace.internal.view;

import io.millrace.internal.kernel.Elements;
import io.millrace.internal.memory.DirectMemory;
import java.io.IOException;
import java.util.Arrays;
import org.agrona.concurrent.UnsafeBuffer;

/** A list of unsigned 16-bit or of 64-bit numbers, off the heap and of any length. One thread fills it; many read it. */
final class Table {
    private static final int PAGE_SHIFT = 15;
    private static final int PAGE_NUMBERS = 1 << PAGE_SHIFT;

    private final int numberBytes;
    private UnsafeBuffer[] pages = new UnsafeBuffer[1];
    private long size;

    /** Takes {@link Character#BYTES} or {@link Long#BYTES}. */
    Table(int numberBytes) {
        this.numberBytes = numberBytes;
    }

    long size() {
        return size;
    }

    void add(long number) throws IOException {
        int page = (int) (size >>> PAGE_SHIFT);
        if (offset(size) == 0) {
            addPage(page);
        }
        Elements.putBits(numberBytes, pages[page], offset(size++), number);
    }

    long get(long index) {
        UnsafeBuffer page = pages[(int) (index >>> PAGE_SHIFT)];
        return numberBytes == Long.BYTES ? page.getLong(offset(index)) : page.getChar(offset(index));
    }

    /** Returns the first index from {@code from} whose number is at least {@code least}, or else {@code to}. */
    long search(long from, long to, long least) {
        long low = from;
        long high = to;
        while (low < high) {
            long middle = (low + high) >>> 1;
            if (get(middle) < least) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private int offset(long index) {
        return ((int) index & (PAGE_NUMBERS - 1)) * numberBytes;
    }

    private void addPage(int page) throws IOException {
        if (page == pages.length) {
            pages = Arrays.copyOf(pages, 2 * page);
        }
        try {
            pages[page] = new UnsafeBuffer(DirectMemory.allocate(PAGE_NUMBERS * numberBytes));
        } catch (OutOfMemoryError e) {
            throw new IOException(
                    "a view's index needs more than " + size * numberBytes
                            + " bytes of direct memory; raise -XX:MaxDirectMemorySize",
                    e);
        }
    }
}
