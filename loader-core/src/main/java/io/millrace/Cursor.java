package io.millrace;

import io.millrace.internal.cursor.Records;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Walks over records and shows their values in place, with no copy and, once compiled, no allocation.
 *
 * <pre>{@code
 * Cursor cursor = data.cursor();
 * while (cursor.next()) {
 *     int label = cursor.value("label").getInt(0);
 * }
 * }</pre>
 *
 * Damaged data is an {@link java.io.UncheckedIOException}. The cursor of a {@link Batch} is valid as long as the batch is.
 *
 * <p>Threads that read at the same time need a cursor each. One can pass from thread to thread, but a thread that reads
 * it after another has moved it away gets an {@link IllegalStateException}.
 */
public final class Cursor {
    private final Dataset dataset;
    private Walk walk;
    // Guarded by this: the threads that have moved it and then lost it to another.
    private @Nullable Set<Thread> displaced;

    /** The cursor's state. Only one thread ever changes it; the next to move the cursor gets a copy. */
    static final class Walk {
        private final Thread thread = Thread.currentThread();
        private final Records records;
        private final @Nullable Batch batch;
        private long position = -1;
        private long nextPosition;
        private long moves;
        private @Nullable UnsafeBuffer @Nullable [] rawBuffers;

        private Walk(Records records, @Nullable Batch batch) {
            this.records = records;
            this.batch = batch;
        }

        /** Tells whether what was read before this call belongs to the record that so many moves led to. */
        boolean isAt(long earlierMoves) {
            VarHandle.acquireFence();
            return moves == earlierMoves && (batch == null || batch.isValid());
        }

        /** Returns a buffer to show a column's values in, which on the cursor's own thread is always the same one. */
        UnsafeBuffer rawBuffer(int column) {
            if (!isOwn()) {
                return new UnsafeBuffer();
            }
            if (rawBuffers == null) {
                rawBuffers = new UnsafeBuffer[records.columnCount()];
            }
            UnsafeBuffer raw = rawBuffers[column];
            if (raw == null) {
                raw = new UnsafeBuffer();
                rawBuffers[column] = raw;
            }
            return raw;
        }

        @SuppressWarnings("ReferenceEquality")
        private boolean isOwn() {
            return thread == Thread.currentThread();
        }

        private Walk copy() {
            Walk copy = new Walk(records.fork(), batch);
            copy.position = position;
            copy.nextPosition = nextPosition;
            return copy;
        }

        private void checkValid() {
            if (batch != null) {
                batch.checkValid();
            }
        }
    }

    Cursor(Dataset dataset, Records records, @Nullable Batch batch) {
        this.dataset = dataset;
        walk = new Walk(records, batch);
    }

    /** Moves to the next record, and tells whether there is one. */
    public boolean next() {
        Walk own = moving();
        boolean more = own.nextPosition < own.records.size();
        own.checkValid();
        if (more) {
            own.position = own.nextPosition++;
        } else {
            own.records.confirm();
        }
        return more;
    }

    /** Makes {@link #next} go to a position of this cursor's order, from 0 to the number of records. */
    public Cursor seek(long newPosition) {
        Walk own = moving();
        own.checkValid();
        own.nextPosition = Objects.checkIndex(newPosition, own.records.size() + 1);
        return this;
    }

    /** Moves to a position of this cursor's order. In file order, that is a record's id. */
    public Cursor moveTo(long newPosition) {
        Walk own = moving();
        own.checkValid();
        if (newPosition < 0 || newPosition >= own.records.size()) {
            throw new IndexOutOfBoundsException(
                    "no record " + newPosition + " among the " + own.records.size() + " of " + dataset.name());
        }
        own.position = newPosition;
        own.nextPosition = newPosition + 1;
        return this;
    }

    /** Returns the current record's position in this cursor's order. */
    public long position() {
        return reading().position;
    }

    /** Returns the current record's id. */
    public long id() {
        Walk own = reading();
        long id = own.records.id(own.position);
        own.checkValid();
        return id;
    }

    /** Returns a view of a column of the current record. It is valid until the cursor moves. */
    public Value value(String column) {
        return at(walk.records.indexOf(column));
    }

    /** Like {@link #value(String)}, by the column's position in the schema. */
    public Value value(int column) {
        return at(Objects.checkIndex(column, walk.records.columnCount()));
    }

    /**
     * Returns the image file that an {@linkplain io.millrace.schema.Column#encoded encoded} column stores for the current
     * record, without decoding or copying it. The view is read-only, and borrowed like {@link Value#asByteBuffer}.
     */
    public ByteBuffer encoded(String column) {
        return at(walk.records.indexOfFiles(column)).asByteBuffer();
    }

    /** Returns the current record's length in samples: its nominal length, or else its longest variable first axis. */
    public int length() {
        dataset.checkOpen();
        Walk own = reading();
        int length = own.records.length(own.position);
        own.checkValid();
        return length;
    }

    private Value at(int column) {
        dataset.checkOpen();
        Walk own = reading();
        return new Value(own, own.moves, own.records.at(column, own.position));
    }

    /** Leaves the current record, which ends its values. */
    private Walk moving() {
        Walk current = walk;
        Walk own = current.isOwn() ? current : takeOver();
        own.moves++;
        own.position = -1;
        return own;
    }

    private Walk reading() {
        Walk current = walk;
        Walk own = current.isOwn() ? current : visit();
        own.checkValid();
        if (own.position < 0) {
            throw new IllegalStateException("the cursor is not on a record; call next() first");
        }
        return own;
    }

    private synchronized Walk takeOver() {
        if (walk.moves > 0) {
            if (displaced == null) {
                displaced = Collections.newSetFromMap(new WeakHashMap<>());
            }
            displaced.add(walk.thread);
        }
        walk = walk.copy();
        walk.moves++;
        return walk;
    }

    /** Lets a thread read the record that another has moved to, unless it has itself moved to a different one. */
    private synchronized Walk visit() {
        if (displaced != null && displaced.contains(Thread.currentThread())) {
            throw new IllegalStateException("another thread has moved this cursor; give each thread its own");
        }
        return walk.copy();
    }
}
