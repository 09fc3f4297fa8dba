package io.millrace.internal.view;

import io.millrace.schema.Limits;
import io.millrace.schema.Statistics;
import io.millrace.source.RangeIndex;
import io.millrace.source.SegmentTable;
import io.millrace.source.Source;
import io.millrace.source.Spans;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Sources laid end to end, whether they are open datasets or shards that open on first use.
 *
 * <p>The tables of {@code .mill} files, whole or sliced, are joined into one. Entries of other sources, and of shards that the table does
 * not know yet, are sorted by part, so that each part is asked once however the batch is shuffled.
 */
public final class Parts {
    /** A smaller slice is not worth the table of its whole file. */
    private static final int LEAST_SHARE_OF_FILE = 16;

    private final RangeIndex records;
    private final Opener opener;
    private final AtomicReferenceArray<@Nullable Stretch> tabled;
    private final AtomicLong chunksTabled = new AtomicLong();
    private final AtomicLong entriesMissed = new AtomicLong();
    private volatile boolean moreTabled;
    private volatile @Nullable Joined joined;
    private volatile @Nullable Chunks chunks;

    /** Gives the source of a part. */
    public interface Opener {
        Source part(int index) throws IOException;
    }

    /** A part that is some records of a file, from one on. */
    private record Stretch(Tabled file, long fileRecords, long from) {}

    /** The table of whole files, with what to add to each part's ids and which parts it lacks. Either is empty if needless. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Joined(SegmentTable table, Tabled any, long[] shifts, boolean[] gaps) {}

    private record Chunks(RangeIndex ranges, RangeIndex ofParts) {}

    /** One thread's means of sorting entries by part. */
    private final class Sorter {
        // For each part: its number of entries, then its next place. Zero between calls.
        final int[] tallies = new int[records.count()];
        final int[] usedParts = new int[records.count() + 1];
        int[] places = {};
        long[] ids = {};

        void locate(int column, Spans spans, int from, int to) throws IOException {
            int used = sort(spans.ids(), from, to - from);
            spans.noteMoved(from, to, places);
            try {
                for (int group = 0, start = from; group < used; group++) {
                    int end = from + tallies[usedParts[group]];
                    part(usedParts[group]).locate(column, spans, start, end);
                    start = end;
                }
            } finally {
                for (int group = 0; group < used; group++) {
                    tallies[usedParts[group]] = 0;
                }
            }
            if (used > 1) {
                spans.reorder(from, to, places);
            }
        }

        /** Renumbers and sorts the ids, and returns how many parts have any. */
        int sort(long[] entries, int from, int count) {
            if (ids.length < count) {
                ids = new long[count + count / 2];
                places = new int[ids.length];
            }
            int used = 0;
            for (int i = 0; i < count; i++) {
                int part = records.find(entries[from + i]);
                ids[i] = entries[from + i] - records.start(part);
                places[i] = part;
                usedParts[used] = part;
                used += (tallies[part]++ - 1) >>> (Integer.SIZE - 1); // keeps a part's first entry, with no branch
            }
            for (int group = 0, start = 0; group < used; group++) {
                int tally = tallies[usedParts[group]];
                tallies[usedParts[group]] = start;
                start += tally;
            }
            for (int i = 0; i < count; i++) {
                int place = tallies[places[i]]++;
                places[i] = place;
                entries[from + place] = ids[i];
            }
            return used;
        }
    }

    public Parts(long[] sizes, Opener opener) {
        records = ranges(sizes);
        this.opener = opener;
        tabled = new AtomicReferenceArray<>(sizes.length);
    }

    /** Returns the records of parts with these sizes, and refuses too many. */
    static RangeIndex ranges(long[] sizes) {
        long[] starts = new long[sizes.length + 1];
        for (int part = 0; part < sizes.length; part++) {
            starts[part + 1] = starts[part] + sizes[part];
            if (starts[part + 1] > Limits.RECORDS) {
                throw new IllegalArgumentException("a dataset cannot have more than " + Limits.RECORDS + " records");
            }
        }
        return RangeIndex.of(starts);
    }

