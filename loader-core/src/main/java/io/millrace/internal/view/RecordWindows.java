package io.millrace.internal.view;

import io.millrace.internal.order.Renumbering;
import io.millrace.schema.Column;
import io.millrace.schema.Schema;
import io.millrace.source.RangeIndex;
import io.millrace.source.Source;
import io.millrace.source.Spans;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Windows that each lie within one record, beside that record's other columns. Any targets are the last column. */
public final class RecordWindows extends View {

    private final Windowed.Cut cut;
    private final int stream;
    private final int targets;
    private final Schema schema;
    private final StreamIndex windows;
    private final int sampleBytes;

    public RecordWindows(Source parent, Windowed.Cut cut) throws IOException {
        super(parent);
        this.cut = cut;
        stream = parent.schema().indexOf(cut.column(), parent.name());
        Column stored = parent.schema().column(stream);
        Column window = cut.window(stored, true, parent.name());
        List<Column> columns = new ArrayList<>(parent.schema().columns());
        columns.set(stream, window);
        targets = columns.size();
        if (cut.targets() != null) {
            columns.add(window.withName(cut.targets()));
        }
        schema = Schema.of(columns).withAttributes(parent.schema().attributes());
        sampleBytes = window.fixedElements() / cut.length() * stored.type().bytes();
        windows = new StreamIndex(parent, stream, stored.size(0), samples -> (int) cut.windowsIn(samples));
        cut.checkCount(windows.total(), name());
    }

    @Override
    Source over(Source earlier) throws IOException {
        return new RecordWindows(earlier, cut);
    }

    @Override
    void trace(int column, long from, long to, Series series) {
        series.add(this, from, to);
    }

    @Override
    @Nullable
    Renumbering since(Source earlier) {
        Renumbering records = parentSince(earlier);
        return records == null
                ? null
                : new Renumbering(records.runs().stream()
                        .map(run -> new Renumbering.Run(
                                windows.start(run.first()),
                                windows.start(run.first() + run.count()) - windows.start(run.first())))
                        .toList());
    }

    @Override
    int parentColumn(int column) {
        return column == targets ? stream : column;
    }

    @Override
    public String name() {
        return parent.name() + "[windows of " + cut.length() + " within records]";
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public long size() {
        return windows.total();
    }

    @Override
    public long fingerprint() throws IOException {
        return fingerprintOf("windows within records")
                .add(schema.toString())
                .add(cut.stride())
                .add(cut.shift())
                .value();
    }

    @Override
    public void locate(int column, Spans spans, int from, int to) throws IOException {
        if (parentColumn(column) != stream) {
            windows.toRecords(spans.ids(), from, to);
            parent.locate(column, spans, from, to);
            return;
        }
        int bytes = cut.length() * sampleBytes;
        Splicer splicer = Splicer.of(spans, this, stream, bytes);
        int shift = column == stream ? 0 : cut.shift();
        long[] records = splicer.spare();
        for (int first = from; first < to; first += records.length) {
            int count = Math.min(records.length, to - first);
            System.arraycopy(spans.ids(), first, records, 0, count);
            windows.toRecords(records, 0, count);
            for (int i = 0; i < count; i++) {
                int firstSample = (int) (spans.id(first + i) - windows.start(records[i])) * cut.stride() + shift;
                splicer.add(spans, first + i, 0, records[i], firstSample * sampleBytes, bytes);
            }
        }
        splicer.flush(spans);
    }

    @Override
    public OptionalInt distance(int column, int other) {
        return parentColumn(column) == stream || parentColumn(other) == stream
                ? OptionalInt.empty()
                : super.distance(column, other);
    }

    /** The other variable columns are left out, since they would take a pass. */
    @Override
    public double meanRecordBytes() {
        return (double) Columns.fixedBytes(schema);
    }

    @Override
    public RangeIndex chunks() throws IOException {
        RangeIndex theirs = parent.chunks();
        return RangeIndex.of(IntStream.rangeClosed(0, theirs.count())
                .mapToLong(chunk -> windows.start(theirs.start(chunk)))
                .distinct()
                .toArray());
    }

    @Override
    public void readAhead(long from, long to) throws IOException {
        if (from < to) {
            parent.readAhead(windows.recordOf(from), windows.recordOf(to - 1) + 1);
        }
    }
}
