package io.millrace;

import io.millrace.internal.scan.Scan;
import io.millrace.schema.DataException;
import io.millrace.source.Composites;
import io.millrace.source.Source;
import io.millrace.source.Spans;
import java.io.IOException;

/** One column's values for a cursor's next few positions. Finding them together lets their cache misses overlap. */
final class Lookahead {
    static final int MAX_RECORDS = 64;

    private static final int TOUCHED_BYTES = 256;

    private final Source source;
    private final int column;
    private final Spans spans;
    private final boolean composite;
    // Two views take turns, so that one kept from the record before fails instead of showing this one.
    private final Value[] values;
    private int turn;
    private long start;
    private int count;

    Lookahead(Source source, int column, Moves moves) {
        this.source = source;
        this.column = column;
        spans = Spans.of(source.schema(), column);
        composite = spans.column().isSparse() || !spans.column().type().isNumeric();
        Copier copier = new Copier();
        boolean marks = spans.column().type().isFloat() && source.marksMissing(column);
        values = new Value[] {new Value(spans, moves, copier, marks), new Value(spans, moves, copier, marks)};
    }

    /** Returns the view that was shown last. */
    Value value() {
        return values[turn];
    }

    /** Shows the record at a position. Its id is {@code ids[from]}, and those up to {@code to} come next. */
    Value show(long position, long[] ids, int from, int to) throws IOException {
        if (position < start || position >= start + count) {
            int wanted = position == start + count && count > 0 ? Scan.nextTile(spans, count, MAX_RECORDS) : 1;
            try {
                load(position, ids, from, Math.min(wanted, to - from));
            } catch (DataException e) { // The damage may lie in a later record.
                load(position, ids, from, 1);
            }
        }
        int entry = (int) (position - start);
        if (composite) {
            Composites.check(spans, entry, source.name(), ids[from]);
        }
        turn ^= 1;
        return values[turn].wrap(entry, ids[from]);
    }

    /** Forgets what it has found, since the order has changed. */
    void clear() {
        count = 0;
    }

    private void load(long position, long[] ids, int from, int length) throws IOException {
        count = 0;
        spans.load(source, column, ids, from, length);
        spans.touch(0, length, TOUCHED_BYTES);
        start = position;
        count = length;
    }
}
