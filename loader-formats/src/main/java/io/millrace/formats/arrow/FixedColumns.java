package io.millrace.formats.arrow;

import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.source.Source;
import io.millrace.source.Spans;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.agrona.concurrent.UnsafeBuffer;

/** Copies fixed columns into a buffer each. Those that lie side by side are located together. For one thread. */
final class FixedColumns {
    private static final int TILE_BYTES = 128 << 10;
    private static final int MAX_TILE_RECORDS = 1 << 10;

    private final Source source;
    private final List<Group> groups = new ArrayList<>();

    /** Columns whose values follow one another, so that they lie within the spans of the first. */
    private record Group(List<Integer> columns, int bytes, Spans spans) {}

    FixedColumns(Source source) {
        this.source = source;
        List<Column> all = source.schema().columns();
        int[] fixed = IntStream.range(0, all.size())
                .filter(index -> all.get(index).isFixed())
                .toArray();
        for (int next = 0; next < fixed.length; ) {
            List<Integer> columns = new ArrayList<>();
            int bytes = 0;
            do {
                columns.add(fixed[next]);
                bytes += bytes(fixed[next++]);
            } while (next < fixed.length
                    && source.distance(columns.get(0), fixed[next]).equals(OptionalInt.of(bytes)));
            groups.add(new Group(columns, bytes, Spans.reaching(all.get(columns.get(0)), bytes)));
        }
    }

    /** Returns the values of so many records, by the index of their column. */
    Map<Integer, ByteBuffer> copy(long first, int records) throws IOException {
        Map<Integer, ByteBuffer> values = new HashMap<>();
        for (Group group : groups) {
            List<UnsafeBuffer> targets = new ArrayList<>();
            for (int column : group.columns()) {
                values.put(column, Encoder.allocate(ElementType.UINT8, (long) records * bytes(column)));
                targets.add(new UnsafeBuffer(values.get(column)));
            }
            int tile = Math.min(MAX_TILE_RECORDS, 1 + TILE_BYTES / Math.max(group.bytes(), 1));
            for (int done = 0; done < records; done += tile) {
                copy(group, first, done, Math.min(tile, records - done), targets);
            }
        }
        return values;
    }

    private void copy(Group group, long first, int done, int count, List<UnsafeBuffer> targets) throws IOException {
        group.spans().loadRange(source, group.columns().get(0), first + done, count);
        group.spans().read(() -> {
            for (int index = 0, shift = 0; index < targets.size(); index++) {
                int bytes = bytes(group.columns().get(index));
                group.spans().gather(0, count, shift, bytes, targets.get(index), done * bytes, bytes);
                shift += bytes;
            }
        });
    }

    private int bytes(int column) {
        return source.schema().column(column).fixedElements()
                * source.schema().column(column).type().bytes();
    }
}
