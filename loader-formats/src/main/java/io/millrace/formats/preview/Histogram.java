package io.millrace.formats.preview;

import io.millrace.Cursor;
import io.millrace.Dataset;
import io.millrace.Extent;
import io.millrace.Shuffle;
import io.millrace.Value;
import io.millrace.schema.Column;
import io.millrace.schema.Statistics;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.LongStream;

/** Counts of a numeric column's values: those that the file stores, or else those of a sample of records. */
final class Histogram {
    private static final int SAMPLED_RECORDS = 2000;

    private static final int MAX_BINS = 32;
    private static final int ELEMENTS_PER_RECORD = 256;
    private static final long MAX_SAMPLED_BYTES = 64 << 20;
    private static final int HEIGHT = 100;

    private final Dataset data;
    private final Column column;
    private final Statistics statistics;
    private final double min;
    private final double width;
    private final long[] counts;
    private final Cursor cursor;
    private final Random random = new Random(0);
    // About how many records the sample will reach before its bytes run out.
    private final long affordableRecords;
    private long bytesLeft;

    /** Takes the statistics of the records that are {@linkplain Measured measured}. */
    Histogram(Dataset whole, Column column) throws IOException {
        this.column = column;
        data = Measured.records(whole, column);
        statistics = data.statistics(column.name());
        cursor = data.cursor(Shuffle.seed(0).withWindow(Extent.ALL), 0);
        min = Objects.requireNonNullElse(statistics.min(), 0).doubleValue();
        double max = Objects.requireNonNullElse(statistics.max(), 0).doubleValue();
        // Bins of whole numbers each take equally many.
        boolean integers = column.type().isInteger();
        width = integers ? Math.ceil((max - min + 1) / MAX_BINS) : max / MAX_BINS - min / MAX_BINS;
        int bins = integers ? (int) Math.ceil((max - min + 1) / width) : width > 0 ? MAX_BINS : 1;
        counts = isStored() ? statistics.histogram().stream().mapToLong(x -> x).toArray() : new long[bins];
        bytesLeft = isStored() || statistics.min() == null ? 0 : MAX_SAMPLED_BYTES;
        affordableRecords = (long) (bytesLeft / (data.source().meanRecordBytes() + 1));
    }

    /** Counts the samples of several histograms together, so that a remote record is fetched once for all columns. */
    static void sample(Collection<Histogram> histograms) throws IOException {
        for (int first = 0; first < SAMPLED_RECORDS; first += Scattered.GROUP) {
            for (Histogram histogram : histograms) {
                histogram.sample(first, Math.min(first + Scattered.GROUP, SAMPLED_RECORDS));
            }
        }
    }

    Statistics statistics() {
        return statistics;
    }

    /** Draws the bars, each in its own colour if they are the classes of a label. */
    void addTo(Html html, boolean isLabel) {
        long tallest = Arrays.stream(counts).max().orElse(0);
        if (tallest == 0) {
            return;
        }
        html.add("<svg class=bars role=img aria-label=Histogram viewBox='0 0 {} {}'", 10 * counts.length, HEIGHT)
                .add(" preserveAspectRatio=none>");
        for (int index = 0; index < counts.length; index++) {
            long height = counts[index] == 0 ? 0 : Math.max(3, Math.round((double) counts[index] / tallest * HEIGHT));
            html.add("<rect class=c{} x={} width=8", isLabel ? index % Labels.COLOURS : 0, 10 * index + 1)
                    .add(" y={} height={}>", HEIGHT - height, height)
                    .add("<title>{}: {}</title></rect>", describe(index), Html.count(counts[index]));
        }
        html.add("</svg>");
    }

    private boolean isStored() {
        return !statistics.histogram().isEmpty();
    }

    /** Counts the records at some positions of the sample. */
    private void sample(long from, long to) throws IOException {
        if (bytesLeft <= 0) {
            return;
        }
        long end = Math.min(to, data.size());
        Scattered.locate(
                data,
                column,
                cursor,
                LongStream.range(from, Math.min(end, affordableRecords)).toArray());
        for (long position = from; position < end && bytesLeft > 0; position++) {
            count(cursor.moveTo(position).value(column.name()));
        }
    }

    private void count(Value value) {
        boolean all = value.count() <= ELEMENTS_PER_RECORD;
        for (int i = 0; i < Math.min(value.count(), ELEMENTS_PER_RECORD); i++) {
            double number = value.getDouble(all ? i : random.nextInt(value.count()));
            if (Double.isFinite(number)) {
                counts[Math.max(0, Math.min(counts.length - 1, (int) ((number / 2 - min / 2) / (width / 2))))]++;
            }
        }
        bytesLeft -= (long) value.count() * column.type().bytes();
    }

    /** Says which values a bin counts. */
    private String describe(int bin) {
        if (isStored()) {
            List<Double> breaks = column.histogramBreaks();
            return (bin == 0 ? "" : "from " + Html.number(breaks.get(bin - 1)) + " ")
                    + (bin == breaks.size() ? "up" : "below " + Html.number(breaks.get(bin)));
        }
        double start = min + bin * width;
        if (!column.type().isInteger() || width > 1) {
            return "from " + Html.number(start);
        }
        List<?> classes = Labels.classes(column);
        return start >= 0 && start < classes.size()
                ? Html.shortened(classes.get((int) start).toString())
                : Long.toString((long) start);
    }
}
