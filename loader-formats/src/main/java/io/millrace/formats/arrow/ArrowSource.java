package io.millrace.formats.arrow;

import io.millrace.formats.internal.ipc.IpcFile;
import io.millrace.schema.Attribute;
import io.millrace.schema.DataException;
import io.millrace.schema.Schema;
import io.millrace.source.Fingerprint;
import io.millrace.source.RangeIndex;
import io.millrace.source.Source;
import io.millrace.source.Spans;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The columns of a file that are read in place. The heap holds a few numbers for each record batch. */
final class ArrowSource implements Source {
    private final IpcFile file;
    private final Schema schema;
    private final List<InPlaceColumn> columns;
    private final @Nullable InPlaceColumn nominalLengths;
    private final RangeIndex rows;

    ArrowSource(
            IpcFile file,
            List<InPlaceColumn> columns,
            @Nullable InPlaceColumn nominalLengths,
            Map<String, Attribute> attributes) {
        this.file = file;
        this.columns = columns;
        this.nominalLengths = nominalLengths;
        Schema plain =
                Schema.of(columns.stream().map(InPlaceColumn::column).toList()).withAttributes(attributes);
        schema = nominalLengths == null ? plain : plain.withNominalLengths();
        long[] starts = new long[file.batches().size() + 1];
        for (int batch = 0; batch < file.batches().size(); batch++) {
            starts[batch + 1] = starts[batch] + file.batches().get(batch).rows();
        }
        rows = starts.length == 1 ? RangeIndex.of(0, 0) : RangeIndex.of(starts);
    }

    @Override
    public String name() {
        return file.path().toString();
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public long size() {
        return rows.start(rows.count());
    }

    @Override
    public long fingerprint() throws IOException {
        return new Fingerprint()
                .add(file.data().sampledHash())
                .add(schema.toString())
                .value();
    }

    @Override
    public void locate(int column, Spans spans, int from, int to) throws IOException {
        Slices slices = spans.state(this) instanceof Slices kept ? kept : spans.keep(this, new Slices(spans));
        slices.start(rows, from, to);
        List<Steps.Step> steps =
                (column == NOMINAL_LENGTH ? Objects.requireNonNull(nominalLengths) : columns.get(column)).steps();
        for (int step = 0; step < steps.size(); step++) {
            steps.get(step).take(slices);
        }
    }

    @Override
    public RangeIndex chunks() {
        return rows;
    }

    @Override
    public boolean marksMissing(int column) {
        return columns.get(column).marksMissing();
    }

    @Override
    public void readAhead(long from, long to) throws IOException {
        for (long first = from; first < to; ) {
            int batch = rows.find(first);
            long end = Math.min(to, rows.start(batch + 1));
            for (InPlaceColumn column : columns) {
                try {
                    file.reader(batch, column.path().topIndex())
                            .readAhead(
                                    first - rows.start(batch),
                                    end - rows.start(batch),
                                    column.path().below());
                } catch (IndexOutOfBoundsException e) {
                    throw (DataException) file.damaged(column.column().name()).initCause(e);
                }
            }
            first = end;
        }
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
