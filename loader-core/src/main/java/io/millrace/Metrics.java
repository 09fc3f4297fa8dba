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
 * @param overlong the records that were longer than a packed row, and so were cut, truncated or dropped. They are
 *     counted over all ranks
 * @param remote what it took to get data that is not local
 */
public record Metrics(long batches, long records, long bytes, Duration waited, long overlong, Remote remote) {
    /**
     * The traffic of a loader's remote datasets since it was built, whoever was reading them.
     *
     * @param fetchedBytes the bytes that came over the network
     * @param requests the ranges that were asked for
     * @param cacheHitBytes the bytes that reading ahead found in the cache, and so did not fetch
     * @param waited how long the making of batches was held up by the network
     */
    public record Remote(long fetchedBytes, long requests, long cacheHitBytes, Duration waited) {}

    /** Takes the metrics of a loader over local data. */
    public Metrics(long batches, long records, long bytes, Duration waited) {
        this(batches, records, bytes, waited, 0, new Remote(0, 0, 0, Duration.ZERO));
    }

    /** Returns what has been added since the same loader gave some earlier metrics. */
    public Metrics since(Metrics earlier) {
        Remote then = earlier.remote;
        return new Metrics(
                batches - earlier.batches,
                records - earlier.records,
                bytes - earlier.bytes,
                waited.minus(earlier.waited),
                overlong - earlier.overlong,
                new Remote(
                        remote.fetchedBytes - then.fetchedBytes,
                        remote.requests - then.requests,
                        remote.cacheHitBytes - then.cacheHitBytes,
                        remote.waited.minus(then.waited)));
    }
}
