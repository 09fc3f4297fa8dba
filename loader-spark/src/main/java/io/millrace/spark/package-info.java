/**
 * Reads and writes datasets with Spark, as the format {@code millrace}, and feeds the tasks of a barrier stage through
 * {@link io.millrace.spark.ClusterDataset}. Shards never change and only the manifest says which of them count, so a
 * write takes effect in one step or not at all.
 */
@NullMarked
package io.millrace.spark;

import org.jspecify.annotations.NullMarked;
