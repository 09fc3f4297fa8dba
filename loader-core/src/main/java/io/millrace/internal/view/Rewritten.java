package io.millrace.internal.view;

import io.millrace.internal.scan.Scan;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.Statistics;
import io.millrace.source.Source;
import io.millrace.source.Spans;
import io.millrace.source.ValueLayout;
import java.io.IOException;
import java.util.Optional;
import java.util.OptionalInt;
import org.agrona.DirectBuffer;
import org.agrona.MutableDirectBuffer;

/** A view that writes one column's values anew, so that neither their stored place nor their statistics hold. */
abstract class Rewritten extends SameRecords {
    private static final int MAX_TILE = 256;

    final int index;
    final Column stored;
    private final int sizeCount;

    /** The stored values of a tile of entries. */
    private static final class Reading {
        final Spans values;
        final long[] ids = new long[MAX_TILE];
        int tile = 1;

        Reading(Column stored) {
            values = Spans.of(stored);
        }
    }

    Rewritten(Source parent, int index) {
        super(parent);
        this.index = index;
        stored = parent.schema().column(index);
        sizeCount = new ValueLayout(stored).sizeCount();
    }

    /** Writes the new numbers of the record {@code id}, whose stored ones start at {@code at}. */
    abstract void rewrite(long id, DirectBuffer source, int at, int elements, MutableDirectBuffer room, int offset)
            throws DataException;

    @Override
    public void locate(int column, Spans spans, int from, int to) throws IOException {
        if (column != index || !spans.wantsBytes()) { // Sizes count elements, so they hold for any type.
            parent.locate(column, spans, from, to);
            return;
        }
        Reading reading = spans.state(this) instanceof Reading kept ? kept : spans.keep(this, new Reading(stored));
        for (int first = from; first < to; ) {
            int count = Math.min(reading.tile, to - first);
            for (int i = 0; i < count; i++) {
                reading.ids[i] = spans.id(first + i);
            }
            reading.values.load(parent, index, reading.ids, 0, count);
            reading.values.touch(0, count, 1);
            for (int i = 0; i < count; i++) {
                write(reading.values, i, spans, first + i);
            }
            reading.tile = Scan.nextTile(reading.values, count, MAX_TILE);
            first += count;
        }
    }

    @Override
    public OptionalInt distance(int column, int other) {
        return column == index || other == index ? OptionalInt.empty() : super.distance(column, other);
    }

    @Override
    public Optional<Statistics> statistics(int column) throws IOException {
        return column == index ? Optional.empty() : super.statistics(column);
    }

    @Override
    public Optional<Statistics> statistics(int column, int chunk) throws IOException {
        return column == index ? Optional.empty() : super.statistics(column, chunk);
    }

    private void write(Spans values, int read, Spans spans, int entry) throws DataException {
        for (int which = 0; which < sizeCount; which++) {
            spans.setSize(entry, which, values.size(read, which));
        }
        int offset = spans.allocate(entry).position();
        MutableDirectBuffer room = (MutableDirectBuffer) spans.buffer(entry);
        int elements = values.elements(read);
        rewrite(spans.id(entry), values.buffer(read), values.offset(read), elements, room, offset);
        if (stored.isSparse()) {
            int numberBytes = elements * stored.type().bytes();
            room.putBytes(
                    offset + elements * spans.column().type().bytes(),
                    values.buffer(read),
                    values.offset(read) + numberBytes,
                    values.byteLength(read) - numberBytes);
        }
    }
}
