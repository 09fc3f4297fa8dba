package io.millrace.spark;

import io.millrace.Loader;
import io.millrace.LoaderBuilder;
import java.io.IOException;
import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.agrona.CloseHelper;
import org.apache.spark.BarrierTaskContext;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.apache.spark.util.TaskCompletionListener;
import scala.Function1;
import scala.collection.Iterator;

/**
 * A dataset for training across a cluster: each task of a barrier stage is one rank. All ranks see the records that
 * there were at {@link #open}, whatever is appended later. Immutable.
 *
 * <pre>{@code
 * List<Double> losses = ClusterDataset.open(spark, "hdfs:/data/train").onRanks(8, builder -> {
 *     try (Loader loader = builder.batchSize(256).field("x", Field.float32("features")).build()) {
 *         return train(loader);
 *     }
 * });
 * }</pre>
 */
public final class ClusterDataset implements Serializable {
    private static final long serialVersionUID = 1;

    private final transient SparkSession spark;
    private final Snapshot snapshot;

    private ClusterDataset(SparkSession spark, Snapshot snapshot) {
        this.spark = spark;
        this.snapshot = snapshot;
    }

    /** On the driver, opens a dataset folder or a {@code .mill} file on any of Hadoop's file systems. */
    public static ClusterDataset open(SparkSession spark, String path) throws IOException {
        Location location = Location.of(spark, new CaseInsensitiveStringMap(Map.of(Location.PATH, path)));
        return new ClusterDataset(spark, Snapshot.of(location));
    }

    /**
     * On the driver, runs a barrier stage that gives each task its {@link #loader}, and returns the results by rank.
     * The cluster needs a free slot for every rank.
     */
    public <T> List<T> onRanks(int ranks, Function<LoaderBuilder, T> task) {
        if (ranks < 1) {
            throw new IllegalArgumentException("the number of ranks must be at least 1, not " + ranks);
        }
        JavaRDD<Integer> slots = JavaSparkContext.fromSparkContext(spark.sparkContext())
                .parallelize(Collections.nCopies(ranks, 0), ranks);
        var unchanged = (Function1<Iterator<Integer>, Iterator<Integer>> & Serializable) slot -> slot;
        return slots.rdd()
                .barrier()
                .mapPartitions(unchanged, false, slots.classTag())
                .toJavaRDD()
                .map(slot -> task.call(loader()))
                .collect();
    }

    /**
     * In a task of a barrier stage, returns a builder that has the task's rank and the stage's world size. The data
     * stays open until the task ends. If it is not local, the ranges that the rank needs are fetched into a cache.
     */
    public LoaderBuilder loader() throws IOException {
        if (!(TaskContext.get() instanceof BarrierTaskContext task)) {
            throw new IllegalStateException(
                    "only a task of a barrier stage has a rank; call this within onRanks or rdd.barrier()");
        }
        Lease lease = snapshot.open();
        task.addTaskCompletionListener((TaskCompletionListener) ended -> CloseHelper.close(lease));
        return Loader.builder(lease.dataset()).rank(task.partitionId(), task.numPartitions());
    }
}
