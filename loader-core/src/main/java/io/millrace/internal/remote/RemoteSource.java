package io.millrace.internal.remote;

import io.millrace.internal.cache.Fetcher;
import io.millrace.internal.folder.FolderSource;
import io.millrace.internal.mill.MillSource;
import io.millrace.internal.mill.RowLayout;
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
import java.util.concurrent.atomic.AtomicBoolean;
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
    private static final int NEAR_BYTES = 32 << 10;

    private static final int FIRST_LEAD_BYTES = 256 << 10;
    private static final int FIRST_LEAD_CHUNKS = 16;

    private final Source records;
    private final Fetcher fetcher;
    private final double storedRecordBytes;
    // How many times further one can run ahead when only rows are fetched.
    private final long recordToRow;
    private final RangeIndex shards;
    private final Semaphore underWay = new Semaphore(BYTES_UNDER_WAY, true);
    private final AtomicBoolean allShardsOpened = new AtomicBoolean();
    private final SequentialReads ofRows = new SequentialReads();
    private final SequentialReads ofValues = new SequentialReads();
    private final SequentialReads ofChunks = new SequentialReads();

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

    @Override
    public boolean isRemote() {
        return true;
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
        PendingRead read = PendingRead.begin(this, spans, from, to);
        try {
            records.locate(column, spans, from, to);
        } finally {
            read.end();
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
        openAllShards();
        return records.chunks();
    }

    @Override
    public Optional<Statistics> statistics(int column) throws IOException {
        if (records instanceof FolderSource folder && !folder.isCurrent()) {
            openAllShards(); // The manifest has only the statistics of all its shards together.
        }
        return records.statistics(column);
    }

    @Override
    public Optional<Statistics> statistics(int column, int chunk) throws IOException {
        int chunks = chunks().count();
        long maxLead = Math.min(Fetcher.THREADS, fetcher.cache().strideBytes() / NEAR_BYTES);
        SequentialReads.Lead lead = ofChunks.after(chunk, chunk + 1L, FIRST_LEAD_CHUNKS, maxLead);
        IntStream.range((int) lead.from(), (int) Math.min(lead.to(), chunks))
                .forEach(later -> fetcher.start(() -> records.statistics(column, later)));
        return records.statistics(column, chunk);
    }

    @Override
    public void verify(Consumer<String> damage) throws IOException {
        openAllShards();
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
    void startFetching(long[] ids, boolean withValues) {
        Arrays.sort(ids);
        long near = recordsIn(NEAR_BYTES) * (withValues ? 1 : recordToRow);
        int first = 0;
        for (int next = 1; next <= ids.length; next++) {
            if (next == ids.length || ids[next] - ids[next - 1] > near) {
                startRun(ids[first], ids[next - 1] + 1, withValues);
                first = next;
            }
        }
        long end = ids[ids.length - 1] + 1;
        if (end - ids[0] <= near * ids.length) {
            long maxLead = recordsIn(Math.min(BYTES_UNDER_WAY, fetcher.cache().strideBytes()))
                    * (withValues ? 1 : recordToRow);
            SequentialReads.Lead lead =
                    (withValues ? ofValues : ofRows).after(ids[0], end, recordsIn(FIRST_LEAD_BYTES), maxLead);
            startRun(lead.from(), Math.min(lead.to(), size()), withValues);
        }
    }

    private void startRun(long from, long to, boolean withValues) {
        long piece = recordsIn(Fetcher.PIECE_BYTES);
        LongStream.iterate(from, first -> first < to, first -> first + piece)
                .forEach(first -> fetcher.start(() -> fetch(first, Math.min(first + piece, to), withValues, false)));
    }

    /** Starts on the shards' footers side by side, for a caller who will go through them in turn. */
    private void openAllShards() {
        if (!allShardsOpened.getAndSet(true)) {
            IntStream.range(0, shards.count()).forEach(index -> fetcher.start(() -> shard(index)));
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
