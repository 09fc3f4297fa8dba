package io.millrace.spark;

import io.millrace.Condition;
import io.millrace.Dataset;
import java.io.IOException;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** One task's walk through its shards, a batch at a time, past the chunks that cannot match. */
final class ChunkReader implements PartitionReader<ColumnarBatch> {
    private final Factory query;
    private final @Nullable Condition condition;
    private final Iterator<ChunkRun> runs;
    private @Nullable OpenShard shard;
    private Iterator<Dataset.Chunk> chunks = Collections.emptyIterator();
    private long nextRecord;
    private long chunkEnd;

    record Partition(List<ChunkRun> runs) implements InputPartition {}

    /**
     * What every task of a scan reads.
     *
     * @param markingMissing the columns whose NaNs are null
     * @param condition the text of the condition by which chunks are skipped
     */
    record Factory(
            List<String> columns,
            Set<String> markingMissing,
            @Nullable String condition) implements PartitionReaderFactory {
        @Override
        public boolean supportColumnarReads(InputPartition partition) {
            return true;
        }

        @Override
        public PartitionReader<ColumnarBatch> createColumnarReader(InputPartition partition) {
            return new ChunkReader(this, (Partition) partition);
        }

        @Override
        public PartitionReader<InternalRow> createReader(InputPartition partition) {
            throw new UnsupportedOperationException("the format millrace is read in columnar batches only");
        }
    }

    private record OpenShard(Lease lease, BatchFiller filler) {}

    private ChunkReader(Factory query, Partition partition) {
        this.query = query;
        condition = query.condition() == null ? null : Condition.parse(query.condition());
        runs = partition.runs().iterator();
    }

    @Override
    public boolean next() throws IOException {
        while (nextRecord == chunkEnd) {
            if (chunks.hasNext()) {
                Dataset.Chunk chunk = chunks.next();
                nextRecord = chunk.firstRecord();
                chunkEnd = nextRecord + chunk.records();
            } else if (runs.hasNext()) {
                open(runs.next());
            } else {
                close();
                return false;
            }
        }
        nextRecord += shard().filler().fill(nextRecord, chunkEnd - nextRecord);
        return true;
    }

    @Override
    public ColumnarBatch get() {
        return shard().filler().batch();
    }

    @Override
    public void close() throws IOException {
        OpenShard open = shard;
        shard = null;
        if (open != null) {
            open.lease().close();
        }
    }

    private OpenShard shard() {
        return Objects.requireNonNull(shard, "no shard is open");
    }

    private void open(ChunkRun run) throws IOException {
        close();
        Lease lease = run.shard().open();
        try {
            List<Dataset.Chunk> own = run.chunks(lease.dataset());
            BatchFiller filler = new BatchFiller(lease.dataset().source(), query.columns(), query.markingMissing());
            shard = new OpenShard(lease, filler);
            chunks = (condition == null ? own : condition.possibleIn(lease.dataset(), own)).iterator();
        } catch (IOException | RuntimeException e) {
            lease.close();
            throw e;
        }
    }
}
