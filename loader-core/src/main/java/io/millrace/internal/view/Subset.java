package io.millrace.internal.view;

import io.millrace.internal.order.Renumbering;
import io.millrace.internal.order.Renumbering.Run;
import io.millrace.schema.Statistics;
import io.millrace.source.RangeIndex;
import io.millrace.source.Source;
import io.millrace.source.Spans;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Some of a source's records, in the same order. Its chunks are what it keeps of the parent's. */
abstract class Subset extends View {
    /** Reading through a gap of this size costs about as much as seeking over it. */
    static final int GAP_BYTES = 128 << 10;

    private volatile @Nullable Chunks chunks;
    private volatile double parentRecordBytes = Double.NaN;

    private static final class Chunks {
        final RangeIndex ranges;
        // The parent's number of each chunk that is kept whole, else -1.
        final int[] whole;

        Chunks(RangeIndex ranges, int[] whole) {
            this.ranges = ranges;
            this.whole = whole;
        }
    }

    Subset(Source parent) {
        super(parent);
    }

    abstract long parentId(long id);

    /** Replaces some ids with their {@link #parentId}. */
    abstract void toParentIds(long[] ids, int from, int to);

    /** Returns how many records are kept among the parent's first {@code parentRecords}. */
    abstract long keptAmong(long parentRecords);

    /** Tells whether a run of the earlier parent's records, from {@code oldFirst} on, is chosen from as it was. */
    boolean choosesAlike(Subset earlier, long oldFirst, Run now) {
        return choosesByValue();
    }

    /** Tells whether a record's values decide if it is kept, and not its id. */
    boolean choosesByValue() {
        return false;
    }

    @Override
    @Nullable
    Renumbering since(Source earlier) {
        Renumbering theirs = parentSince(earlier);
        if (theirs == null && choosesByValue()) {
            return null;
        } else if (theirs == null) {
            throw choosesOthers();
        }
        Subset before = (Subset) earlier;
        List<Run> runs = new ArrayList<>();
        long oldFirst = 0;
        for (Run run : theirs.runs()) {
            if (!choosesAlike(before, oldFirst, run)) {
                throw choosesOthers();
            }
            runs.add(new Run(keptAmong(run.first()), keptAmong(run.first(), run.count())));
            oldFirst += run.count();
        }
        return new Renumbering(runs);
    }

    /** Returns how many are kept among {@code count} of the parent's records from {@code first} on. */
    final long keptAmong(long first, long count) {
        return keptAmong(first + count) - keptAmong(first);
    }

    private IllegalArgumentException choosesOthers() {
        return new IllegalArgumentException("the checkpoint was taken before records were appended in the middle of "
                + parent.name() + ", so " + name() + " now holds other records, and held-out ones could be trained on;"
                + " split or slice each part before concatenating, or start afresh");
    }

    @Override
    void trace(int column, long from, long to, Series series) {
        long first = parentId(from);
        long end = parentId(to - 1) + 1;
        if (end - first == to - from) {
            trace(parent, column, first, end, series);
        } else {
            series.addGap();
        }
    }

    @Override
    public void locate(int column, Spans spans, int from, int to) throws IOException {
        toParentIds(spans.ids(), from, to);
        parent.locate(column, spans, from, to);
    }

    /** Returns the parent's mean, since the exact one would take a pass over the records. */
    @Override
    public double meanRecordBytes() throws IOException {
        if (Double.isNaN(parentRecordBytes)) {
            parentRecordBytes = parent.meanRecordBytes();
        }
        return parentRecordBytes;
    }

    @Override
    public RangeIndex chunks() throws IOException {
        return keptChunks().ranges;
    }

    @Override
    public Optional<Statistics> statistics(int column, int chunk) throws IOException {
        int whole = keptChunks().whole[chunk];
        return whole < 0 ? Optional.empty() : parent.statistics(column, whole);
    }

    /** Halves a range until its records lie close together, so that long stretches that were left out stay unread. */
    @Override
    public void readAhead(long from, long to) throws IOException {
        if (from >= to) {
            return;
        }
        long first = parentId(from);
        long end = parentId(to - 1) + 1;
        long skipped = end - first - (to - from);
        if (skipped == 0 || (double) skipped * meanRecordBytes() <= GAP_BYTES) {
            parent.readAhead(first, end);
        } else {
            long middle = keptAmong((first + end) >>> 1);
            readAhead(from, middle);
            readAhead(middle, to);
        }
    }

    private Chunks keptChunks() throws IOException {
        Chunks known = chunks;
        if (known == null) {
            RangeIndex theirs = parent.chunks();
            long[] starts = new long[theirs.count() + 1];
            int[] whole = new int[theirs.count()];
            int count = 0;
            for (int chunk = 0; chunk < theirs.count(); chunk++) {
                long end = keptAmong(theirs.start(chunk + 1));
                if (end > starts[count]) {
                    whole[count] = end - starts[count] == theirs.size(chunk) ? chunk : -1;
                    starts[++count] = end;
                }
            }
            known = new Chunks(RangeIndex.of(Arrays.copyOf(starts, count + 1)), whole);
            chunks = known;
        }
        return known;
    }
}
