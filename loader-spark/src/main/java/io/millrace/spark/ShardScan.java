package io.millrace.spark;

import io.millrace.Condition;
import io.millrace.Manifest;
import io.millrace.schema.Column;
import io.millrace.schema.Schema;
import io.millrace.source.ShardEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Statistics;
import org.apache.spark.sql.connector.read.SupportsReportStatistics;
import org.apache.spark.sql.types.StructType;

/** Divides a snapshot among tasks from its manifest alone, in the order of the records. The driver opens no shard. */
record ShardScan(
        SparkSession spark,
        Snapshot snapshot,
        Manifest manifest,
        List<Column> columns,
        Optional<Condition> condition,
        String filters)
        implements Batch, SupportsReportStatistics {

    private record Estimate(OptionalLong sizeInBytes, OptionalLong numRows) implements Statistics {}

    @Override
    public StructType readSchema() {
        return SparkTypes.of(Schema.of(columns));
    }

    @Override
    public String description() {
        return "PushedFilters: " + filters;
    }

    @Override
    public Batch toBatch() {
        return this;
    }

    @Override
    public ColumnarSupportMode columnarSupportMode() {
        return ColumnarSupportMode.SUPPORTED;
    }

    @Override
    public Statistics estimateStatistics() {
        long records = manifest.shards().stream().mapToLong(ShardEntry::records).sum();
        long bytes = columns.stream().allMatch(Column::isFixed)
                ? records
                        * columns.stream()
                                .mapToLong(column -> (long) column.fixedElements()
                                        * column.type().bytes())
                                .sum()
                : valueBytes();
        return new Estimate(OptionalLong.of(bytes + records * Long.BYTES), OptionalLong.of(records));
    }

    /** Cuts large shards into runs of chunks, and packs small ones together. */
    @Override
    public InputPartition[] planInputPartitions() {
        if (condition.isPresent() && !Unchecked.get(() -> condition.get().isPossibleIn(manifest))) {
            return new InputPartition[0];
        }
        long openBytes = spark.sessionState().conf().filesOpenCostInBytes();
        long targetBytes = targetBytes(openBytes);
        List<InputPartition> partitions = new ArrayList<>();
        List<ChunkRun> runs = new ArrayList<>();
        long bytes = 0;
        for (ShardEntry shard : manifest.shards()) {
            long wanted = Math.max(1, (shard.valueBytes() + targetBytes - 1) / targetBytes);
            int parts = (int) Math.min(wanted, Math.min(shard.records(), Integer.MAX_VALUE));
            for (int part = 0; part < parts; part++) {
                long runBytes = shard.valueBytes() / parts;
                if (!runs.isEmpty() && bytes + runBytes > targetBytes) {
                    partitions.add(new ChunkReader.Partition(List.copyOf(runs)));
                    runs.clear();
                    bytes = 0;
                }
                runs.add(new ChunkRun(snapshot.shard(shard), part, parts));
                bytes += runBytes + openBytes;
            }
        }
        if (!runs.isEmpty()) {
            partitions.add(new ChunkReader.Partition(List.copyOf(runs)));
        }
        return partitions.toArray(InputPartition[]::new);
    }

    @Override
    public PartitionReaderFactory createReaderFactory() {
        List<String> names = columns.stream().map(Column::name).toList();
        Set<String> markingMissing = names.stream()
                .filter(name -> manifest.statistics(name).missing() > 0)
                .collect(Collectors.toSet());
        return new ChunkReader.Factory(
                names, markingMissing, condition.map(Condition::toString).orElse(null));
    }

    /** Returns the bytes that a task should read, by the rule that Spark has for its own files. */
    private long targetBytes(long openBytes) {
        long total = valueBytes() + manifest.shards().size() * openBytes;
        long perCore = Math.max(openBytes, total / spark.sparkContext().defaultParallelism());
        return Math.max(1, Math.min(spark.sessionState().conf().filesMaxPartitionBytes(), perCore));
    }

    private long valueBytes() {
        return manifest.shards().stream().mapToLong(ShardEntry::valueBytes).sum();
    }
}
