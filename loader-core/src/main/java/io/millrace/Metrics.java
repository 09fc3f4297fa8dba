package io.millrace;

import java.time.Duration;

/**
 * What a loader's epochs have delivered to its rank so far.
 *
 * @param batches the batches delivered
 * @param records their records
 * @param bytes their tensors' bytes
 * @param waited how long the consumer waited for batches, or spent making them. If it is a large share of training
 *     time, loading is the bottleneck
 */
public record Metrics(long batches, long records, long bytes, Duration waited) {}
