package io.millrace.internal.cache;

import io.millrace.internal.io.Faults;
import io.millrace.schema.DataException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** What the files of one open dataset share: their room in the cache, the threads that fetch, and the counts. */
public final class Fetcher implements Closeable {
    /** How many ranges are fetched at once for readers who are waiting. */
    public static final int THREADS = 256;
    /** About how much one request asks for at most. */
    public static final int PIECE_BYTES = 2 << 20;

    private static final int IDLE_SECONDS = 2;
    private static final int TRIES = 4;

    private final Traffic traffic = new Traffic();
    private final String name;
    private final CacheShare cache;
    private final Runnable onMiss;
    private final ThreadPoolExecutor threads;
    private final AtomicBoolean closed = new AtomicBoolean();

    /** Work for another thread. */
    public interface Task {
        void run() throws IOException;
    }

    /** Takes the share over, and has {@code onMiss} called by any thread that is about to wait for the network. */
    public Fetcher(String name, CacheShare cache, Runnable onMiss) {
        this.name = name;
        this.cache = cache;
        this.onMiss = onMiss;
        threads = new ThreadPoolExecutor(
                THREADS, THREADS, IDLE_SECONDS, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), task -> {
                    Thread thread = new Thread(task, "millrace-fetch");
                    thread.setDaemon(true);
                    return thread;
                });
        threads.allowCoreThreadTimeOut(true);
    }

    public CacheShare cache() {
        return cache;
    }

    public Traffic traffic() {
        return traffic;
    }

    /** Starts work whose failure can be left to the reader who needs its result, and will meet it again. */
    @SuppressWarnings("FutureReturnValueIgnored")
    public void start(Task task) {
        submit(task);
    }

    /** Starts work to {@link #await}. */
    public Future<?> submit(Task task) {
        checkOpen();
        return threads.submit(() -> {
            Faults.guard(name, Task::run, task);
            return null;
        });
    }

    public static void await(Future<?> started) throws IOException {
        try {
            started.get();
        } catch (ExecutionException e) {
            throw Faults.checked(Objects.requireNonNull(e.getCause()));
        } catch (InterruptedException e) {
            throw interrupted();
        }
    }

    /** Runs work that fetches and verifies, and again if it finds damage, which may have been done on the way. */
    public static <T> T untilIntact(Faults.Work<T> work) throws IOException {
        for (int tries = 1; ; tries++) {
            try {
                return work.run();
            } catch (DataException e) {
                if (tries == TRIES) {
                    throw e;
                }
            }
        }
    }

    /** Keeps an interrupt for the caller, and returns what to throw. */
    public static InterruptedIOException interrupted() {
        Thread.currentThread().interrupt();
        return new InterruptedIOException("interrupted while waiting for remote data");
    }

    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            threads.shutdownNow().forEach(queued -> ((Future<?>) queued).cancel(false));
            cache.close();
        }
    }

    void beforeWaiting() {
        checkOpen();
        onMiss.run();
    }

    void checkOpen() {
        if (closed.get()) {
            throw new IllegalStateException(name + " is closed");
        }
    }
}
