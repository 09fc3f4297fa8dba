package io.millrace.spark;

import io.millrace.Dataset;
import io.millrace.DatasetWriter;
import io.millrace.ReadOptions;
import io.millrace.RecordBlock;
import io.millrace.WriteOptions;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import io.millrace.source.Access;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import org.apache.hadoop.fs.FileUtil;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.write.DataWriter;
import org.apache.spark.sql.connector.write.WriterCommitMessage;

/** One attempt at one partition's shard. What it leaves in the folder counts only once the driver lists it. */
final class ShardWriter implements DataWriter<InternalRow> {
    private static final int BLOCK_ROWS = 1 << 12;
    private static final int BLOCK_BYTES = 1 << 20;

    private final ShardOutput output;
    private final int partition;
    private final BitSet promoted;
    private final ColumnEncoder[] encoders;
    private final Path scratch;
    private DatasetWriter writer;
    private int pendingRows;

    /** What a task without rows tells the driver. */
    private record NoShard() implements WriterCommitMessage {}

    ShardWriter(ShardOutput output, int partition) throws IOException {
        this(output, partition, new BitSet());
    }

    private ShardWriter(ShardOutput output, int partition, BitSet promoted) throws IOException {
        this.output = output;
        this.partition = partition;
        this.promoted = promoted;
        Schema schema = output.schema().promoting(promoted);
        encoders = schema.columns().stream()
                .map(column -> ColumnEncoder.of(output.schema().fields(), column))
                .toArray(ColumnEncoder[]::new);
        scratch = output.newScratch();
        writer = start(schema);
    }

    /** Writes a shard again with more columns promoted. */
    static WrittenShard rewrite(ShardOutput output, WrittenShard written, BitSet promoted) throws IOException {
        Location old = output.folder().resolve(written.shard().name());
        try (ShardWriter copy = new ShardWriter(output, TaskContext.getPartitionId(), promoted)) {
            copy.carryOver(old.isLocal() ? openToDelete(old.toLocal()) : old.openCached(null));
            return copy.finish();
        }
    }

    @Override
    public void write(InternalRow row) throws IOException {
        long bytes = 0;
        try {
            for (int column = 0; column < encoders.length; column++) {
                Numbers numbers = encoders[column].take(row);
                bytes += encoders[column].bytes();
                if (needsWiderType(column, numbers)) {
                    promote(column);
                }
            }
        } catch (IllegalArgumentException e) {
            throw refusal(String.valueOf(e.getMessage()), e);
        }
        if (++pendingRows == BLOCK_ROWS || bytes >= BLOCK_BYTES) {
            flush();
        }
    }

    @Override
    public WriterCommitMessage commit() throws IOException {
        flush();
        return writer.size() == 0 ? new NoShard() : finish();
    }

    @Override
    public void abort() throws IOException {
        writer.abort();
    }

    @Override
    public void close() throws IOException {
        try {
            writer.abort();
        } finally {
            FileUtil.fullyDelete(scratch.toFile());
        }
    }

    private void flush() throws IOException {
        RecordBlock block = new RecordBlock(pendingRows);
        for (int column = 0; column < encoders.length; column++) {
            block.put(writer.schema().column(column).name(), encoders[column].drain());
        }
        pendingRows = 0;
        try {
            writer.append(block);
        } catch (IllegalArgumentException e) {
            throw refusal(String.valueOf(e.getMessage()), e);
        }
    }

    private WrittenShard finish() throws IOException {
        writer.commit();
        return new WrittenShard(output.publish(file(), partition), promoted);
    }

    /** Tells whether the last value has a null that must become NaN, or a float that would be rounded. */
    private boolean needsWiderType(int column, Numbers numbers) {
        ElementType type = writer.schema().column(column).type();
        boolean promotable = output.schema().isPromotable(column);
        return type.isInteger()
                ? numbers.hasMissing() && (promotable || !type.canBeMissing())
                : promotable && numbers.wouldRoundIn(type);
    }

    /** Starts over with a wider type for a column, and copies the records that have been written. */
    private void promote(int index) throws IOException {
        if (!output.schema().isPromotable(index)) {
            Column column = writer.schema().column(index);
            throw new IllegalArgumentException("record " + (writer.size() + pendingRows) + ": column \"" + column.name()
                    + "\" (" + column.signature() + ") has a null, which it cannot mark; fill or drop the nulls,"
                    + " or write the whole dataset with the option type." + column.name() + " set to int8");
        }
        writer.commit();
        Path earlier = file();
        promoted.set(index);
        writer = start(output.schema().promoting(promoted));
        carryOver(openToDelete(earlier));
        Files.delete(earlier);
    }

    /** Reads by position, since the file is about to be deleted, and a mapping would outlive its closing. */
    private static Dataset openToDelete(Path file) throws IOException {
        return Dataset.open(file, ReadOptions.defaults().withAccess(Access.POSITIONAL));
    }

    /** Appends some records, and closes them. */
    private void carryOver(Dataset records) throws IOException {
        try (records) {
            writer.append(records);
        } catch (DataException e) {
            if (e.getCause() instanceof IllegalArgumentException misfit) {
                throw refusal(String.valueOf(misfit.getMessage()), e);
            }
            throw e;
        }
    }

    private DatasetWriter start(Schema schema) throws IOException {
        return DatasetWriter.create(file(), schema, WriteOptions.defaults().withChunkBytes(output.chunkBytes()));
    }

    private Path file() {
        return scratch.resolve(promoted.cardinality() + "-promoted.mill");
    }

    private DataException refusal(String fault, Exception cause) {
        return new DataException(output.folder() + ": partition " + partition + ", " + fault, cause);
    }
}
