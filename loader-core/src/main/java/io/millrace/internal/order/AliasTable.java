package io.millrace.internal.order;

import io.millrace.internal.hash.Hash;
import io.millrace.internal.io.DirectMemory;
import io.millrace.internal.io.RawMemory;
import java.io.IOException;
import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongToDoubleFunction;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * Walker's alias table, off the heap: a cell for each record, which gives that record by some chance and otherwise
 * another, its alias. Drawing once from every cell gives each record, on average, its weight divided by the mean weight.
 * Threads {@link #put} and then {@link #weigh} side by side; one {@linkplain #finish finishes} the table, and
 * many read it.
 */
public final class AliasTable {
    private static final int PAGE_SHIFT = 20;
    private static final int PAGE_MASK = (1 << PAGE_SHIFT) - 1;
    private static final int MAX_CHANCE_BITS = 32;
    private static final int SWEPT_AT_ONCE = 1024;

    private final long size;
    private final UnsafeBuffer[] pages;
    // A finished cell is its alias and, in the low bits, its chance. Before that it is the complement of its mass.
    private final int chanceBits;
    // The mass of a record of the mean weight, and the chance that is certain.
    private final long whole;
    private final LongAdder hash = new LongAdder();

    /** Goes through the unfinished cells that are lighter than the mean, or through the others, some at a time. */
    private final class Sweep {
        final long[] ids = new long[SWEPT_AT_ONCE];
        final long[] masses = new long[SWEPT_AT_ONCE];
        final long heavy;
        int at;
        int count;
        long next;

        Sweep(boolean heavy) {
            this.heavy = heavy ? -1 : 0;
        }

        /** Finds more cells if none is left, with no branch to mispredict. */
        boolean hasCells() {
            if (at == count) {
                int found = 0;
                for (; next < size && found < SWEPT_AT_ONCE; next++) {
                    long mass = ~get(next);
                    ids[found] = next;
                    masses[found] = mass;
                    found += (int) ((((mass - whole) ^ heavy) & ~mass) >>> (Long.SIZE - 1));
                }
                at = 0;
                count = found;
            }
            return at < count;
        }
    }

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

    /** Turns the noted values of records {@code from} to {@code to} (exclusive) into weights, whose mean must be 1. */
    public void weigh(long from, long to, LongToDoubleFunction weightOf) {
        long sum = 0;
        for (long id = from; id < to; id++) {
            long mass = (long) Math.rint(weightOf.applyAsDouble(get(id)) * (double) whole);
            sum += Hash.of(id, mass);
            put(id, ~mass);
        }
        hash.add(sum);
    }

    /** Fills up each light cell from a heavy record. Both are taken in order, so neighbours have neighbouring aliases. */
    public void finish() {
        Sweep light = new Sweep(false);
        Sweep heavy = new Sweep(true);
        long lastHeavy = 0;
        while (light.hasCells() && heavy.hasCells()) {
            lastHeavy = heavy.ids[heavy.at];
            pair(light, heavy);
        }
        // What is left differs from the mean only by rounding.
        for (; light.hasCells(); light.at++) {
            put(light.ids[light.at], lastHeavy << chanceBits | light.masses[light.at]);
        }
        for (; heavy.hasCells(); heavy.at++) {
            put(heavy.ids[heavy.at], heavy.ids[heavy.at] << chanceBits);
        }
    }

    /** Returns a hash of the weights. */
    public long hash() {
        return hash.sum();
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

    /** A heavy record that becomes light takes the place of the cell that it has filled. */
    private void pair(Sweep light, Sweep heavy) {
        int small = light.at;
        int large = heavy.at;
        while (small < light.count && large < heavy.count) {
            long rest = heavy.masses[large] + light.masses[small] - whole;
            put(light.ids[small], heavy.ids[large] << chanceBits | light.masses[small]);
            heavy.masses[large] = rest;
            light.ids[small] = heavy.ids[large];
            light.masses[small] = rest;
            int becameLight = (int) ((rest - whole) >>> (Long.SIZE - 1));
            large += becameLight;
            small += 1 - becameLight;
        }
        light.at = small;
        heavy.at = large;
    }

    private long get(long id) {
        return pages[(int) (id >>> PAGE_SHIFT)].getLong(((int) id & PAGE_MASK) * Long.BYTES);
    }
}
