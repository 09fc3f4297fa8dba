package io.millrace.source;

import io.millrace.schema.Column;
import java.io.IOException;

/** Adds up the bytes of a source's values from their sizes alone. */
final class RecordBytes {
    private static final int TILE = 4096;

    private RecordBytes() {}

    static long total(Source source) throws IOException {
        long total = 0;
        for (int index = 0; index < source.schema().columns().size(); index++) {
            Column column = source.schema().column(index);
            if (column.isFixed() && !column.isEncoded()) {
                total += source.size() * column.fixedElements() * column.type().bytes();
                continue;
            }
            Spans spans = Spans.sizesOfStored(column);
            for (long first = 0; first < source.size(); first += TILE) {
                int count = (int) Math.min(TILE, source.size() - first);
                spans.loadRange(source, index, first, count);
                for (int i = 0; i < count; i++) {
                    total += spans.byteLength(i);
                }
            }
        }
        return total;
    }
}
