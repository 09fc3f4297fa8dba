package io.millrace;

import io.millrace.internal.order.Order;
import io.millrace.internal.scan.Lengths;
import io.millrace.internal.scan.Scan;
import io.millrace.schema.DataException;
import io.millrace.source.Composites;
import io.millrace.source.Source;
import io.millrace.source.Spans;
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
 * Damaged data is an {@link UncheckedIOException}.
 */
public final class Cursor {
    private static final int MAX_TILE = 64;
    private static final int TOUCHED_BYTES = 256;

    private final Dataset dataset;
    private final Source source;
    private final Order order;
    private final @Nullable Lookahead[] columns;
    private final long[] ids = new long[MAX_TILE];
    private long idsStart;
    private int idsCount;
    private long position = -1;
    private long nextPosition;
    private @Nullable Lengths lengths;

    /** One column's values for the next few positions. Finding them together lets their cache misses overlap. */
    private final class Lookahead {
        final int column;
        final Spans spans;
        final Value value;
        final boolean composite;
        long start;
        int count;
        long shown = -1;

        Lookahead(int column) {
            this.column = column;
            spans = Spans.of(source.schema(), column);
            value = new Value(spans);
            composite = spans.column().isSparse() || !spans.column().type().isNumeric();
        }

        void show() throws IOException {
            if (position < start || position >= start + count) {
                int wanted = position == start + count && count > 0 ? Scan.nextTile(spans, count, MAX_TILE) : 1;
                try {
                    load(wanted);
                } catch (DataException e) { // The damage may lie in a later record.
                    load(1);
                }
            }
            int entry = (int) (position - start);
            if (composite) {
                Composites.check(spans, entry, source.name(), id());
            }
            value.wrap(entry, id());
            shown = position;
        }

        private void load(int wanted) throws IOException {
            int from = (int) (position - idsStart);
            int length = Math.min(wanted, idsCount - from);
            count = 0;
            shown = -1;
            spans.load(source, column, ids, from, length);
            spans.touch(0, length, TOUCHED_BYTES);
            start = position;
            count = length;
        }
    }

    Cursor(Dataset dataset, Source source, Order order) {
        this.dataset = dataset;
        this.source = source;
        this.order = order;
        columns = new Lookahead[source.schema().columns().size()];
    }

    /** Forgets what it has looked ahead at, since its order has changed. */
    Cursor restart() {
        idsStart = 0;
        idsCount = 0;
        for (Lookahead lookahead : columns) {
            if (lookahead != null) {
                lookahead.count = 0;
                lookahead.shown = -1;
            }
        }
        return seek(0);
    }

    /** Moves to the next record, and tells whether there is one. */
    public boolean next() {
        if (nextPosition >= order.size()) {
            position = -1;
            return false;
        }
        boolean sequential = nextPosition == idsStart + idsCount;
        position = nextPosition++;
        if (position < idsStart || position >= idsStart + idsCount) {
            idsStart = position;
            idsCount = (int) Math.min(sequential ? MAX_TILE : 1, order.size() - position);
            order.fill(position, 1, idsCount, ids);
        }
        return true;
    }

    /** Makes {@link #next} go to a position of this cursor's order, from 0 to the number of records. */
    public Cursor seek(long newPosition) {
        nextPosition = Objects.checkIndex(newPosition, order.size() + 1);
        position = -1;
        return this;
    }

    /** Moves to a position of this cursor's order. In file order, that is a record's id. */
    public Cursor moveTo(long newPosition) {
        if (newPosition < 0 || newPosition >= order.size()) {
            throw new IndexOutOfBoundsException(
                    "no record " + newPosition + " among the " + order.size() + " of " + source.name());
        }
        seek(newPosition).next();
        return this;
    }

    /** Returns the current record's position in this cursor's order. */
    public long position() {
        if (position < 0) {
            throw new IllegalStateException("the cursor is not on a record; call next() first");
        }
        return position;
    }

    /** Returns the current record's id. */
    public long id() {
        return ids[(int) (position() - idsStart)];
    }

    /** Returns a view of a column of the current record. Each column has one view, which moves with the cursor. */
    public Value value(String column) {
        return value(source.schema().indexOf(column, source.name()));
    }

    /** Like {@link #value(String)}, by the column's position in the schema. */
    public Value value(int column) {
        dataset.checkOpen();
        Lookahead lookahead = columns[column];
        if (lookahead == null) {
            lookahead = new Lookahead(column);
            columns[column] = lookahead;
        }
        if (lookahead.shown != position()) {
            try {
                lookahead.show();
            } catch (IOException e) {
                throw new UncheckedIOException(e.getMessage(), e);
            }
        }
        return lookahead.value;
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
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }
}
