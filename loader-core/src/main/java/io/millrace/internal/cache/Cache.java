package io.millrace.internal.cache;

import io.millrace.internal.io.CacheFile;
import io.millrace.internal.io.Faults;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/** A cache's folder, and who gets room in it. A process has one of these for a folder, for as long as it has users. */
final class Cache {
    /** The share of the limit that copies may take. The rest is a segment of the log, which thus never lacks room. */
    static final double COPIES_SHARE = 0.96;

    private static final int SPARE_SHARE = 256;
    private static final Map<Path, Cache> OPEN = new HashMap<>();

    final Path folder;
    final Locks locks;
    final Counters counters;
    final Log log = new Log(this);
    private final List<Object> identity;

    // Guarded by OPEN.
    private int users;
    // What this process's datasets have set aside: for copies, by name; and for passing through the log.
    private final List<Map.Entry<String, Long>> copied = new ArrayList<>();
    private volatile long copiedBytes;
    private long passingBytes;

    private Cache(Path folder) throws IOException {
        this.folder = folder;
        locks = new Locks(folder);
        try {
            counters = locks.inTurn(() -> recount(new Counters(folder)));
            identity = identity();
        } catch (IOException | RuntimeException e) {
            locks.close();
            throw e;
        }
    }

    /** Opens this user's cache within a folder. The caller is to {@link #close} it. */
    static Cache open(Path parent) throws IOException {
        Path folder = PrivateFiles.folderIn(parent);
        synchronized (OPEN) {
            Cache cache = OPEN.get(folder);
            if (cache == null || !cache.identity().equals(cache.identity)) {
                cache = new Cache(folder);
                OPEN.put(folder, cache);
            }
            cache.users++;
            return cache;
        }
    }

    void close() {
        synchronized (OPEN) {
            if (--users == 0) {
                OPEN.remove(folder, this);
                locks.close();
            }
        }
    }

    /** Does some work while no other thread or process changes the cache. It is not reentrant. */
    <T> T inTurn(Faults.Work<T> work) throws IOException {
        return locks.inTurn(() -> {
            if (!identity().equals(identity)) {
                throw new IOException("the cache in " + folder + " was deleted while in use; open the dataset again");
            }
            return work.run();
        });
    }

    /** Returns how large the cache can grow and still leave a tenth of the disk's free space. */
    long diskRoom() throws IOException {
        return counters.get(Counters.CHARGED_BYTES) + Files.getFileStore(folder).getUsableSpace() / 10 * 9;
    }

    /** Sets room aside for copies of a dataset's files, and tells whether they fit beside this process's other data. */
    boolean reserve(String dataset, long bytes, long limit) {
        synchronized (OPEN) {
            copied.add(Map.entry(dataset, bytes));
            boolean fits = (double) (sumOfCopied() + passingBytes) <= COPIES_SHARE * (double) limit;
            if (!fits) {
                unreserve(dataset, bytes);
            }
            copiedBytes = sumOfCopied();
            return fits;
        }
    }

    void unreserve(String dataset, long bytes) {
        synchronized (OPEN) {
            copied.remove(Map.entry(dataset, bytes));
            copiedBytes = sumOfCopied();
        }
    }

    /** Keeps later copies from taking the room that a loader needs in the log. */
    void reserveLog(long bytes) {
        synchronized (OPEN) {
            passingBytes = Math.max(passingBytes, bytes);
        }
    }

    /** Returns what this process's copies leave to the log. */
    long room(long limit) {
        return limit - copiedBytes;
    }

