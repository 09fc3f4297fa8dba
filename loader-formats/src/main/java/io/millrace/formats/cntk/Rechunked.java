package io.millrace.formats.cntk;

import io.millrace.schema.Schema;
import io.millrace.schema.Statistics;
import io.millrace.source.Fingerprint;
import io.millrace.source.RangeIndex;
import io.millrace.source.Source;
import io.millrace.source.Spans;
import java.io.IOException;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;

/** Imported records with the chunks of the text that they came from, so that a window in chunks is CNTK's. */
final class Rechunked implements Source {
    private final Source imported;
    private final RangeIndex chunks;

    Rechunked(Source imported, RangeIndex chunks) {
        this.imported = imported;
        this.chunks = chunks;
    }

    @Override
    public RangeIndex chunks() {
        return chunks;
    }

    /** Covers the chunks as well, since the order can depend on them. */
    @Override
    public long fingerprint() throws IOException {
        Fingerprint hash = new Fingerprint().add(imported.fingerprint());
        for (int chunk = 0; chunk < chunks.count(); chunk++) {
            hash.add(chunks.start(chunk));
        }
        return hash.value();
    }

    @Override
    public void locate(int column, Spans spans, int from, int to) throws IOException {
        imported.locate(column, spans, from, to);
    }

    @Override
    public String name() {
        return imported.name();
    }

    @Override
    public Schema schema() {
        return imported.schema();
    }

    @Override
    public long size() {
        return imported.size();
    }

    @Override
    public OptionalInt distance(int column, int other) {
        return imported.distance(column, other);
    }

    @Override
    public double meanRecordBytes() throws IOException {
        return imported.meanRecordBytes();
    }

    @Override
    public Optional<Statistics> statistics(int column) throws IOException {
        return imported.statistics(column);
    }

    @Override
    public void readAhead(long from, long to) throws IOException {
        imported.readAhead(from, to);
    }

    @Override
    public void verify(Consumer<String> damage) throws IOException {
        imported.verify(damage);
    }

    @Override
    public void close() throws IOException {
        imported.close();
    }
}
