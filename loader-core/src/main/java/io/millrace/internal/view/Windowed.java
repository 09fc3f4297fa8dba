package io.millrace.internal.view;

import io.millrace.internal.order.Renumbering;
import io.millrace.internal.scan.Lengths;
import io.millrace.schema.Column;
import io.millrace.schema.Limits;
import io.millrace.schema.Schema;
import io.millrace.source.RangeIndex;
import io.millrace.source.Source;
import io.millrace.source.Spans;
import java.io.IOException;
import java.util.Arrays;
import java.util.OptionalInt;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Windows of one length over a column's stream of samples. Column 0 holds them, and column 1, if any, their targets. */
public final class Windowed extends View {
    private final Cut cut;
    private final int stream;
    private final Schema schema;
    private final StreamIndex samples;
    private final int sampleBytes;
    private final long size;
    private final String name;

    /**
     * The parameters of the windows, in samples.
     *
     * @param targets the name of the second column, if there is one
     */
    public record Cut(
            String column,
            int length,
            int stride,
            boolean alongFirstAxis,
            @Nullable String targets,
            int shift) {
        public Cut {
            if (length < 1 || stride < 1 || (targets != null && shift < 1)) {
                throw new IllegalArgumentException("the length, stride and shift of windows must each be at least 1");
            }
        }

        /** Returns the column of the windows over a stored one, whose samples lie {@code along} its first axis or are its records. */
        Column window(Column stored, boolean along, String sourceName) {
            int[] shape = IntStream.concat(
                            IntStream.of(length), Arrays.stream(stored.shape()).skip(along ? 1 : 0))
                    .toArray();
            Column window = Column.of(stored.name(), stored.type(), shape).withAttributes(stored.attributes());
            if (stored.isSparse()
                    || !window.isFixed()
                    || window.fixedElements() == 0
                    || (along && stored.rank() == 0)) {
                throw new IllegalArgumentException("column \"" + stored.name() + "\" of " + sourceName + " is "
                        + stored.signature() + "; windows need dense numbers in samples of one fixed shape"
                        + (along ? ", along a first axis" : ""));
            }
            return window.withHistogram(stored.histogramBreaks().stream()
                    .mapToDouble(Double::doubleValue)
                    .toArray());
        }

        long windowsIn(long samples) {
            return Math.max(0, Math.floorDiv(samples - length - shift, (long) stride) + 1);
        }

        void checkCount(long windows, String name) {
            if (windows > Limits.RECORDS) {
                throw new IllegalArgumentException(
                        name + " would exceed the limit of " + Limits.RECORDS + " records; use a longer stride");
            }
        }
    }

    /** Refuses a series of one sample a record from which records were left out, unless {@code acrossGaps}. */
    public static Source of(Source parent, Cut cut, boolean acrossGaps) throws IOException {
        Windowed windows = new Windowed(parent, cut);
        if (!acrossGaps
                && windows.samples.isOnePerRecord()
                && windows.reach() > 1
                && Series.hasGaps(parent, windows.stream)) {
            throw new IllegalArgumentException(parent.name() + " leaves out records of the series \"" + cut.column()
                    + "\", so its windows would join samples that are not neighbours; hold out a slice() instead, cut"
                    + " windows from each unbroken slice and concat() those, or allow it with Windows.acrossGaps()");
        }
        return windows;
    }

    private Windowed(Source parent, Cut cut) throws IOException {
        super(parent);
        this.cut = cut;
        stream = parent.schema().indexOf(cut.column(), parent.name());
        Column column = parent.schema().column(stream);
        boolean along = cut.alongFirstAxis() || Lengths.isSequence(column);
        Column window = cut.window(column, along, parent.name());
        String targets = cut.targets();
        schema = (targets == null ? Schema.of(window) : Schema.of(window, window.withName(targets)))
                .withAttributes(parent.schema().attributes());
        sampleBytes = window.fixedElements() / cut.length() * column.type().bytes();
        samples = new StreamIndex(parent, stream, along ? column.size(0) : 1, IntUnaryOperator.identity());
        size = cut.windowsIn(samples.total());
        name = parent.name() + "[windows of " + cut.length() + "]";
        cut.checkCount(size, name);
    }

    @Override
    Source over(Source earlier) throws IOException {
        return new Windowed(earlier, cut);
    }

    @Override
    void trace(int column, long from, long to, Series series) {
        series.add(this, from, to);
    }

    /** Records that were added in the middle of the stream move every window after them. */
    @Override
    @Nullable
    Renumbering since(Source earlier) {
        Renumbering records = parentSince(earlier);
        return records != null && records.keepsIds() ? Renumbering.none(earlier.size()) : null;
    }

    @Override
    int parentColumn(int column) {
        return stream;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public long size() {
        return size;
    }

    @Override
    public long fingerprint() throws IOException {
        return fingerprintOf("windows")
                .add(schema.toString())
                .add(cut.stride())
                .add(cut.shift())
                .value();
    }

    @Override
    public void locate(int column, Spans spans, int from, int to) throws IOException {
        Splicer splicer = Splicer.of(spans, this, stream, cut.length() * sampleBytes);
        long shift = column == 0 ? 0 : cut.shift();
        long[] firsts = splicer.spare();
        for (int first = from; first < to; first += firsts.length) {
            int count = Math.min(firsts.length, to - first);
            for (int i = 0; i < count; i++) {
                firsts[i] = spans.id(first + i) * cut.stride() + shift;
            }
            samples.toRecords(firsts, 0, count);
            for (int entry = first; entry < first + count; entry++) {
                addPieces(splicer, spans, entry, spans.id(entry) * cut.stride() + shift, firsts[entry - first]);
            }
        }
        splicer.flush(spans);
    }

    @Override
    public OptionalInt distance(int column, int other) {
        return OptionalInt.empty();
    }

    @Override
    public double meanRecordBytes() {
        return (double) Columns.fixedBytes(schema);
    }

    /** A window belongs to the parent's chunk in which it starts. */
    @Override
    public RangeIndex chunks() throws IOException {
        RangeIndex theirs = parent.chunks();
        return RangeIndex.of(IntStream.rangeClosed(0, theirs.count())
                .mapToLong(
                        chunk -> Math.min(size, (samples.start(theirs.start(chunk)) + cut.stride() - 1) / cut.stride()))
                .distinct()
                .toArray());
    }

    @Override
    public void readAhead(long from, long to) throws IOException {
        if (from < to) {
            parent.readAhead(
                    samples.recordOf(from * cut.stride()), samples.recordOf((to - 1) * cut.stride() + reach() - 1) + 1);
        }
    }

    /** Names the pieces of records, or of runs of them, that make up the window from a sample on. */
    private void addPieces(Splicer splicer, Spans spans, int entry, long first, long firstRecord) throws IOException {
        long end = first + cut.length();
        long record = firstRecord;
        long skipped = first - samples.start(record);
        for (long sample = first, next; sample < end; record = next) {
            next = parent.runEnd(stream, record);
            long stop = Math.min(end, samples.start(next));
            if (stop > sample) {
                splicer.add(spans, entry, bytes(sample - first), record, bytes(skipped), bytes(stop - sample));
            }
            skipped = 0;
            sample = stop;
        }
    }

    /** Returns the samples from a window's start to the end of its targets. */
    private long reach() {
        return (long) cut.length() + cut.shift();
    }

    private int bytes(long sampleCount) {
        return (int) sampleCount * sampleBytes;
    }
}
