package io.millrace.internal.remote;

import io.millrace.internal.cache.Fetcher;
import io.millrace.internal.folder.FolderSource;
import io.millrace.internal.io.Faults;
import io.millrace.internal.mill.MillSource;
import io.millrace.internal.mill.RowLayout;
import io.millrace.internal.view.Footprint;
import io.millrace.schema.Schema;
import io.millrace.schema.Statistics;
import io.millrace.source.RangeIndex;
import io.millrace.source.Source;
import io.millrace.source.Spans;
import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A remote file or folder. It reads as a local one does, and adds the fetching of many ranges at once. */
public final class RemoteSource implements Source {
    /** Enough to fill a fast link, and little enough that what is needed first also arrives first. */
    private static final int BYTES_UNDER_WAY = 48 << 20;
    /** Records this close together are cheaper to fetch with what lies between them. */
    private static final int DENSE_BYTES = 32 << 10;

    private static final int FIRST_LEAD_BYTES = 256 << 10;
    private static final int FIRST_LEAD_CHUNKS = 16;

    private final Source records;
    private final Fetcher fetcher;
    private final double storedRecordBytes;
    // How many times further one can run ahead when only rows are fetched.
    private final long recordToRow;
    private final RangeIndex shards;
    private final Semaphore underWay = new Semaphore(BYTES_UNDER_WAY, true);
    private final Sweep ofRows = new Sweep();
    private final Sweep ofValues = new Sweep();
    private final Sweep ofChunks = new Sweep();

    /** Takes a {@link MillSource} or a {@link FolderSource} whose files use the fetcher. */
    RemoteSource(Source records, Fetcher fetcher, double storedRecordBytes) {
        this.records = records;
        this.fetcher = fetcher;
        this.storedRecordBytes = Math.max(storedRecordBytes, 1);
        double ratio = storedRecordBytes / new RowLayout(records.schema()).rowBytes();
        recordToRow =
                (long) Math.max(1, Math.min(ratio, (double) Fetcher.THREADS * Fetcher.PIECE_BYTES / BYTES_UNDER_WAY));
        shards = records instanceof FolderSource folder ? folder.shardRecords() : RangeIndex.of(0, records.size());
    }

    /** Tells whether any of a source's records are remote. */
    public static boolean isWithin(Source source) throws IOException {
        return Footprint.recordBytes(source, file -> file instanceof RemoteSource ? 1 : 0) > 0;
    }

    public Fetcher fetcher() {
        return fetcher;
    }

    /** Returns about how much of the cache a record takes. */
    public double storedRecordBytes() {
        return storedRecordBytes;
    }

    @Override
    public void locate(int column, Spans spans, int from, int to) throws IOException {
        Demand demand = Demand.of(this, spans, from, to);
        try {
            records.locate(column, spans, from, to);
        } finally {
            demand.end();
        }
    }

    @Override
    public void readAhead(long from, long to) throws IOException {
        int bytes = (int) Math.min(BYTES_UNDER_WAY, (double) (to - from) * storedRecordBytes);
        try {
            underWay.acquire(bytes);
        } catch (InterruptedException e) {
            throw Fetcher.interrupted();
        }
        try {
            fetch(from, to, true, true);
        } finally {
            underWay.release(bytes);
        }
    }

    @Override
    public RangeIndex chunks() throws IOException {
        return fetching(records::chunks, this::startOpening);
    }

    @Override
    public Optional<Statistics> statistics(int column) throws IOException {
        return fetching(() -> records.statistics(column), this::startOpening);
    }

    @Override
    public Optional<Statistics> statistics(int column, int chunk) throws IOException {
        int chunks = chunks().count();
        return fetching(() -> records.statistics(column, chunk), () -> {
            Sweep.Stretch next = ofChunks.after(
                    chunk,
                    chunk + 1L,
                    FIRST_LEAD_CHUNKS,
                    Math.min(Fetcher.THREADS, fetcher.strideBytes() / DENSE_BYTES));
            LongStream.range(next.from(), Math.min(next.to(), chunks))
                    .forEach(later -> fetcher.start(() -> records.statistics(column, (int) later)));
        });
    }

