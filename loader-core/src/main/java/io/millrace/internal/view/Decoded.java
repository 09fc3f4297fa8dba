package io.millrace.internal.view;

import io.millrace.schema.Column;
import io.millrace.schema.Schema;
import io.millrace.source.ImageDecoding;
import io.millrace.source.Source;
import io.millrace.source.Spans;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** A source with an encoded column as plain pixels, for a view whose other values of that column are not encoded. */
final class Decoded extends SameRecords {
    private final int index;
    private final Schema schema;

    private Decoded(Source parent, int index) {
        super(parent);
        this.index = index;
        schema = Columns.replacing(
                parent.schema(), index, parent.schema().column(index).decoded());
    }

    /** Returns the source itself if the column is not encoded. */
    static Source of(Source parent, int index) {
        return parent.schema().column(index).isEncoded() ? new Decoded(parent, index) : parent;
    }

    /** Decodes each column that some of the sources have encoded and others have not. */
    static List<Source> whereMixed(List<Source> sources) {
        Set<String> plain = sources.stream()
                .flatMap(source -> source.schema().columns().stream())
                .filter(column -> !column.isEncoded())
                .map(Column::name)
                .collect(Collectors.toSet());
        List<Source> alike = new ArrayList<>();
        for (Source source : sources) {
            Source decoded = source;
            for (int index = 0; index < source.schema().columns().size(); index++) {
                decoded = plain.contains(source.schema().column(index).name()) ? of(decoded, index) : decoded;
            }
            alike.add(decoded);
        }
        return alike;
    }

    @Override
    Source over(Source earlier) {
        return new Decoded(earlier, index);
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public void locate(int column, Spans spans, int from, int to) throws IOException {
        if (column != index) {
            parent.locate(column, spans, from, to);
            return;
        }
        ImageDecoding decoding = spans.state(this) instanceof ImageDecoding kept
                ? kept
                : spans.keep(this, new ImageDecoding(parent.schema().column(index)));
        decoding.locate(parent, column, spans, from, to);
    }

    @Override
    public double meanRecordBytes() throws IOException {
        return measuredRecordBytes();
    }
}
