package io.millrace.internal.cache;

import io.millrace.internal.io.Faults;
import io.millrace.schema.DataException;
import io.millrace.source.RemoteFile;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** What the files of one open dataset share: the cache and its limit, the threads that fetch, and the counts. */
public final class Fetcher implements Closeable {
    /** How many ranges are fetched at once for readers who are waiting. */
    public static final int THREADS = 256;
    /** About how much one request asks for at most. */
    public static final int PIECE_BYTES = 2 << 20;

    private static final System.Logger LOG = System.getLogger("io.millrace");
    private static final int IDLE_SECONDS = 2;
    private static final int TRIES = 4;
    private static final int MIB = 1 << 20;

    final Buffers buffers = new Buffers();
    private final Traffic traffic = new Traffic();
    private final String name;
    private final Cache cache;
    // The size that was asked for, and what the disk allows of it.
    private final long size;
    private final long limit;
    private final boolean mapped;
    private final Runnable onMiss;
    private final ThreadPoolExecutor threads;
    private final AtomicBoolean closed = new AtomicBoolean();
    private volatile long copiesBytes;
    private volatile boolean reserved;
    private volatile boolean copies;

    /** Work for another thread. */
    public interface Errand {
        void run() throws IOException;
    }

    /** Has {@code onMiss} called by any thread that is about to wait for the network. */
    public Fetcher(String name, Path folder, long size, boolean mapped, Runnable onMiss) throws IOException {
        this.name = name;
        this.size = size;
        this.mapped = mapped;
        this.onMiss = onMiss;
        cache = Cache.open(folder);
        try {
            limit = Math.min(size, Math.max(cache.diskRoom(), MIB));
        } catch (IOException e) {
            cache.close();
            throw e;
        }
        threads = new ThreadPoolExecutor(
                THREADS, THREADS, IDLE_SECONDS, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), task -> {
                    Thread thread = new Thread(task, "millrace-fetch");
                    thread.setDaemon(true);
                    return thread;
                });
        threads.allowCoreThreadTimeOut(true);
    }

    /** Decides, before any records are read, whether the dataset's files are copied whole. */
    public void expect(long bytes, int files) {
        copiesBytes = SegmentName.charge(bytes) + (files - 1) * SegmentName.charge(0);
        reserved = cache.reserve(name, copiesBytes, limit);
        copies = reserved;
    }

    /** Tells whether the cache holds the whole dataset, so that nothing that was fetched is evicted. */
    public boolean holdsAll() {
        return reserved;
    }

    /** Returns how much of the cache is left for datasets that do not fit. */
    public long room() {
        return cache.room(limit);
    }

    /** Sets aside the {@link #room} that some windows need, or else refuses the cache with the size that it would need. */
    public void reserve(double windowBytes, double windows) {
        long bytes = (long) (windows * windowBytes);
        if (bytes > room()) {
            long others = limit - room();
            long needed =
                    Math.min(others + bytes, (long) Math.ceil((double) (others + copiesBytes) / Cache.COPIES_SHARE));
            throw new IllegalArgumentException("the cache of " + limit / MIB + " MiB"
                    + (limit < size ? ", for no more fits on the disk of " + cache.folder + "," : "")
                    + " is too small for " + name + ", whose window takes " + (long) Math.ceil(windowBytes / MIB)
                    + " MiB of it at a time; it needs a cache size of " + (needed / MIB + 1)
                    + "MiB, or else a smaller window, which changes the order");
        }
        cache.reserveLog(bytes);
    }

    /** Returns a count that grows by all that anyone adds to that room. */
    public long passedBytes() {
        return cache.counters.get(Counters.LOGGED_BYTES);
    }

    public Path folder() {
        return cache.folder;
    }

    /** Returns how much one reader can fetch at a time without evicting the start of it. */
    public long strideBytes() {
        return (copies ? limit : room()) / 4;
    }

    public Traffic traffic() {
        return traffic;
    }

    /** Implements {@link RemoteFile#read}, and counts it. */
    public long read(RemoteFile file, long position, ByteBuffer target) throws IOException {
        beforeWaiting();
        int before = target.position();
        try {
            return file.read(position, target);
        } finally {
            traffic.requests.increment();
            traffic.fetchedBytes.add(target.position() - before);
        }
    }

    /** Starts work whose failure can be left to the reader who needs its result, and will meet it again. */
    @SuppressWarnings("FutureReturnValueIgnored")
    public void start(Errand errand) {
        submit(errand);
    }

    /** Starts work to {@link #await}. */
    public Future<?> submit(Errand errand) {
        checkOpen();
        return threads.submit(() -> {
            Faults.guard(name, Errand::run, errand);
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
            if (reserved) {
                cache.unreserve(name, copiesBytes);
            }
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

    /** Returns the most that a request asks for. */
    long requestBytes() {
        return Math.min(Buffers.LARGEST_USUAL_BYTES, limit / 8);
    }

    Locks locks() {
        return cache.locks;
    }

    Shelf shelf(long key, long fileBytes) throws IOException {
        Shelf copy = copies ? cache.copy(key, fileBytes, limit, mapped) : null;
        if (copy == null && copies) {
            copies = false;
            LOG.log(
                    Level.WARNING,
                    "other data that is in use leaves too little of the cache in " + cache.folder + " for all of "
                            + name
                            + ", so parts of it will be fetched many times, which is slow; make the cache larger");
        }
        return copy == null ? cache.log.shelf(key, limit) : copy;
    }
}
