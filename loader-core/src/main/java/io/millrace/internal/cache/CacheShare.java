package io.millrace.internal.cache;

import java.io.Closeable;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.Map;

/** One open dataset's use of a cache: whether it is copied whole, and what room it has beside the process's others. */
public final class CacheShare implements Closeable {
    /** The share of the limit that copies may take. The rest is a file of the log, which thus never lacks room. */
    private static final double COPIES_SHARE = 0.96;

    private static final System.Logger LOG = System.getLogger("io.millrace");
    private static final int MIB = 1 << 20;

    final CacheFolder folder;
    /** The size that was asked for, as far as the disk allows it. */
    final long limit;

    private final String name;
    private final boolean diskIsLimit;
    private final boolean mapped;
    private volatile long wholeBytes;
    private volatile boolean whole;
    private volatile boolean crowdedOut;
    private volatile long logBytes;
    private volatile long room;

    /** Opens the cache within a folder, for a dataset that messages call {@code name}. */
    public CacheShare(String name, Path parent, long size, boolean mapped) throws IOException {
        this.name = name;
        this.mapped = mapped;
        folder = CacheFolder.open(parent);
        limit = Math.min(size, Math.max(folder.diskRoom(), MIB));
        diskIsLimit = limit < size;
        folder.shares.add(this);
    }

    /** Decides, before any records are read, whether the dataset's files are copied whole. */
    public void expect(long bytes, int files) {
        synchronized (folder.shares) {
            wholeBytes = SparseCopy.length(bytes) + (files - 1) * SparseCopy.length(0);
            whole = true;
            long ofLog = folder.shares.stream()
                    .mapToLong(share -> share.logBytes)
                    .max()
                    .orElse(0);
            whole = (double) (copiedBytes() + ofLog) <= COPIES_SHARE * (double) limit;
            updateRooms();
        }
    }

    /** Tells whether the cache holds the whole dataset, so that nothing that was fetched is evicted. */
    public boolean holdsAll() {
        return whole;
    }

    /** Returns how much of the cache is left for the log. */
    public long room() {
        return room;
    }

    /**
     * Sets aside some {@link #room} for a loader, or else refuses the cache with the size that it would need.
     *
     * @param cause what the need grows with
     */
    public void reserve(long bytes, String cause) {
        if (bytes > room) {
            long others = limit - room;
            long needed = Math.min(others + bytes, (long) Math.ceil((double) (others + wholeBytes) / COPIES_SHARE));
            throw new IllegalArgumentException("the cache of " + limit / MIB + " MiB"
                    + (diskIsLimit ? ", for no more fits on the disk of " + folder.path + "," : "")
                    + " is too small for " + name + "; it needs a cache size of " + (needed / MIB + 1)
                    + "MiB, or else a smaller " + cause + ", which changes the order");
        }
        synchronized (folder.shares) {
            logBytes = Math.max(logBytes, bytes);
        }
    }

    /** Returns a count that grows by all that anyone adds to the log. */
    public long loggedBytes() {
        return folder.counters.get(Counters.LOGGED_BYTES);
    }

    public Path path() {
        return folder.path;
    }

    /** Returns how much one reader can fetch at a time without evicting the start of it. */
    public long strideBytes() {
        return Math.max(1, (whole && !crowdedOut ? limit : room) / 4);
    }

    @Override
    public void close() {
        synchronized (folder.shares) {
            folder.shares.remove(this);
            updateRooms();
        }
        folder.close();
    }

    /** Tells whether more than a share of the log's room has been filled since a range was stored. */
    boolean isOlder(CachedRange range, double share) {
        long laterFiles = folder.counters.get(Counters.NEXT_LOG_FILE) - 1 - range.file.number;
        return (double) laterFiles * (double) RangeLog.fileBytes(limit) > share * (double) Math.max(room, 0);
    }

    /** Returns where to keep the ranges of one of the dataset's files. */
    RangeStore store(long key, long fileBytes, Checksums checksums) throws IOException {
        if (whole && !crowdedOut) {
            RangeStore copy = folder.hold(key, fileBytes, limit - RangeLog.fileBytes(limit), mapped);
            if (copy != null) {
                return copy;
            }
            crowdedOut = true;
            LOG.log(
                    Level.WARNING,
                    "other data that is in use leaves too little of the cache in " + folder.path + " for all of " + name
                            + ", so parts of it will be fetched many times, which is slow; make the cache larger");
        }
        return folder.log.store(key, checksums, limit);
    }

    /** A dataset that is open twice has one set of copies. */
    private long copiedBytes() {
        return folder.shares.stream()
                .filter(share -> share.whole)
                .map(share -> Map.entry(share.name, share.wholeBytes))
                .distinct()
                .mapToLong(Map.Entry::getValue)
                .sum();
    }

    private void updateRooms() {
        long copied = copiedBytes();
        folder.shares.forEach(share -> share.room = share.limit - copied);
    }
}
