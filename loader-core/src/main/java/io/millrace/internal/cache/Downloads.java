package io.millrace.internal.cache;

import io.millrace.schema.DataException;
import java.io.IOException;
import java.nio.channels.FileLock;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Sees to it that each range of a file is downloaded by one thread of one process, while the others wait for it. */
final class Downloads {
    private static final long POLL_MILLIS = 4;
    /** A process that was stopped keeps its locks, so after this long its range is downloaded again. */
    private static final long PATIENCE_NANOS = TimeUnit.MINUTES.toNanos(1);

    private final Locks locks;
    private final long key;
    private final Download download;
    // By start. Guarded by itself.
    private final TreeMap<Long, Running> running = new TreeMap<>();

    /** Fetches and stores a range as far as it is still missing, and returns where it stopped. */
    interface Download {
        long run(long start, long end) throws IOException;
    }

    /** A download of this process, and the failure that it passes on to those who wait for it. */
    private static final class Running {
        final long end;
        final CountDownLatch done = new CountDownLatch(1);

        @Nullable
        IOException failure;

        Running(long end) {
            this.end = end;
        }
    }

    Downloads(Locks locks, long key, Download download) {
        this.locks = locks;
        this.key = key;
        this.download = download;
    }

    /**
     * Downloads a range up to where another thread is at work, or else waits for the one that is at work on its start.
     * Returns the end of what it has downloaded.
     */
    long runOrAwait(long start, long end) throws IOException, InterruptedException {
        Running work;
        boolean own;
        synchronized (running) {
            Map.Entry<Long, Running> before = running.floorEntry(start);
            own = before == null || before.getValue().end <= start;
            work = own
                    ? new Running(Math.min(end, Objects.requireNonNullElse(running.higherKey(start), end)))
                    : before.getValue();
            if (own) {
                running.put(start, work);
            }
        }
        if (own) {
            return run(start, work);
        }
        work.done.await();
        if (work.failure != null) {
            throw new IOException(work.failure.getMessage(), work.failure);
        }
        return start;
    }

    private long run(long start, Running work) throws IOException, InterruptedException {
        try {
            for (long since = System.nanoTime(); ; Thread.sleep(POLL_MILLIS)) {
                try (FileLock lock = locks.tryDownload(key, start, work.end)) {
                    if (lock != null || System.nanoTime() - since > PATIENCE_NANOS) {
                        return download.run(start, work.end);
                    }
                }
            }
        } catch (IOException e) {
            // Damage may lie in a page that another thread has no use for, so each finds that out for itself.
            work.failure = e instanceof DataException || Thread.currentThread().isInterrupted() ? null : e;
            throw e;
        } finally {
            synchronized (running) {
                running.remove(start);
            }
            work.done.countDown();
        }
    }
}
