package io.millrace.internal.scan;

import io.millrace.schema.DataException;
import io.millrace.source.Composites;
import io.millrace.source.Source;
import io.millrace.source.Spans;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.agrona.DirectBuffer;

/** Counts each distinct text of a column. Within a range of records it compares bytes, and makes no strings. */
final class TextCounts {
    private final String name;
    private final Tiles tiles;
    private ByteBuffer text = ByteBuffer.allocate(0);

    private TextCounts(String name, Tiles tiles) {
        this.name = name;
        this.tiles = tiles;
    }

    /** Returns the texts that come at least so often, in sorted order. */
    static List<Frequency> of(Source source, int column, long minCount) throws IOException {
        Map<String, Long> all = new HashMap<>();
        Scan.<Map<ByteBuffer, long[]>>columns(
                source,
                new int[] {column},
                tiles -> new TextCounts(source.name(), tiles)::within,
                found -> found.forEach((bytes, count) ->
                        all.merge(StandardCharsets.UTF_8.decode(bytes).toString(), count[0], Long::sum)));
        return all.entrySet().stream()
                .filter(entry -> entry.getValue() >= minCount)
                .sorted(Map.Entry.comparingByKey())
                .map(entry -> new Frequency(entry.getKey(), entry.getValue()))
                .toList();
    }

    private Map<ByteBuffer, long[]> within(long from, long to) throws IOException {
        Map<ByteBuffer, long[]> found = new HashMap<>();
        Spans spans = tiles.spans(0);
        tiles.visit(from, to, (firstId, count) -> {
            for (int entry = 0; entry < count; entry++) {
                Composites.check(spans, entry, name, firstId + entry);
                add(spans.buffer(entry), spans.offset(entry), spans.byteLength(entry), spans.elements(entry), found);
            }
        });
        return found;
    }

    private void add(DirectBuffer buffer, int offset, int length, int strings, Map<ByteBuffer, long[]> found)
            throws DataException {
        for (int index = 0, start = 0; index < strings; index++) {
            int end = Composites.stringEnd(buffer, offset, length, strings, index);
            if (end < start || end > length) { // The ends have just been checked.
                throw new DataException(name + " was written over while being read; open it again");
            }
            if (text.capacity() < end - start) {
                text = ByteBuffer.allocate(end - start);
            }
            buffer.getBytes(offset + start, text.array(), 0, end - start);
            long[] count = found.get(text.limit(end - start));
            if (count == null) {
                found.put(ByteBuffer.wrap(Arrays.copyOf(text.array(), text.limit())), new long[] {1});
            } else {
                count[0]++;
            }
            start = end;
        }
    }
}
