package io.millrace.internal.plan;

import io.millrace.internal.order.Order;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One rank's part of one global batch, as a list of entries. An entry is a record or, when packing, a piece of one.
 * Reusable. A {@link StepResolver} fills it in, and from then on it is only read.
 */
public final class Step {
    /** What {@link #globalSamples} is until someone works it out. */
    public static final long UNKNOWN = -1;

    long epoch;
    long number;
    long nextPool;
    long nextBatchInPool;
    long nextPoolHash;
    boolean last;
    int count;
    int rows;
    long[] ids = {};
    int globalRecords;
    long globalSamples;
    long overlong;
    // The epoch's order, or null for records that were chosen by id.
    @Nullable
    Order order;

    // The first position of the global batch, whose ids are worked out later; or that of its pool.
    long firstPosition;
    // From a pool: each entry's position within it.
    int[] poolPositions = {};
    // Packing: each piece's row, its place in the row, its start in the record and its length, separator included.
    int[] pieceRows = {};
    int[] piecePlaces = {};
    int[] pieceStarts = {};
    int[] pieceLengths = {};
    int[] recordLengths = {};

    // From a pool, if it was asked for: the entries of all ranks.
    @Nullable
    Step whole;

    /** Makes it keep what {@link StepResolver#whole} needs. */
    public void keepWhole() {
        whole = new Step();
    }

    /** Becomes a batch of just these records, outside any epoch. */
    public void setIds(long[] records) {
        reserve(records.length);
        System.arraycopy(records, 0, ids, 0, records.length);
        epoch = 0;
        number = 0;
        order = null;
        count = records.length;
        rows = count;
        globalRecords = count;
        globalSamples = UNKNOWN;
    }

    public long epoch() {
        return epoch;
    }

    public long number() {
        return number;
    }

    public boolean isLast() {
        return last;
    }

    /** Returns the number of entries. */
    public int count() {
        return count;
    }

    /** Returns the rows of a tensor: one for each entry, unless packing. */
    public int rows() {
        return rows;
    }

    /** Returns the entries' records, at the start of an array that is not to be changed. */
    public long[] ids() {
        return ids;
    }

    public int globalRecords() {
        return globalRecords;
    }

    /** Returns how many records longer than a row begin in the global batch, or were dropped on the way to it. */
    public long overlong() {
        return overlong;
    }

    public int pieceRow(int entry) {
        return pieceRows[entry];
    }

    public int piecePlace(int entry) {
        return piecePlaces[entry];
    }

    public int pieceStart(int entry) {
        return pieceStarts[entry];
    }

    public int pieceLength(int entry) {
        return pieceLengths[entry];
    }

    /** Returns the length of the whole record that a piece is cut from. */
    public int recordLength(int entry) {
        return recordLengths[entry];
    }

    public long nextPool() {
        return nextPool;
    }

    public long nextBatchInPool() {
        return nextBatchInPool;
    }

    public long nextPoolHash() {
        return nextPoolHash;
    }

    /** Makes room for some entries from a pool, keeping those that are there. */
    void reserveFromPool(int entries, boolean pieces) {
        reserve(entries);
        if (poolPositions.length < ids.length) {
            poolPositions = Arrays.copyOf(poolPositions, ids.length);
        }
        if (pieces && pieceRows.length < ids.length) {
            pieceRows = Arrays.copyOf(pieceRows, ids.length);
            piecePlaces = Arrays.copyOf(piecePlaces, ids.length);
            pieceStarts = Arrays.copyOf(pieceStarts, ids.length);
            pieceLengths = Arrays.copyOf(pieceLengths, ids.length);
            recordLengths = Arrays.copyOf(recordLengths, ids.length);
        }
    }

    /** Makes room for some entries, keeping those that are there. */
    void reserve(int entries) {
        if (entries > ids.length) {
            ids = Arrays.copyOf(ids, Math.max(entries, ids.length + ids.length / 2));
        }
    }
}
