package io.millrace.internal.view;

import io.millrace.internal.kernel.Elements;
import io.millrace.internal.scan.Scan;
import io.millrace.schema.DataException;
import io.millrace.source.Source;
import io.millrace.source.Spans;
import java.io.IOException;
import org.agrona.DirectBuffer;
import org.agrona.MutableDirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * Makes entries out of pieces of a source's values, which it locates a tile at a time. An entry whose pieces lie next
 * to each other is shown in place; any other is copied together. For one thread.
 */
final class Splicer {
    private static final int MAX_TILE = 4096;
    static final int SPARE = 128;

    private final Source source;
    private final int column;
    private final int entryBytes;
    private final Spans values;
    private final long[] records = new long[MAX_TILE];
    private final int[] entries = new int[MAX_TILE];
    private final int[] offsetsInEntry = new int[MAX_TILE];
    private final int[] offsetsInValue = new int[MAX_TILE];
    private final int[] lengths = new int[MAX_TILE];
    private final long[] spare = new long[SPARE];
    private int count;
    private int tile = 1;

    private Splicer(Source source, int column, int entryBytes) {
        this.source = source;
        this.column = column;
        this.entryBytes = entryBytes;
        values = Spans.of(source.schema(), column);
    }

    /** Returns the splicer that some spans keep for a view, without the pieces that a failed load has left. */
    static Splicer of(Spans spans, View view, int parentColumn, int entryBytes) {
        Splicer splicer = spans.state(view) instanceof Splicer kept
                ? kept
                : spans.keep(view, new Splicer(view.parent, parentColumn, entryBytes));
        splicer.count = 0;
        return splicer;
    }

    /** Returns room for the caller's own numbers, as it has no other memory for each thread. */
    long[] spare() {
        return spare;
    }

    /** Adds bytes from a record's value, and from its {@linkplain Source#runEnd run}, to an entry. An entry's pieces come in order. */
    void add(Spans spans, int entry, int offsetInEntry, long record, int offsetInValue, int length) throws IOException {
        entries[count] = entry;
        offsetsInEntry[count] = offsetInEntry;
        records[count] = record;
        offsetsInValue[count] = offsetInValue;
        lengths[count] = length;
        if (++count == tile) {
            flush(spans);
        }
    }

    /** Delivers the pieces added so far. */
    @SuppressWarnings("ReferenceEquality") // Buffers are equal by content.
    void flush(Spans spans) throws IOException {
        if (count == 0) {
            return;
        }
        values.loadParts(source, column, records, offsetsInValue, lengths, 0, count);
        values.confirm();
        for (int piece = 0; piece < count; ) {
            int first = piece;
            DirectBuffer buffer = values.buffer(first);
            int start = start(first);
            int end = start;
            do {
                end += lengths[piece++];
            } while (piece < count
                    && entries[piece] == entries[first]
                    && values.buffer(piece) == buffer
                    && start(piece) == end);
            deliver(spans, first, buffer, start, end - start);
        }
        tile = Scan.nextTile(values, count, MAX_TILE);
        count = 0;
    }

    private int start(int piece) {
        return values.offset(piece) + offsetsInValue[piece];
    }

    private void deliver(Spans spans, int piece, DirectBuffer buffer, int start, int length) throws DataException {
        int entry = entries[piece];
        if (length == entryBytes && !values.hasCopies()) {
            spans.place(entry, (UnsafeBuffer) buffer, start);
            return;
        }
        if (offsetsInEntry[piece] == 0) {
            spans.allocate(entry);
        }
        Elements.copy(
                buffer,
                start,
                (MutableDirectBuffer) spans.buffer(entry),
                spans.offset(entry) + offsetsInEntry[piece],
                length);
    }
}