    /** Opens or starts the copy of a file, unless those that are in use leave no room. */
    @Nullable
    Copy copy(long key, long size, long limit, boolean mapped) throws IOException {
        SegmentName name = new SegmentName(false, key, size);
        Optional<Segment> held = inTurn(() -> {
            if (!Files.exists(name.in(folder))
                    && !makeRoom(name.charge(), limit - SegmentName.charge(Log.segmentBytes(limit)))) {
                return Optional.empty();
            }
            Segment segment = new Segment(this, name, mapped);
            Files.setLastModifiedTime(name.in(folder), FileTime.from(Instant.now()));
            return locks.hold(key) ? Optional.of(segment) : Optional.empty();
        });
        synchronized (OPEN) {
            users += held.isPresent() ? 1 : 0;
        }
        return held.map(segment -> new Copy(this, segment)).orElse(null);
    }

    /** Lets a {@link #copy} be evicted. */
    void release(long key) {
        CloseHelper.quietClose(() -> locks.release(key));
        close();
    }

    /** Charges some bytes, and evicts what was used longest ago to stay within a limit. Call it in turn. */
    boolean makeRoom(long bytes, long limit) throws IOException {
        if (counters.get(Counters.CHARGED_BYTES) + bytes > limit) {
            Map<SegmentName, FileTime> idle = new HashMap<>();
            long heldBytes = 0;
            for (SegmentName name : SegmentName.list(folder)) {
                if (!name.isLog() && locks.isHeld(name.id())) {
                    heldBytes += name.charge();
                } else {
                    idle.put(name, Files.getLastModifiedTime(name.in(folder)));
                }
            }
            if (heldBytes + bytes > limit) {
                return false;
            }
            // A little more goes than has to, so that many small files do not each pay for a listing.
            long idleBytes = evict(idle, limit - heldBytes - bytes - limit / SPARE_SHARE);
            counters.set(Counters.CHARGED_BYTES, heldBytes + idleBytes);
        }
        counters.add(Counters.CHARGED_BYTES, bytes);
        return true;
    }

    /** Evicts segments until those that are left take at most some bytes, and returns what they take. */
    private long evict(Map<SegmentName, FileTime> idle, long maxBytes) throws IOException {
        long bytes = idle.keySet().stream().mapToLong(SegmentName::charge).sum();
        Iterator<SegmentName> logs = idle.keySet().stream()
                .filter(SegmentName::isLog)
                .sorted(Comparator.comparingLong(SegmentName::id))
                .iterator();
        for (SegmentName oldest :
                idle.keySet().stream().sorted(Comparator.comparing(idle::get)).toList()) {
            if (bytes <= maxBytes) {
                break;
            }
            SegmentName name = oldest.isLog() ? logs.next() : oldest; // The log goes in order, whatever the clock did.
            if (name.isLog()) {
                counters.set(Counters.OLDEST_SEGMENT, Math.max(counters.get(Counters.OLDEST_SEGMENT), name.id() + 1));
            }
            CacheFile.erase(name.in(folder));
            bytes -= name.charge();
        }
        return bytes;
    }

    /** Mends the counters, which a loss of power can leave behind the files. */
    private Counters recount(Counters shared) throws IOException {
        long bytes = 0;
        long next = Math.max(shared.get(Counters.NEXT_SEGMENT), shared.get(Counters.OLDEST_SEGMENT));
        for (SegmentName name : SegmentName.list(folder)) {
            bytes += name.charge();
            next = name.isLog() ? Math.max(next, name.id() + 1) : next;
        }
        shared.set(Counters.CHARGED_BYTES, bytes);
        shared.set(Counters.NEXT_SEGMENT, next);
        return shared;
    }

    /** Tells this cache from one that was made in its place, whose users know nothing of this one's locks. */
    private List<Object> identity() throws IOException {
        List<Object> keys = new ArrayList<>();
        try {
            for (String name : List.of(Locks.CLAIMS, Locks.HOLDS, Counters.FILE_NAME)) {
                keys.add(Files.readAttributes(folder.resolve(name), BasicFileAttributes.class)
                        .fileKey());
            }
            return keys;
        } catch (NoSuchFileException e) {
            return List.of();
        }
    }

    private long sumOfCopied() {
        return copied.stream().distinct().mapToLong(Map.Entry::getValue).sum();
    }
}
