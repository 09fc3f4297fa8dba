package io.millrace.internal.order;

import io.millrace.internal.hash.Hash;
import io.millrace.internal.io.DirectMemory;
import io.millrace.internal.io.RawMemory;
import java.io.IOException;
import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.LongToDoubleFunction;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * Walker's alias table, off the heap: a cell for each record, which gives that record by some chance and otherwise
 * another, its alias. Drawing once from every cell gives each record, on average, its weight divided by the mean weight.
 * Threads may {@link #put} side by side; one then {@linkplain #finish finishes} the table, and many read it.
 */
public final class AliasTable {
    private static final int PAGE_SHIFT = 20;
    private static final int PAGE_MASK = (1 << PAGE_SHIFT) - 1;
    private static final int MAX_CHANCE_BITS = 32;

    private final long size;
    private final UnsafeBuffer[] pages;
    // A finished cell is its alias, and in the low bits its chance. A cell that always keeps its record is its own
    // alias.
    private final int chanceBits;
    private final long whole;
    private long hash;

    public AliasTable(long size) throws IOException {
        this.size = size;
        chanceBits = Math.min(MAX_CHANCE_BITS, Long.numberOfLeadingZeros(size) - 2);
        whole = 1L << chanceBits;
        pages = new UnsafeBuffer[(int) ((size + PAGE_MASK) >>> PAGE_SHIFT)];
        try {
            Arrays.setAll(pages, page -> {
                long cells = Math.min(size - ((long) page << PAGE_SHIFT), PAGE_MASK + 1);
                return new UnsafeBuffer(DirectMemory.allocate((int) cells * Long.BYTES));
            });
        } catch (OutOfMemoryError e) {
            throw new IOException(
                    "sampling " + size + " records needs " + size * Long.BYTES
                            + " bytes of direct memory; raise -XX:MaxDirectMemorySize",
                    e);
        }
    }

    /** Notes what a record's weight will follow from. */
    public void put(long id, long value) {
        pages[(int) (id >>> PAGE_SHIFT)].putLong(((int) id & PAGE_MASK) * Long.BYTES, value);
    }

    /** Takes what turns a noted value into a weight. The weights' mean is 1. */
    public void finish(LongToDoubleFunction weightOf) {
        long heaviest = 0;
        for (long id = 0, most = 0; id < size; id++) {
            long mass = (long) Math.rint(weightOf.applyAsDouble(get(id)) * (double) whole);
            hash += Hash.of(id, mass);
            put(id, ~mass);
            if (mass > most) {
                most = mass;
                heaviest = id;
            }
        }
        pair(heaviest);
    }

    /** Returns a hash of the weights. */
    public long hash() {
        return hash;
    }

    /** Returns the chance that a cell gives its own record. Otherwise it gives its {@link #alias}. */
    public double chance(long cell) {
        return (double) (get(cell) & (whole - 1)) / (double) whole;
    }

    public long alias(long cell) {
        return get(cell) >>> chanceBits;
    }

    /** Returns the record that a cell gives under a key. */
    long draw(long cell, long key) {
        return draw(cell, get(cell), key);
    }

    /** Replaces some cells with their records. The loads have a loop of their own, so that many cache misses are in flight at once. */
    void drawAll(long[] cells, int count, long key, long[] scratch) {
        for (int at = 0; at < count; at += scratch.length) {
            int length = Math.min(scratch.length, count - at);
            for (int i = 0; i < length; i++) {
                long cell = Objects.checkIndex(cells[at + i], size);
                scratch[i] = pages[(int) (cell >>> PAGE_SHIFT)].addressOffset() + (cell & PAGE_MASK) * Long.BYTES;
            }
            try {
                for (int i = 0; i < length; i++) {
                    scratch[i] = RawMemory.getLong(scratch[i]);
                }
            } finally {
                Reference.reachabilityFence(pages);
            }
            for (int i = 0; i < length; i++) {
                cells[at + i] = draw(cells[at + i], scratch[i], key);
            }
        }
    }

    long size() {
        return size;
    }

    private long draw(long cell, long content, long key) {
        long keeps = ((Hash.of(key, cell) & (whole - 1)) - (content & (whole - 1))) >> (Long.SIZE - 1);
        return (cell & keeps) | (content >>> chanceBits & ~keeps);
    }

    /**
     * Sweeps over the light and the heavy records side by side, so that neighbouring cells have neighbouring aliases. A
     * cell that is yet to be finished holds the complement of its mass.
     */
    private void pair(long heaviest) {
        long heavy = nextHeavy(0);
        long left = heavy < size ? ~get(heavy) : 0;
        for (long id = 0; id < size; id++) {
            long mass = ~get(id);
            if (mass >= 0 && mass < whole) {
                // Rounding may leave no heavy record for the last.
                put(id, (heavy < size ? heavy : heaviest) << chanceBits | mass);
                left -= whole - mass;
                while (heavy < size && left < whole) {
                    long next = nextHeavy(heavy + 1);
                    put(heavy, (next < size ? next : heavy) << chanceBits | left);
                    left += next < size ? ~get(next) - whole : 0;
                    heavy = next;
                }
            }
        }
        for (long id = 0; id < size; id++) {
            if (get(id) < 0) {
                put(id, id << chanceBits);
            }
        }
    }

    private long nextHeavy(long from) {
        long id = from;
        while (id < size && ~get(id) <= whole) {
            id++;
        }
        return id;
    }

    private long get(long id) {
        return pages[(int) (id >>> PAGE_SHIFT)].getLong(((int) id & PAGE_MASK) * Long.BYTES);
    }
}
