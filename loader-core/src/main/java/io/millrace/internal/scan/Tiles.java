package io.millrace.internal.scan;

import io.millrace.schema.DataException;
import io.millrace.source.Source;
import io.millrace.source.Spans;
import java.io.IOException;
import java.util.Arrays;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/** Reads some columns of consecutive records, a tile at a time and in bounded memory. For one thread. */
public final class Tiles {
    private static final int MAX_RECORDS = 1024;
    private static final int MAX_ENTRIES = 1 << 16;
    private static final int MAX_GATHERED_BYTES = 64;

    private final Source source;
    private final int[] columns;
    private final Spans[] spans;
    private final UnsafeBuffer gathered = new UnsafeBuffer(new byte[0]);
    private int tile = 1;

    /** Takes the records from {@code firstId} on, as entries 0 to {@code count} of the {@link #spans}. */
    public interface Visitor {
        void visit(long firstId, int count) throws IOException;
    }

    /** Takes stored numbers that follow one another. */
    public interface Numbers {
        void add(DirectBuffer buffer, int offset, int elements);
    }

    public Tiles(Source source, int... columns) {
        this(
                source,
                columns,
                Arrays.stream(columns)
                        .mapToObj(column -> Spans.of(source.schema(), column))
                        .toArray(Spans[]::new));
    }

    private Tiles(Source source, int[] columns, Spans[] spans) {
        this.source = source;
        this.columns = columns;
        this.spans = spans;
    }

    /** Returns tiles of one column's sizes, which read none of its values. */
    public static Tiles ofSizes(Source source, int column) {
        return new Tiles(source, new int[] {column}, new Spans[] {
            Spans.sizesOf(source.schema().column(column))
        });
    }

    /** Returns the values of one of the columns, counted as they were given. */
    public Spans spans(int which) {
        return spans[which];
    }

    /** Visits records {@code from} to {@code to} (exclusive). Damage is thrown when its record is the next. */
    public void visit(long from, long to, Visitor visitor) throws IOException {
        for (long first = from; first < to; ) {
            int count = load(first, (int) Math.min(tile, to - first));
            visitor.visit(first, count);
            int next = MAX_RECORDS;
            for (Spans values : spans) {
                values.confirm();
                next = values.wantsBytes()
                        ? Math.min(next, Scan.nextTile(values, count, MAX_ENTRIES / spans.length + 1))
                        : next;
            }
            first += count;
            tile = next;
        }
    }

    /** Hands on the elements of a numeric column in the tile that is being visited. Short values go together. */
    public void numbers(int which, int count, Numbers numbers) {
        Spans values = spans[which];
        int bytes = values.byteLength(0);
        if (values.column().isFixed() && bytes <= MAX_GATHERED_BYTES) {
            if (gathered.capacity() < count * bytes) {
                gathered.wrap(new byte[count * bytes]);
            }
            values.gather(0, count, 0, bytes, gathered, 0, bytes);
            numbers.add(gathered, 0, count * values.elements(0));
            return;
        }
        for (int entry = 0; entry < count; entry++) {
            numbers.add(values.buffer(entry), values.offset(entry), values.elements(entry));
        }
    }

    /** Loads so many records, or only the first if some are damaged, and returns how many. */
    private int load(long first, int count) throws IOException {
        try {
            for (int which = 0; which < spans.length; which++) {
                spans[which].loadRange(source, columns[which], first, count);
            }
            return count;
        } catch (DataException e) {
            if (count == 1) {
                throw e;
            }
            return load(first, 1);
        }
    }
}
