package io.millrace.spark;

import io.millrace.Manifest;
import java.util.BitSet;
import org.apache.spark.sql.connector.write.WriterCommitMessage;

/**
 * What a task that had rows tells the driver.
 *
 * @param promoted the columns that it had to {@linkplain WriteSchema promote}
 */
record WrittenShard(Manifest.Shard shard, BitSet promoted) implements WriterCommitMessage {}
