package io.millrace;

import io.millrace.internal.engine.Slot;
import io.millrace.internal.io.Faults;
import java.io.IOException;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * One rank's part of one step. It may be empty when there are more ranks than records.
 *
 * <p>A batch is borrowed: it, its tensors and its cursors are valid until the loader delivers the next batch or is
 * closed, and using them later is an {@link IllegalStateException}. To keep it longer, or to hand it to another thread,
 * {@link #retain} it.
 */
public final class Batch {
    private final Loader loader;
    private final Slot slot;
    // Changed under this object's lock. Readers look without it, also after a read, in case another thread has moved
    // on.
    private boolean lent;
    private int retained;

    Batch(Loader loader, Slot slot, boolean lent) {
        this.loader = loader;
        this.slot = slot;
        this.lent = lent;
        retained = lent ? 0 : 1;
    }

    public long epoch() {
        return confirmed(slot.step().epoch());
    }

    /** Returns the step within the epoch, from 0. */
    public long step() {
        return confirmed(slot.step().number());
    }

    /** Returns the number of records; when packing, of pieces of records. */
    public int size() {
        return confirmed(slot.step().count());
    }

    /** Returns the number of rows: the records, unless they are packed. */
    public int rows() {
        return confirmed(slot.step().rows());
    }

    /** Returns the {@link #size} of all ranks' parts together. */
    public int globalSize() {
        return confirmed(slot.step().globalRecords());
    }

    /** Returns the samples in all ranks' parts together, padding left out. */
    public long globalSamples() {
        try {
            return confirmed(slot().engine().globalSamples(slot.step()));
        } catch (IOException e) {
            throw Faults.unchecked(e);
        }
    }

    /**
     * Returns how many labels of a field of {@linkplain Field#nextTokens next tokens} are not ignored, in all ranks' parts
     * together: what a summed loss is divided by. It reads that field's columns for the other ranks' records too.
     */
    public long globalTrained(String field) {
        try {
            return confirmed(slot().engine().globalTrained(slot.step(), loader.indexOf(field)));
        } catch (IOException e) {
            throw Faults.unchecked(e);
        }
    }

    /** Returns the id of one of the batch's records. */
    public long id(int record) {
        return confirmed(slot.step().ids()[Objects.checkIndex(record, size())]);
    }

    /** Returns the sample of its record at which a packed piece starts; 0 for a record that is whole. */
    public int pieceStart(int record) {
        Objects.checkIndex(record, size());
        return loader.isPacked() ? confirmed(slot.step().pieceStart(record)) : 0;
    }

    /** Returns the row that holds a packed piece; for a record that is not packed, its own number. */
    public int row(int record) {
        Objects.checkIndex(record, size());
        return loader.isPacked() ? confirmed(slot.step().pieceRow(record)) : record;
    }

    /** Returns a copy of the records' ids. */
    public long[] ids() {
        return confirmed(Arrays.copyOf(slot.step().ids(), size()));
    }

    public Tensor tensor(String field) {
        checkValid();
        return new Tensor(this, slot.tensors()[loader.indexOf(field)]);
    }

    /** Returns the tensors, in the order in which the fields were added. */
    public List<Tensor> tensors() {
        checkValid();
        return Arrays.stream(slot.tensors()).map(data -> new Tensor(this, data)).toList();
    }

    /** Returns a new cursor before the batch's first record: views of all columns, with no copy. */
    public Cursor records() {
        return new Cursor(loader.data(), slot().records(), this);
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
    }

    void checkValid() {
        VarHandle.acquireFence();
        if (!isValid()) {
            throw new IllegalStateException("this batch has gone back to its loader, which has moved on or been closed;"
                    + " call retain() to keep a batch longer");
        }
    }

    /** Returns what has been read from the batch, if it was still this batch's. */
    <T> T confirmed(T read) {
        checkValid();
        return read;
    }

    int confirmed(int read) {
        checkValid();
        return read;
    }

    long confirmed(long read) {
        checkValid();
        return read;
    }

    boolean isValid() {
        return lent || retained > 0;
    }

    private Slot slot() {
        checkValid();
        return slot;
    }
}
