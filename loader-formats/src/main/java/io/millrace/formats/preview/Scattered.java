package io.millrace.formats.preview;

import io.millrace.Cursor;
import io.millrace.Dataset;
import io.millrace.schema.Column;
import io.millrace.source.Spans;
import java.io.IOException;
import java.util.Arrays;

/** Readies records that a cursor will visit one by one. Of remote data, they are then fetched side by side. */
final class Scattered {
    /** How many records to ready at a time. Many more would push each other out of a small cache before they are read. */
    static final int GROUP = 128;

    private Scattered() {}

    /** Locates a column's values at some of a cursor's positions. It leaves the cursor at the last. */
    static void locate(Dataset data, Column column, Cursor cursor, long[] positions) throws IOException {
        long[] ids = Arrays.stream(positions)
                .map(position -> cursor.moveTo(position).id())
                .toArray();
        Spans.of(column).load(data.source(), data.schema().indexOf(column.name()), ids, 0, ids.length);
    }
}
