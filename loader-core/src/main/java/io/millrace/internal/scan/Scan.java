package io.millrace.internal.scan;

import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.Statistics;
import io.millrace.source.Composites;
import io.millrace.source.OrderedTasks.Sink;
import io.millrace.source.Source;
import io.millrace.source.Spans;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Passes over a source's values, on all cores and in bounded memory. */
public final class Scan {
    private static final int TILE_BYTES = 1 << 20;
    private static final int SAMPLES = 16;
    // A range must be worth merging its result, which may be as large as a record.
    private static final int MIN_RANGE_RECORDS = 16;

    private Scan() {}

    /** Makes a pass over some columns. Each thread makes its work from tiles of its own. */
    public static <T> void columns(Source source, int[] columns, Function<Tiles, Ranges.Work<T>> workers, Sink<T> sink)
            throws IOException {
        long step = rangeRecords(source, columns);
        Ranges.run(source.name(), source.size(), step, () -> workers.apply(new Tiles(source, columns)), sink);
    }

    /** Returns how many records to locate next: twice as many, while that stays small if they have to be copied. */
    public static int nextTile(Spans last, int count, int max) {
        long bytes = 1;
        for (int i = 0; i < count; i++) {
            bytes += last.byteLength(i);
        }
        return (int) Math.max(1, Math.min(Math.min(2L * count, max), (long) TILE_BYTES * count / bytes));
    }

    /** Returns a numeric column's statistics: those stored, or else those of a pass over its values. */
    public static Statistics statistics(Source source, int index) throws IOException {
        Optional<Statistics> stored = source.statistics(index);
        if (stored.isPresent()) {
            return stored.get();
        }
        Column column = source.schema().column(index);
        boolean marksMissing = source.marksMissing(index);
        Function<Tiles, Ranges.Work<Statistics>> summing = tiles -> {
            Summary summary = Summary.of(column.type());
            Tiles.Numbers numbers = summary::add;
            return (from, to) -> {
                summary.start(column, marksMissing);
                tiles.visit(from, to, (firstId, count) -> tiles.numbers(0, count, numbers));
                return summary.finish();
            };
        };
        Statistics[] total = {Statistics.EMPTY};
        columns(source, new int[] {index}, summing, part -> total[0] = total[0].merge(part));
        return total[0];
    }

    /** Reads the values that {@link Source#verify} does not vouch for, and reports the first damage in each chunk. */
    public static void verifyValues(Source source, Consumer<String> damage) throws IOException {
        int[] columns = IntStream.range(0, source.schema().columns().size())
                .filter(column -> !source.verifies(column))
                .toArray();
        if (columns.length > 0) {
            long step = rangeRecords(source, columns);
            Ranges.check(source.name(), source.chunks(), step, () -> valueCheck(source, columns), damage);
        }
    }

    private static Ranges.Check valueCheck(Source source, int[] columns) {
        Tiles tiles = new Tiles(source, columns);
        Spans[] composites = IntStream.range(0, columns.length)
                .mapToObj(tiles::spans)
                .filter(spans ->
                        spans.column().isSparse() || !spans.column().type().isNumeric())
                .toArray(Spans[]::new);
        return (chunk, from, to) -> tiles.visit(from, to, (firstId, count) -> {
            for (int entry = 0; entry < count; entry++) {
                for (Spans spans : composites) {
                    Composites.check(spans, entry, source.name(), firstId + entry);
                }
            }
        });
    }

    private static long rangeRecords(Source source, int[] columns) throws IOException {
        if (source.size() <= MIN_RANGE_RECORDS) {
            return MIN_RANGE_RECORDS;
        }
        long bytes = 1;
        for (int column : columns) {
            bytes += typicalBytes(source, column);
        }
        return Math.max(MIN_RANGE_RECORDS, Math.min(Ranges.RECORDS, Ranges.BYTES / bytes));
    }

    /** Estimates the size of a column's values from a few that are evenly spread. */
    private static long typicalBytes(Source source, int index) throws IOException {
        Column column = source.schema().column(index);
        if (column.isFixed()) {
            return (long) column.fixedElements() * column.type().bytes();
        }
        Spans sizes = Spans.sizesOf(column);
        long total = 0;
        for (int sample = 0; sample < SAMPLES; sample++) {
            try {
                sizes.loadRange(source, index, source.size() * sample / SAMPLES, 1);
                total += sizes.byteLength(0);
            } catch (DataException e) {
                // The pass reports it, unless it finds other damage first.
            }
        }
        return total / SAMPLES;
    }
}
