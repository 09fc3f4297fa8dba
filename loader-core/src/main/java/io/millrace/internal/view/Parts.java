package io.millrace.internal.view;

import io.millrace.schema.Limits;
import io.millrace.schema.Statistics;
import io.millrace.source.RangeIndex;
import io.millrace.source.Source;
import java.io.IOException;
import java.util.Optional;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** What follows from laying sources end to end, whether they are open datasets or shards that open on first use. */
public final class Parts {
    private final RangeIndex records;
    private final Opener opener;
    private volatile @Nullable Chunks chunks;

    /** Gives the source of a part. */
    public interface Opener {
        Source part(int index) throws IOException;
    }

    private record Chunks(RangeIndex ranges, RangeIndex ofParts) {}

    public Parts(long[] sizes, Opener opener) {
        long[] starts = new long[sizes.length + 1];
        for (int part = 0; part < sizes.length; part++) {
            starts[part + 1] = starts[part] + sizes[part];
            if (starts[part + 1] > Limits.RECORDS) {
                throw new IllegalArgumentException("a dataset cannot have more than " + Limits.RECORDS + " records");
            }
        }
        records = RangeIndex.of(starts);
        this.opener = opener;
    }

    /** Returns the records of each part. */
    public RangeIndex records() {
        return records;
    }

    public long size() {
        return records.start(records.count());
    }

    /** Returns the chunks of all parts. */
    public RangeIndex chunks() throws IOException {
        return allChunks().ranges();
    }

    /** Returns the part that holds one of the {@link #chunks}. */
    public int partOf(int chunk) throws IOException {
        return allChunks().ofParts().find(chunk);
    }

    public Optional<Statistics> statistics(int column, int chunk) throws IOException {
        int part = partOf(chunk);
        return opener.part(part)
                .statistics(column, chunk - (int) allChunks().ofParts().start(part));
    }

    public void readAhead(long from, long to) throws IOException {
        for (long first = from; first < to; ) {
            int part = records.find(first);
            long end = Math.min(to, records.start(part + 1));
            opener.part(part).readAhead(first - records.start(part), end - records.start(part));
            first = end;
        }
    }

    private Chunks allChunks() throws IOException {
        Chunks known = chunks;
        if (known == null) {
            LongStream.Builder starts = LongStream.builder().add(0);
            long[] firstChunks = new long[records.count() + 1];
            for (int part = 0; part < records.count(); part++) {
                RangeIndex own = records.size(part) == 0
                        ? RangeIndex.of(0)
                        : opener.part(part).chunks();
                for (int chunk = 1; chunk <= own.count(); chunk++) {
                    starts.add(records.start(part) + own.start(chunk));
                }
                firstChunks[part + 1] = firstChunks[part] + own.count();
            }
            known = new Chunks(RangeIndex.of(starts.build().toArray()), RangeIndex.of(firstChunks));
            chunks = known;
        }
        return known;
    }
}
