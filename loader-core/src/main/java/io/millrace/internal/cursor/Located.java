package io.millrace.internal.cursor;

import io.millrace.internal.scan.Scan;
import io.millrace.schema.ElementType;
import io.millrace.source.Composites;
import io.millrace.source.Source;
import io.millrace.source.Spans;
import java.io.IOException;
import java.util.stream.IntStream;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/** Where one column's values lie for a stretch of positions. */
public final class Located {
    private static final int TOUCHED_BYTES = 256;
    private static final long STRETCH_NANOS = 500_000;

    private static final DirectBuffer NOWHERE = new UnsafeBuffer();

    private final Source source;
    private final int column;
    private final Spans spans;
    private final boolean marksMissing;
    private Entry[] entries = {};

    private long wantedAt;
    private long start;
    // Written last, so that a thread which sees a stretch sees its values too.
    private volatile int count;

    /** One record's value, until the next load. */
    public final class Entry {
        /** Its number in the {@link #spans}. */
        public final int number;

        public final ElementType type = spans.column().type();

        /** Whether the type's reserved integer stands for a missing value. */
        public final boolean reserves = marksMissing && type.isInteger();

        public long id;
        public DirectBuffer buffer = NOWHERE;
        public int offset;
        public int elements;

        private Entry(int number) {
            this.number = number;
        }

        public Located column() {
            return Located.this;
        }
    }

    Located(Source source, int column, boolean files) {
        this.source = source;
        this.column = column;
        spans = files ? Spans.ofFiles(source.schema().column(column)) : Spans.of(source.schema(), column);
        marksMissing =
                spans.column().type().canBeMissing() && column != Source.NOMINAL_LENGTH && source.marksMissing(column);
    }

    /** Returns the column's position in the schema. */
    public int index() {
        return column;
    }

    public Spans spans() {
        return spans;
    }

    /** Tells whether the column has missing values. */
    public boolean marksMissing() {
        return marksMissing;
    }

    Entry entry(long position) {
        return entries[(int) (position - start)];
    }

    boolean covers(long position) {
        return count > position - start && position >= start;
    }

    /**
     * Returns how many records to locate from a position on: more and more while reading goes on in order, and quickly.
     * Only locating notices that a file has been written over, so a slow reader must not live long on one look.
     */
    int wanted(long position, int max) {
        if (count == 0 || position != start + count) {
            return 1;
        }
        long before = wantedAt;
        wantedAt = System.nanoTime();
        return wantedAt - before < STRETCH_NANOS ? Scan.nextTile(spans, count, max) : 1;
    }

    void clear() {
        count = 0;
    }

    /** Locates {@code length} records, whose ids start at {@code ids[from]}, as those from a position on. */
    @SuppressWarnings("ReferenceEquality") // Buffers are equal by content.
    void load(long position, long[] ids, int from, int length) throws IOException {
        count = 0;
        spans.load(source, column, ids, from, length);
        spans.touch(0, length, TOUCHED_BYTES);
        if (entries.length < length) {
            entries = IntStream.range(0, Math.max(length, 2 * entries.length))
                    .mapToObj(Entry::new)
                    .toArray(Entry[]::new);
        }
        boolean composite = spans.column().isSparse() || !spans.column().type().isNumeric();
        for (int number = 0; number < length; number++) {
            if (composite) {
                Composites.check(spans, number, source.name(), ids[from + number]);
            }
            Entry entry = entries[number];
            entry.id = ids[from + number];
            entry.offset = spans.offset(number);
            entry.elements = spans.elements(number);
            if (entry.buffer != spans.buffer(number)) { // Storing a reference pays the collector's barrier.
                entry.buffer = spans.buffer(number);
            }
        }
        start = position;
        count = length;
    }
}
