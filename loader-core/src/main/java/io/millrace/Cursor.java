package io.millrace;

import io.millrace.internal.memory.Faults;
import io.millrace.internal.order.Order;
import io.millrace.internal.scan.Lengths;
import io.millrace.schema.DataException;
import io.millrace.source.Source;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Walks over records and shows their values in place, with no copy and no allocation. For one thread.
 *
 * <pre>{@code
 * Cursor cursor = data.cursor();
 * while (cursor.next()) {
 *     int label = cursor.value("label").getInt(0);
 * }
 * }</pre>
 *
 * Damaged data is an {@link UncheckedIOException}. The cursor of a {@link Batch} is valid as long as the batch is.
 */
public final class Cursor {
    private final Dataset dataset;
    private final Source source;
    private final Order order;
    private final @Nullable Lookahead[] columns;
    private final long[] ids;
    private final Moves moves;
    private final boolean ofBatch;
    private long idsStart;
    private int idsCount;
    private long position = -1;
    private long nextPosition;
    private boolean expired;
    private @Nullable Lengths lengths;

    Cursor(Dataset dataset, Order order, boolean ofBatch) {
        this.dataset = dataset;
        this.order = order;
        this.ofBatch = ofBatch;
        source = dataset.source();
        columns = new Lookahead[source.schema().columns().size()];
        ids = new long[Lookahead.MAX_RECORDS];
        moves = new Moves();
    }

    /** Takes over the memory of an expired cursor, whose order has changed since. */
    Cursor(Cursor earlier) {
        dataset = earlier.dataset;
        order = earlier.order;
        ofBatch = earlier.ofBatch;
        source = earlier.source;
        columns = earlier.columns;
        ids = earlier.ids;
        moves = earlier.moves;
        lengths = earlier.lengths;
        for (Lookahead lookahead : columns) {
            if (lookahead != null) {
                lookahead.clear();
            }
        }
    }

    /** Moves to the next record, and tells whether there is one. */
    public boolean next() {
        move();
        if (nextPosition >= order.size()) {
            position = -1;
            if (!ofBatch) {
                confirmReads();
            }
            return false;
        }
        boolean sequential = nextPosition == idsStart + idsCount;
        position = nextPosition++;
        if (position < idsStart || position >= idsStart + idsCount) {
            idsStart = position;
            idsCount = (int) Math.min(sequential ? Lookahead.MAX_RECORDS : 1, order.size() - position);
            order.fill(position, 1, idsCount, ids);
        }
        return true;
    }

    /** Makes {@link #next} go to a position of this cursor's order, from 0 to the number of records. */
    public Cursor seek(long newPosition) {
        move();
        nextPosition = Objects.checkIndex(newPosition, order.size() + 1);
        position = -1;
        return this;
    }

    /** Moves to a position of this cursor's order. In file order, that is a record's id. */
    public Cursor moveTo(long newPosition) {
        checkValid();
        if (newPosition < 0 || newPosition >= order.size()) {
            throw new IndexOutOfBoundsException(
                    "no record " + newPosition + " among the " + order.size() + " of " + source.name());
        }
        seek(newPosition).next();
        return this;
    }

    /** Returns the current record's position in this cursor's order. */
    public long position() {
        checkValid();
        if (position < 0) {
            throw new IllegalStateException("the cursor is not on a record; call next() first");
        }
        return position;
    }

    /** Returns the current record's id. */
    public long id() {
        return ids[(int) (position() - idsStart)];
    }

    /** Returns a view of a column of the current record. It is valid until the cursor moves. */
    public Value value(String column) {
        return value(source.schema().indexOf(column, source.name()));
    }

    /** Like {@link #value(String)}, by the column's position in the schema. */
    public Value value(int column) {
        dataset.checkOpen();
        int at = (int) (position() - idsStart);
        Lookahead lookahead = columns[column];
        if (lookahead == null) {
            lookahead = new Lookahead(source, column, moves);
            columns[column] = lookahead;
        }
        if (lookahead.value().isCurrent()) {
            return lookahead.value();
        }
        try {
            return lookahead.show(position, ids, at, idsCount);
        } catch (IOException e) {
            throw failure(e);
        } catch (InternalError e) {
            throw failure(Faults.explain(source.name(), e));
        }
    }

    /** Returns the current record's length in samples: its nominal length, or else its longest variable first axis. */
    public int length() {
        dataset.checkOpen();
        if (lengths == null) {
            lengths = new Lengths(source, null);
        }
        try {
            return lengths.of(ids, (int) (position() - idsStart), 1)[0];
        } catch (IOException e) {
            throw failure(e);
        } catch (InternalError e) {
            throw failure(Faults.explain(source.name(), e));
        }
    }

    /** Ends this cursor and its values, along with their batch. */
    void expire() {
        expired = true;
        moves.count++;
    }

    boolean isExpired() {
        return expired;
    }

    private void move() {
        checkValid();
        moves.count++;
    }

    private void checkValid() {
        if (expired) {
            throw Batch.expiry();
        }
    }

    /** Keeps a loop that has read from a lost mapping from ending as if all were well. */
    private void confirmReads() {
        try {
            Faults.raise();
        } catch (InternalError e) {
            DataException cause = Faults.explain(source.name(), e);
            throw new UncheckedIOException(cause.getMessage(), cause);
        }
    }

    private UncheckedIOException failure(IOException cause) {
        confirmReads();
        return new UncheckedIOException(cause.getMessage(), cause);
    }
}