    /** Returns the records of each part. */
    public RangeIndex records() {
        return records;
    }

    public long size() {
        return records.start(records.count());
    }

    /** Implements {@link Source#locate} for the source whose parts these are. */
    public void locate(Source whole, int column, Spans spans, int from, int to) throws IOException {
        Joined known = joined;
        if (known != null && covers(known, spans.ids(), from, to)) {
            long[] ids = spans.ids();
            for (int entry = from; known.shifts().length > 0 && entry < to; entry++) {
                ids[entry] += known.shifts()[records.find(ids[entry])];
            }
            known.table().locate(known.any().offsetInRow(column), spans, from, to);
            return;
        }
        Sorter sorter = spans.state(whole) instanceof Sorter kept ? kept : spans.keep(whole, new Sorter());
        sorter.locate(column, spans, from, to);
        // A table is made only when going without has cost as much. So a few reads take little memory, and opening
        // many shards takes linear time.
        if (moreTabled && entriesMissed.addAndGet(to - from) > chunksTabled.get()) {
            join();
        }
    }

    /** Implements {@link Source#runEnd}. */
    public long runEnd(int column, long id) throws IOException {
        int part = records.find(id);
        return records.start(part) + part(part).runEnd(column, id - records.start(part));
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
        return part(part).statistics(column, chunk - (int) allChunks().ofParts().start(part));
    }

    public void readAhead(long from, long to) throws IOException {
        for (long first = from; first < to; ) {
            int part = records.find(first);
            long end = Math.min(to, records.start(part + 1));
            part(part).readAhead(first - records.start(part), end - records.start(part));
            first = end;
        }
    }

    /** Lets go of the parts' memory. */
    public synchronized void clear() {
        moreTabled = false;
        joined = null;
    }

    private Source part(int index) throws IOException {
        Source part = opener.part(index);
        Source whole = part instanceof Slice slice ? slice.parent : part;
        if (whole instanceof Tabled file
                && part.size() >= whole.size() / LEAST_SHARE_OF_FILE
                && tabled.get(index) == null) {
            Stretch stretch = new Stretch(file, whole.size(), part instanceof Slice slice ? slice.from() : 0);
            if (tabled.compareAndSet(index, null, stretch)) {
                chunksTabled.addAndGet(whole.chunks().count());
                moreTabled = true;
            }
        }
        return part;
    }

    private boolean covers(Joined known, long[] ids, int from, int to) {
        for (int entry = from; known.gaps().length > 0 && entry < to; entry++) {
            if (known.gaps()[records.find(ids[entry])]) {
                return false;
            }
        }
        return true;
    }

    private synchronized void join() {
        if (!moreTabled) {
            return;
        }
        moreTabled = false;
        entriesMissed.set(0);
        List<SegmentTable> tables = new ArrayList<>();
        long[] shifts = new long[tabled.length()];
        boolean[] gaps = new boolean[tabled.length()];
        boolean anyGap = false;
        Tabled any = null;
        long start = 0;
        for (int index = 0; index < tabled.length(); index++) {
            Stretch part = tabled.get(index);
            gaps[index] = part == null && records.size(index) > 0;
            anyGap |= gaps[index];
            if (part != null) {
                any = part.file();
                tables.add(any.table());
                shifts[index] = start + part.from() - records.start(index);
                start += part.fileRecords();
            }
        }
        joined = new Joined(
                SegmentTable.concat(tables),
                Objects.requireNonNull(any),
                Arrays.stream(shifts).anyMatch(shift -> shift != 0) ? shifts : new long[0],
                anyGap ? gaps : new boolean[0]);
    }

    private Chunks allChunks() throws IOException {
        Chunks known = chunks;
        if (known == null) {
            LongStream.Builder starts = LongStream.builder().add(0);
            long[] firstChunks = new long[records.count() + 1];
            for (int part = 0; part < records.count(); part++) {
                RangeIndex own =
                        records.size(part) == 0 ? RangeIndex.of(0) : part(part).chunks();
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
