package io.millrace.internal.cache;

import io.millrace.schema.DataException;
import java.io.IOException;
import java.nio.channels.FileLock;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;

/** Sees to it that each range of a file is fetched by one thread of one process, while the others wait for it. */
final class Claims {
    private static final long POLL_MILLIS = 4;
    /** A process that was stopped keeps its locks, so after this long its range is fetched again. */
    private static final long PATIENCE_NANOS = TimeUnit.MINUTES.toNanos(1);

    private final Fetcher fetcher;
    private final long key;
    private final Shelf shelf;
    // By start. Guarded by itself.
    private final TreeMap<Long, Claim> claims = new TreeMap<>();

    /** Fetches and stores a range. */
    interface Download {
        void run(long start, long end) throws IOException;
    }

    /** A range that a thread of this process is seeing to, and the failure that it will pass on, if any. */
    private record Claim(long end, CompletableFuture<Optional<IOException>> outcome) {}

    Claims(Fetcher fetcher, long key, Shelf shelf) {
        this.fetcher = fetcher;
        this.key = key;
        this.shelf = shelf;
    }

    /**
     * Downloads a missing range as far as no one else has it or is fetching it, or else waits for whoever is fetching its
     * start. Returns the end of what it has downloaded.
     */
    long fill(long start, long end, Download download) throws IOException {
        fetcher.beforeWaiting();
        Claim claim;
        boolean ours;
        synchronized (claims) {
            Map.Entry<Long, Claim> before = claims.floorEntry(start);
            ours = before == null || before.getValue().end() <= start;
            long free = Math.min(end, Objects.requireNonNullElse(claims.higherKey(start), end));
            claim = ours
                    ? new Claim(shelf.extents().firstPresent(start, free), new CompletableFuture<>())
                    : before.getValue();
            if (ours) {
                claims.put(start, claim);
            }
        }
        try {
            return ours ? complete(start, claim, download) : await(start, claim);
        } catch (InterruptedException e) {
            throw Fetcher.interrupted();
        }
    }

    private long complete(long start, Claim claim, Download download) throws IOException, InterruptedException {
        IOException failure = null;
        try {
            return claim.end() > start && downloadAlone(start, claim.end(), download) ? claim.end() : start;
        } catch (IOException e) {
            failure = Thread.currentThread().isInterrupted() ? null : e;
            throw e;
        } finally {
            synchronized (claims) {
                claims.remove(start, claim);
            }
            claim.outcome().complete(Optional.ofNullable(failure));
        }
    }

    private static long await(long start, Claim claim) throws IOException, InterruptedException {
        try {
            // Damage may lie in a page that this thread has no use for, so it finds that out for itself.
            IOException failure = claim.outcome().get().orElse(null);
            if (failure != null && !(failure instanceof DataException)) {
                throw new IOException(failure.getMessage(), failure);
            }
            return start;
        } catch (ExecutionException e) {
            throw new AssertionError(e);
        }
    }

    /** Downloads a range, unless another process turns out to have fetched part of it. */
    private boolean downloadAlone(long start, long end, Download download) throws IOException, InterruptedException {
        for (long since = System.nanoTime(); ; Thread.sleep(POLL_MILLIS)) {
            try (FileLock lock = fetcher.locks().claim(key, start, end)) {
                shelf.catchUp();
                if (shelf.extents().firstPresent(start, end) < end) {
                    return false;
                }
                if (lock != null || System.nanoTime() - since > PATIENCE_NANOS) {
                    download.run(start, end);
                    return true;
                }
            }
        }
    }
}
