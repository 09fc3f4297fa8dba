package io.millrace.spark;

import io.millrace.Manifest;
import io.millrace.WriteOptions;
import io.millrace.schema.DataException;
import io.millrace.schema.Schema;
import io.millrace.source.ShardEntry;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.FileAlreadyExistsException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.write.BatchWrite;
import org.apache.spark.sql.connector.write.DataWriterFactory;
import org.apache.spark.sql.connector.write.PhysicalWriteInfo;
import org.apache.spark.sql.connector.write.Write;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * The driver's side of a write. Every attempt of a task writes a shard of its own name, and the commit lists one shard
 * for each partition in the manifest. Until then the dataset is untouched, so a job may read what it overwrites.
 */
final class WriteJob implements Write, BatchWrite {
    private static final String CHUNK_BYTES = "chunkBytes";
    private static final System.Logger LOG = System.getLogger("io.millrace");

    private final SparkSession spark;
    private final SaveMode mode;
    private final ShardOutput output;
    private final Location folder;
    private List<ShardEntry> replaced = List.of();

    private WriteJob(SparkSession spark, SaveMode mode, ShardOutput output) {
        this.spark = spark;
        this.mode = mode;
        this.output = output;
        folder = output.folder();
    }

    /** Checks all that can be checked before any task runs, and changes nothing. */
    static WriteJob of(SparkSession spark, StructType fields, SaveMode mode, CaseInsensitiveStringMap options)
            throws IOException {
        Location folder = Location.of(spark, options);
        if (mode == SaveMode.ErrorIfExists && Manifests.isTaken(folder)) {
            throw exists(folder);
        }
        if (folder.isFile()) {
            throw new DataException(folder + " is a file, but Spark writes a folder of shards; name another path");
        }
        Optional<Manifest> old = Manifests.read(folder);
        WriteSchema schema = mode == SaveMode.Append && old.isPresent()
                ? WriteSchema.forAppend(fields, options, old.get().schema(), folder)
                : WriteSchema.forNew(fields, options);
        return new WriteJob(spark, mode, ShardOutput.of(folder, schema, chunkBytes(options)));
    }

    @Override
    public BatchWrite toBatch() {
        return this;
    }

    @Override
    public String description() {
        return "millrace " + folder;
    }

    @Override
    public DataWriterFactory createBatchWriterFactory(PhysicalWriteInfo info) {
        Unchecked.run(output::prepare);
        return output;
    }

    @Override
    public void commit(WriterCommitMessage[] messages) {
        List<WrittenShard> written = Arrays.stream(messages)
                .filter(WrittenShard.class::isInstance)
                .map(WrittenShard.class::cast)
                .toList();
        BitSet promoted = new BitSet();
        written.forEach(shard -> promoted.or(shard.promoted()));
        List<Manifest.Shard> shards =
                inOneSchema(written, promoted).stream().map(WrittenShard::shard).toList();
        Unchecked.run(() -> {
            Schema schema = output.schema().promoting(promoted);
            Manifests.update(folder, old -> updated(old, schema, shards));
        });
        CachedQueries.refresh(spark, folder);
        cleanUp();
    }

    @Override
    public void abort(WriterCommitMessage[] messages) {
        cleanUp();
    }

    /** Has the cluster rewrite the shards of tasks that met fewer nulls than others, so that all share one schema. */
    private List<WrittenShard> inOneSchema(List<WrittenShard> written, BitSet promoted) {
        if (written.stream().allMatch(shard -> shard.promoted().equals(promoted))) {
            return written;
        }
        ShardOutput target = output;
        return JavaSparkContext.fromSparkContext(spark.sparkContext())
                .parallelize(new ArrayList<>(written), written.size())
                .map(shard -> shard.promoted().equals(promoted) ? shard : ShardWriter.rewrite(target, shard, promoted))
                .collect();
    }

    /** Runs under the folder's lock, where another writer may have come first. */
    private Manifest updated(Optional<Manifest> old, Schema schema, List<Manifest.Shard> shards) throws IOException {
        if (old.isEmpty()) {
            return Manifest.of(schema).with(shards);
        }
        return switch (mode) {
            case Append -> old.get().with(shards);
            case Overwrite -> {
                replaced = old.get().shards();
                yield Manifest.of(schema).with(shards);
            }
            case Ignore -> old.get();
            case ErrorIfExists -> throw exists(folder);
        };
    }

    /** Failing here would report a write that took effect as lost, and what stays behind is only unlisted files. */
    private void cleanUp() {
        try {
            output.sweep(replaced);
        } catch (IOException e) {
            LOG.log(Level.WARNING, "could not delete unused shards in " + folder, e);
        }
    }

    private static int chunkBytes(CaseInsensitiveStringMap options) {
        WriteOptions defaults = WriteOptions.defaults();
        if (!options.containsKey(CHUNK_BYTES)) {
            return defaults.chunkBytes();
        }
        long bytes = JavaUtils.byteStringAsBytes(options.get(CHUNK_BYTES));
        return defaults.withChunkBytes((int) Math.min(bytes, Integer.MAX_VALUE)).chunkBytes();
    }

    private static IOException exists(Location folder) {
        return new FileAlreadyExistsException(
                folder.toString(), null, "it already exists; choose the mode append or overwrite, or another path");
    }
}