    @Override
    public void verify(Consumer<String> damage) throws IOException {
        startOpening();
        records.verify(damage);
    }

    @Override
    public Source asOf(IntSupplier shardCounts) throws IOException {
        Source earlier = records.asOf(shardCounts);
        return earlier.equals(records) ? this : new RemoteSource(earlier, fetcher, storedRecordBytes);
    }

    @Override
    public void close() throws IOException {
        fetcher.close();
        records.close();
    }

    @Override
    public String name() {
        return records.name();
    }

    @Override
    public Schema schema() {
        return records.schema();
    }

    @Override
    public long size() {
        return records.size();
    }

    @Override
    public long fingerprint() throws IOException {
        return records.fingerprint();
    }

    @Override
    public OptionalInt distance(int column, int other) {
        return records.distance(column, other);
    }

    @Override
    public long runEnd(int column, long id) throws IOException {
        return records.runEnd(column, id);
    }

    @Override
    public double meanRecordBytes() throws IOException {
        return records.meanRecordBytes();
    }

    @Override
    public boolean marksMissing(int column) {
        return records.marksMissing(column);
    }

    @Override
    public boolean verifies(int column) {
        return records.verifies(column);
    }

    @Override
    public void shardCounts(IntConsumer counts) {
        records.shardCounts(counts);
    }

    /** Starts on the records that a reader is waiting for, and if they are in file order, on those that follow. */
    void startFetching(long[] ids, int count, boolean withValues) {
        boolean dense =
                (double) (ids[count - 1] - ids[0] + 1 - count) * storedRecordBytes <= (double) DENSE_BYTES * count;
        if (!dense || !IntStream.range(1, count).allMatch(i -> ids[i - 1] <= ids[i])) {
            Arrays.stream(ids, 0, count).forEach(id -> fetcher.start(() -> fetch(id, id + 1, withValues, false)));
            return;
        }
        long end = ids[count - 1] + 1;
        long maxLead = recordsIn(Math.min(BYTES_UNDER_WAY, fetcher.strideBytes())) * (withValues ? 1 : recordToRow);
        Sweep.Stretch next = (withValues ? ofValues : ofRows).after(ids[0], end, recordsIn(FIRST_LEAD_BYTES), maxLead);
        startRun(ids[0], end, withValues);
        startRun(next.from(), Math.min(next.to(), size()), withValues);
    }

    private void startRun(long from, long to, boolean withValues) {
        long piece = recordsIn(Fetcher.PIECE_BYTES);
        LongStream.iterate(from, first -> first < to, first -> first + piece)
                .forEach(first -> fetcher.start(() -> fetch(first, Math.min(first + piece, to), withValues, false)));
    }

    private void startOpening() {
        IntStream.range(0, shards.count()).forEach(index -> fetcher.start(() -> shard(index)));
    }

    private <T> T fetching(Faults.Work<T> work, Runnable onMiss) throws IOException {
        Demand demand = Demand.of(this, onMiss);
        try {
            return work.run();
        } finally {
            demand.end();
        }
    }

    private void fetch(long from, long to, boolean withValues, boolean ahead) throws IOException {
        for (long first = from, end; first < to; first = end) {
            int index = shards.find(first);
            end = Math.min(to, shards.start(index + 1));
            shard(index).fetch(first - shards.start(index), end - shards.start(index), withValues, ahead);
        }
    }

    private MillSource shard(int index) throws IOException {
        return records instanceof FolderSource folder ? folder.shard(index) : (MillSource) records;
    }

    private long recordsIn(long bytes) {
        return (long) ((double) bytes / storedRecordBytes) + 1;
    }
}
