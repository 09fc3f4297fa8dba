package io.millrace.formats.preview;

import io.millrace.Cursor;
import io.millrace.Dataset;
import io.millrace.Extent;
import io.millrace.Shuffle;
import io.millrace.Value;
import io.millrace.schema.Column;
import io.millrace.schema.Statistics;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Counts of a numeric column's values: those that the file stores, or else those of a sample of records. */
record Histogram(List<Bin> bins) {
    static final int SAMPLED_RECORDS = 2000;

    private static final int MAX_BINS = 32;
    private static final int ELEMENTS_PER_RECORD = 256;
    private static final long MAX_SAMPLED_BYTES = 64 << 20;
    private static final int HEIGHT = 100;

    /** A count, and the values that it is of. */
    record Bin(String values, long count) {}

    static Histogram of(Dataset data, Column column, Statistics statistics) throws IOException {
        if (!statistics.histogram().isEmpty()) {
            return stored(column.histogramBreaks(), statistics.histogram());
        }
        Number least = statistics.min();
        Number greatest = statistics.max();
        if (least == null || greatest == null) {
            return new Histogram(List.of());
        }
        double min = least.doubleValue();
        double max = greatest.doubleValue();
        // Bins of whole numbers each take equally many.
        boolean whole = column.type().isInteger();
        double width = whole ? Math.ceil((max - min + 1) / MAX_BINS) : max / MAX_BINS - min / MAX_BINS;
        int size = whole ? (int) Math.ceil((max - min + 1) / width) : width > 0 ? MAX_BINS : 1;
        long[] counts = count(data, column, min, width, size);
        return new Histogram(IntStream.range(0, size)
                .mapToObj(bin -> new Bin(describe(column, min + bin * width, width), counts[bin]))
                .toList());
    }

    /** Draws the bars, each in its own colour if they are the classes of a label. */
    void addTo(Html html, boolean isLabel) {
        long tallest = bins.stream().mapToLong(Bin::count).max().orElse(0);
        if (tallest == 0) {
            return;
        }
        html.add("<svg class=bars role=img aria-label=Histogram viewBox='0 0 {} {}'", 10 * bins.size(), HEIGHT)
                .add(" preserveAspectRatio=none>");
        for (int index = 0; index < bins.size(); index++) {
            Bin bin = bins.get(index);
            long height = bin.count() == 0 ? 0 : Math.max(3, Math.round((double) bin.count() / tallest * HEIGHT));
            html.add("<rect class=c{} x={} width=8", isLabel ? index % Labels.COLOURS : 0, 10 * index + 1)
                    .add(" y={} height={}>", HEIGHT - height, height)
                    .add("<title>{}: {}</title></rect>", bin.values(), Html.count(bin.count()));
        }
        html.add("</svg>");
    }

    private static Histogram stored(List<Double> breaks, List<Long> counts) {
        return new Histogram(IntStream.range(0, counts.size())
                .mapToObj(bin -> new Bin(
                        (bin == 0 ? "" : "from " + Html.number(breaks.get(bin - 1)) + " ")
                                + (bin == breaks.size() ? "up" : "below " + Html.number(breaks.get(bin))),
                        counts.get(bin)))
                .toList());
    }

    private static long[] count(Dataset data, Column column, double min, double width, int size) throws IOException {
        long[] counts = new long[size];
        Random random = new Random(0);
        Shuffle order = Shuffle.seed(0).withWindow(Extent.ALL);
        long likely = (long) Math.min(
                (double) Math.min(SAMPLED_RECORDS, data.size()),
                MAX_SAMPLED_BYTES / (data.source().meanRecordBytes() + 1));
        Scattered.locate(
                data, column, data.cursor(order, 0), LongStream.range(0, likely).toArray());
        Cursor cursor = data.cursor(order, 0);
        for (long bytes = 0; bytes < MAX_SAMPLED_BYTES && cursor.next() && cursor.position() < SAMPLED_RECORDS; ) {
            Value value = cursor.value(column.name());
            boolean all = value.count() <= ELEMENTS_PER_RECORD;
            for (int i = 0; i < Math.min(value.count(), ELEMENTS_PER_RECORD); i++) {
                double number = value.getDouble(all ? i : random.nextInt(value.count()));
                if (Double.isFinite(number)) {
                    counts[Math.max(0, Math.min(size - 1, (int) ((number / 2 - min / 2) / (width / 2))))]++;
                }
            }
            bytes += (long) value.count() * column.type().bytes();
        }
        return counts;
    }

    private static String describe(Column column, double start, double width) {
        if (!column.type().isInteger() || width > 1) {
            return "from " + Html.number(start);
        }
        List<?> classes = Labels.classes(column);
        return start >= 0 && start < classes.size()
                ? Html.shortened(classes.get((int) start).toString())
                : Long.toString((long) start);
    }
}
