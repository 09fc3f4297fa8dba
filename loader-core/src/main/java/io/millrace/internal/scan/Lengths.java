package io.millrace.internal.scan;

import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.Schema;
import io.millrace.source.Source;
import io.millrace.source.Spans;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds records' lengths in samples without reading their values: the first axis of a named column, else the nominal
 * length, else the longest variable first axis, else 1. For one thread.
 */
public final class Lengths {
    private static final int TILE = 1024;
    private static final int REMOTE_TILE = 1 << 16;
    private static final int MAX_SAMPLED_RECORDS = 1 << 16;

    private final Source source;
    private final int[] columns;
    private final Spans[] spans;
    private final int constant;
    private final long[] lone = new long[1];
    private int[] lengths = {};

    public Lengths(Source source, @Nullable String columnName) {
        this.source = source;
        Schema schema = source.schema();
        if (columnName != null) {
            int index = schema.indexOf(columnName, source.name());
            Column column = schema.column(index);
            columns = isSequence(column) ? new int[] {index} : new int[0];
            constant = column.rank() == 0 ? 1 : column.size(0);
        } else {
            columns = schema.hasNominalLengths()
                    ? new int[] {Source.NOMINAL_LENGTH}
                    : IntStream.range(0, schema.columns().size())
                            .filter(index -> isSequence(schema.column(index)))
                            .toArray();
            constant = 1;
        }
        spans = Arrays.stream(columns)
                .mapToObj(index ->
                        index == Source.NOMINAL_LENGTH ? Spans.of(schema, index) : Spans.sizesOf(schema.column(index)))
                .toArray(Spans[]::new);
    }

    /** Tells whether a column's first axis varies. */
    public static boolean isSequence(Column column) {
        return column.rank() > 0 && column.size(0) == Column.VARIABLE;
    }

    /** Returns the length that every record has, or -1 if they differ. */
    public int constant() {
        return columns.length == 0 ? constant : -1;
    }

    /** Returns the lengths of {@code ids[from]} onward, at the start of an array that the next call reuses. */
    public int[] of(long[] ids, int from, int count) throws IOException {
        // The first records come before anything has been read ahead.
        int atOnce = lengths.length == 0 && source.isRemote() ? REMOTE_TILE : TILE;
        if (lengths.length < count) {
            lengths = new int[count];
        }
        Arrays.fill(lengths, 0, count, columns.length == 0 ? constant : 0);
        for (int i = 0; i < columns.length; i++) {
            for (int done = 0; done < count; done += atOnce) {
                int tile = Math.min(atOnce, count - done);
                spans[i].load(source, columns[i], ids, from + done, tile);
                for (int entry = 0; entry < tile; entry++) {
                    int length = columns[i] == Source.NOMINAL_LENGTH
                            ? nominalLength(spans[i], entry, ids[from + done + entry])
                            : spans[i].size(entry, 0);
                    lengths[done + entry] = Math.max(lengths[done + entry], length);
                }
            }
        }
        return lengths;
    }

    public int of(long id) throws IOException {
        lone[0] = id;
        return of(lone, 0, 1)[0];
    }

    /** Returns the mean length of evenly spread records: of all of them, up to 65,536. */
    public double mean() throws IOException {
        int count = (int) Math.min(source.size(), MAX_SAMPLED_RECORDS);
        long[] ids = new long[count];
        Arrays.setAll(ids, i -> source.size() * i / count);
        return Arrays.stream(of(ids, 0, count), 0, count).average().orElse(1);
    }

    private int nominalLength(Spans located, int entry, long id) throws DataException {
        int length = located.buffer(entry).getInt(located.offset(entry));
        if (length < 0) {
            throw new DataException(source.name() + ": record " + id + " claims " + Integer.toUnsignedString(length)
                    + " samples; the file looks damaged, so restore it from a copy");
        }
        return length;
    }
}
