package io.millrace.internal.view;

import io.millrace.schema.Statistics;
import io.millrace.source.Fingerprint;
import io.millrace.source.RangeIndex;
import io.millrace.source.Source;
import java.io.IOException;
import java.util.Optional;

/** An imported file, which it closes, with the chunks of its input, so that a window in chunks counts those. */
public final class Rechunked extends SameRecords {
    private final RangeIndex chunks;

    public Rechunked(Source imported, RangeIndex chunks) {
        super(imported);
        this.chunks = chunks;
    }

    @Override
    Source over(Source earlier) {
        throw new IllegalStateException(name() + " is one file, so it has no earlier state");
    }

    @Override
    public RangeIndex chunks() {
        return chunks;
    }

    @Override
    public Optional<Statistics> statistics(int column, int chunk) {
        return Optional.empty();
    }

    /** Covers the chunks as well, since the order can depend on them. */
    @Override
    public long fingerprint() throws IOException {
        Fingerprint hash = new Fingerprint().add(parent.fingerprint());
        for (int chunk = 0; chunk < chunks.count(); chunk++) {
            hash.add(chunks.start(chunk));
        }
        return hash.value();
    }

    @Override
    public void close() throws IOException {
        parent.close();
    }
}
