package io.millrace.internal.cache;

import java.util.concurrent.atomic.LongAdder;

/** What one open dataset has asked of the network and of the cache. For many threads. */
public final class Traffic {
    final LongAdder fetchedBytes = new LongAdder();
    final LongAdder requests = new LongAdder();
    final LongAdder cachedBytes = new LongAdder();

    // Guarded by this.
    private int waiters;
    private long waitingSince;
    private long waitedNanos;

    /** The counts at one moment. */
    public record Totals(long fetchedBytes, long requests, long cachedBytes, long waitedNanos) {
        public static final Totals NONE = new Totals(0, 0, 0, 0);

        /** Adds {@code times} the other's counts. */
        public Totals plus(int times, Totals other) {
            return new Totals(
                    fetchedBytes + times * other.fetchedBytes,
                    requests + times * other.requests,
                    cachedBytes + times * other.cachedBytes,
                    waitedNanos + times * other.waitedNanos);
        }
    }

    public synchronized Totals totals() {
        return new Totals(fetchedBytes.sum(), requests.sum(), cachedBytes.sum(), waitedNanos);
    }

    /** Notes that a reader has to wait. Time in which several do counts once. */
    public synchronized void beginWait() {
        if (waiters++ == 0) {
            waitingSince = System.nanoTime();
        }
    }

    public synchronized void endWait() {
        if (--waiters == 0) {
            waitedNanos += System.nanoTime() - waitingSince;
        }
    }
}
