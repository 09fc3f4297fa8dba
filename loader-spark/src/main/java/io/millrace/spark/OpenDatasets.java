package io.millrace.spark;

import io.millrace.Dataset;
import java.io.IOException;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/**
 * The local datasets that this process has open. Its tasks share them, so a file is mapped and verified once. One that
 * no task holds is closed after a minute.
 */
final class OpenDatasets {
    private static final Duration IDLE = Duration.ofMinutes(1);
    private static final int MAX_OPEN = 256;

    // Least recently used first. Its lock also guards each entry's counts.
    private static final Map<Object, Entry> OPEN = new LinkedHashMap<>(16, 0.75f, true);

    private static final class Entry {
        int holders;
        long idleSinceNanos;
        volatile @Nullable Dataset dataset;
    }

    private OpenDatasets() {}

    /** Opens a dataset, unless one with an equal key is open. Closing the result lets go of it. */
    static Lease lease(Object key, Unchecked.Query<Dataset> opener) throws IOException {
        Entry entry;
        synchronized (OPEN) {
            entry = OPEN.computeIfAbsent(key, unused -> new Entry());
            entry.holders++;
        }
        try {
            // Tasks open different datasets side by side, and wait for each other on the same one.
            synchronized (entry) {
                Dataset dataset = entry.dataset == null ? opener.get() : entry.dataset;
                entry.dataset = dataset;
                return new Lease(dataset, () -> release(entry));
            }
        } catch (IOException | RuntimeException | Error e) {
            release(entry);
            throw e;
        }
    }

    private static void release(Entry entry) {
        synchronized (OPEN) {
            entry.holders--;
            entry.idleSinceNanos = System.nanoTime();
            closeIdle();
        }
        CompletableFuture.delayedExecutor(IDLE.toNanos(), TimeUnit.NANOSECONDS).execute(OpenDatasets::closeIdle);
    }

    private static void closeIdle() {
        synchronized (OPEN) {
            for (Iterator<Entry> entries = OPEN.values().iterator(); entries.hasNext(); ) {
                Entry entry = entries.next();
                boolean stale = entry.dataset == null || System.nanoTime() - entry.idleSinceNanos >= IDLE.toNanos();
                if (entry.holders == 0 && (stale || OPEN.size() > MAX_OPEN)) {
                    entries.remove();
                    CloseHelper.quietClose(entry.dataset);
                }
            }
        }
    }
}
