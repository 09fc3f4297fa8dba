package io.millrace.spark;

import io.millrace.Dataset;
import java.io.Closeable;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The datasets that this process has open. Its tasks share them, so a file is staged, mapped and verified once.
 *
 * <p>One that no task holds is closed, and its copy deleted, after a minute, or sooner to keep all copies within their
 * limit. One that a task holds always stays: waiting for room could deadlock a task that reads two files.
 */
final class OpenDatasets {
    private static final Duration IDLE = Duration.ofMinutes(1);
    private static final int MAX_OPEN = 256;
    private static final System.Logger LOG = System.getLogger("io.millrace");

    // Least recently used first. Its lock guards what follows, and each entry's counts.
    private static final Map<Object, Entry> OPEN = new LinkedHashMap<>(16, 0.75f, true);
    private static long stagedBytes;
    private static long limitBytes = Long.MAX_VALUE;

    interface Stager {
        /** Copies files into the folder, and opens them. */
        Dataset open(StagingFolder staging) throws IOException;
    }

    private static final class Entry {
        final Object key;
        final long bytes;
        int holders;
        long idleSinceNanos;

        volatile @Nullable StagingFolder staging;
        volatile @Nullable Dataset dataset;

        Entry(Object key, long bytes) {
            this.key = key;
            this.bytes = bytes;
        }
    }

    /** Keeps a dataset open. For one thread. */
    static final class Lease implements Closeable {
        private final Entry entry;
        private boolean closed;

        private Lease(Entry entry) {
            this.entry = entry;
        }

        Dataset dataset() {
            return Objects.requireNonNull(entry.dataset);
        }

        Path stagedFile(String name) {
            return Objects.requireNonNull(entry.staging).file(name);
        }

        @Override
        public void close() {
            if (!closed) {
                closed = true;
                release(entry);
            }
        }
    }

    private OpenDatasets() {}

    /** Opens a dataset in place, unless one with an equal key is open. */
    static Lease local(Object key, Unchecked.Query<Dataset> opener) throws IOException {
        Entry entry = hold(key, 0);
        return lease(entry, opener);
    }

    /** Opens a copy of {@code bytes} on local disk, unless one with an equal key is open. */
    static Lease staged(Object key, long bytes, long limit, Stager stager) throws IOException {
        synchronized (OPEN) {
            limitBytes = limit;
        }
        Entry entry = hold(key, bytes);
        return lease(entry, () -> {
            StagingFolder staging = StagingFolder.create();
            try {
                staging.requireRoom(bytes);
                Dataset dataset = stager.open(staging);
                entry.staging = staging;
                return dataset;
            } catch (IOException | RuntimeException e) {
                staging.close();
                throw e;
            }
        });
    }

    private static Entry hold(Object key, long bytes) {
        synchronized (OPEN) {
            Entry entry = OPEN.get(key);
            if (entry == null) {
                entry = new Entry(key, bytes);
                OPEN.put(key, entry);
                stagedBytes += bytes;
            }
            entry.holders++;
            evict();
            return entry;
        }
    }

    /** Tasks open different datasets side by side, and wait for each other on the same one. */
    private static Lease lease(Entry entry, Unchecked.Query<Dataset> opener) throws IOException {
        try {
            synchronized (entry) {
                if (entry.dataset == null) {
                    entry.dataset = opener.get();
                }
            }
            return new Lease(entry);
        } catch (IOException | RuntimeException | Error e) {
            release(entry);
            throw e;
        }
    }

    private static void release(Entry entry) {
        synchronized (OPEN) {
            entry.holders--;
            entry.idleSinceNanos = System.nanoTime();
            evict();
        }
        CompletableFuture.delayedExecutor(IDLE.toNanos(), TimeUnit.NANOSECONDS).execute(OpenDatasets::evict);
    }

    private static void evict() {
        synchronized (OPEN) {
            long now = System.nanoTime();
            for (Iterator<Entry> entries = OPEN.values().iterator(); entries.hasNext(); ) {
                Entry entry = entries.next();
                boolean crowded = OPEN.size() > MAX_OPEN || (entry.bytes > 0 && stagedBytes > limitBytes);
                boolean stale = entry.dataset == null || now - entry.idleSinceNanos >= IDLE.toNanos();
                if (entry.holders == 0 && (crowded || stale)) {
                    entries.remove();
                    stagedBytes -= entry.bytes;
                    discard(entry);
                }
            }
        }
    }

    private static void discard(Entry entry) {
        Dataset dataset = entry.dataset;
        try (StagingFolder staging = entry.staging) {
            if (dataset != null) {
                dataset.close();
            }
            if (staging != null) {
                staging.truncate();
            }
        } catch (IOException e) {
            LOG.log(Level.DEBUG, "could not release " + entry.key, e);
        }
    }
}
