package io.millrace.cli;

import static io.millrace.cli.JsonLines.object;

import io.millrace.Metrics;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one epoch delivered, how long that took, and what it fetched if the data is remote. */
record EpochTiming(
        long epoch,
        long batches,
        long records,
        long bytes,
        double seconds,
        double waitSeconds,
        Metrics.@Nullable Remote remote) {
    Object asJson() {
        Map<String, @Nullable Object> line = object("epoch", epoch, "records", records, "seconds", seconds);
        line.put("recordsPerSecond", records / seconds);
        line.putAll(object("waitSeconds", waitSeconds, "batches", batches, "bytes", bytes));
        if (remote != null) {
            line.put("fetchedBytes", remote.fetchedBytes());
            line.put("requests", remote.requests());
            line.put("cacheHitBytes", remote.cacheHitBytes());
            line.put("networkWaitSeconds", remote.waited().toNanos() / 1e9);
        }
        return line;
    }

    String asText() {
        return String.format(
                        Locale.ROOT,
                        "Epoch %d: %s in %.3f s, %,.0f records/s, %,.0f MB/s of tensors",
                        epoch,
                        TextTable.count(records, "record"),
                        seconds,
                        records / seconds,
                        bytes / seconds / 1e6)
                + (remote == null ? "" : trafficText(remote));
    }

    private static String trafficText(Metrics.Remote remote) {
        return String.format(
                Locale.ROOT,
                "; fetched %,.1f MB in %s, found %,.1f MB in the cache, waited %.3f s for the network",
                remote.fetchedBytes() / 1e6,
                TextTable.count(remote.requests(), "request"),
                remote.cacheHitBytes() / 1e6,
                remote.waited().toNanos() / 1e9);
    }
}
