package io.millrace;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One rank's part of one step. It may be empty when there are more ranks than records.
 *
 * <p>A batch is borrowed: it, its tensors and its cursor are valid until the loader delivers the next batch or is
 * closed, and using them later is an {@link IllegalStateException}. To keep it longer, or to hand it to another thread,
 * {@link #retain} it.
 */
public final class Batch {
    private final Slot slot;
    // Guarded by this. They are read without the lock only to catch misuse.
    private boolean lent;
    private int retained;
    private @Nullable Cursor cursor;

    Batch(Slot slot, boolean lent) {
        this.slot = slot;
        this.lent = lent;
        retained = lent ? 0 : 1;
    }

    public long epoch() {
        return slot().step.epoch();
    }

    /** Returns the step within the epoch, from 0. */
    public long step() {
        return slot().step.number();
    }

    /** Returns the number of records; when packing, of pieces of records. */
    public int size() {
        return slot().step.count();
    }

    /** Returns the number of rows: the records, unless they are packed. */
    public int rows() {
        return slot().step.rows();
    }

    /** Returns the {@link #size} of all ranks' parts together. */
    public int globalSize() {
        return slot().step.globalRecords();
    }

    /** Returns the samples in all ranks' parts together, padding left out: what a summed loss is divided by. */
    public long globalSamples() {
        return slot().pipeline.globalSamples(slot.step);
    }

    /** Returns the id of one of the batch's records. */
    public long id(int record) {
        return slot().step.ids()[Objects.checkIndex(record, size())];
    }

    /** Returns the sample of its record at which a packed piece starts; 0 for a record that is whole. */
    public int pieceStart(int record) {
        Objects.checkIndex(record, size());
        return slot.pipeline.isPacked() ? slot.step.pieceStart(record) : 0;
    }

    /** Returns a copy of the records' ids. */
    public long[] ids() {
        return Arrays.copyOf(slot().step.ids(), size());
    }

    public Tensor tensor(String field) {
        checkValid();
        return new Tensor(this, slot.buffers[slot.pipeline.indexOf(field)]);
    }

    /** Returns the tensors, in the order in which the fields were added. */
    public List<Tensor> tensors() {
        checkValid();
        return Arrays.stream(slot.buffers)
                .map(buffers -> new Tensor(this, buffers))
                .toList();
    }

    /** Returns the batch's own cursor, put before its first record: views of all columns, with no copy. */
    public Cursor records() {
        checkValid();
        if (cursor == null) {
            cursor = slot.newCursor();
        }
        return cursor.seek(0);
    }

    /** Keeps the batch valid until a matching {@link #release}, even past the loader's close. The pool grows instead. */
    public synchronized Batch retain() {
        slot().hold();
        retained++;
        return this;
    }

    /** Undoes one {@link #retain}, from any thread. A batch that is never released is left to the collector. */
    public synchronized void release() {
        if (retained == 0) {
            throw new IllegalStateException("the batch is not retained");
        }
        retained--;
        expireCursorIfDue();
        slot.release();
    }

    @Override
    public String toString() {
        return isValid()
                ? "epoch " + epoch() + ", step " + step() + ": " + size() + " records, " + tensors()
                : "a batch that is no longer valid";
    }

    /** Ends the loader's loan. */
    synchronized void expire() {
        lent = false;
        expireCursorIfDue();
    }

    void checkValid() {
        if (!isValid()) {
            throw expiry();
        }
    }

    static IllegalStateException expiry() {
        return new IllegalStateException("this batch has gone back to its loader, which has moved on or been closed;"
                + " call retain() to keep a batch longer");
    }

    boolean isValid() {
        return lent || retained > 0;
    }

    private void expireCursorIfDue() {
        if (cursor != null && !isValid()) {
            cursor.expire();
            cursor = null;
        }
    }

    private Slot slot() {
        checkValid();
        return slot;
    }
}
