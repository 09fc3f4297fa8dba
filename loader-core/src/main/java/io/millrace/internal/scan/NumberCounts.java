package io.millrace.internal.scan;

import io.millrace.internal.kernel.Elements;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.source.Source;
import java.io.IOException;
import java.util.List;
import java.util.stream.LongStream;
import org.agrona.collections.Long2LongCounterMap;

/** Counts each distinct whole number of a column, by its {@linkplain Keys key}. */
final class NumberCounts {
    private NumberCounts() {}

    /** Returns the numbers that come at least so often, in ascending order after any missing one. */
    static List<Frequency> of(Source source, int index, long minCount) throws IOException {
        Long2LongCounterMap all = new Long2LongCounterMap(0);
        Scan.<Long2LongCounterMap>columns(
                source,
                new int[] {index},
                tiles -> (from, to) -> within(source, index, tiles, from, to),
                found -> found.forEach(all::addAndGet));
        ElementType type = source.schema().column(index).type();
        long unsigned = type == ElementType.UINT64 ? Long.MIN_VALUE : 0;
        LongStream.Builder kept = LongStream.builder();
        all.forEach((key, count) -> {
            if (count >= minCount && key != Keys.MISSING) {
                kept.add(key ^ unsigned);
            }
        });
        LongStream missing = LongStream.of(Keys.MISSING).filter(key -> all.get(key) >= minCount);
        return LongStream.concat(missing, kept.build().sorted().map(key -> key ^ unsigned))
                .mapToObj(key -> new Frequency(Keys.name(type, key), all.get(key)))
                .toList();
    }

    private static Long2LongCounterMap within(Source source, int index, Tiles tiles, long from, long to)
            throws IOException {
        Column column = source.schema().column(index);
        ElementType type = column.type();
        boolean hasMissing = source.marksMissing(index);
        Long2LongCounterMap found = new Long2LongCounterMap(0);
        Tiles.Numbers counting = (buffer, offset, elements) -> {
            for (int at = offset; at < offset + elements * type.bytes(); at += type.bytes()) {
                double value = type.isFloat() ? Elements.getDouble(type, buffer, at) : 0;
                if (!Keys.isWhole(value) && !Double.isNaN(value)) {
                    throw new IllegalArgumentException("categories are for text and whole numbers, but column \""
                            + column.name() + "\" of " + source.name() + " holds " + value);
                }
                found.incrementAndGet(Keys.read(type, hasMissing, buffer, at));
            }
        };
        tiles.visit(from, to, (firstId, count) -> tiles.numbers(0, count, counting));
        return found;
    }
}
