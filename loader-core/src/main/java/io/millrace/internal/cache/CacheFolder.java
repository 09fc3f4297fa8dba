package io.millrace.internal.cache;

import io.millrace.internal.io.Faults;
import io.millrace.internal.io.SharedFile;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/** The files of a cache, which it keeps within a size. A process has one of these for a folder, while that has users. */
final class CacheFolder {
    static final int DISK_BLOCK_BYTES = 4096;

    private static final String LOG = "log-";
    private static final String COPY = "copy-";
    private static final String COUNTERS = "counters";
    private static final HexFormat HEX = HexFormat.of();
    private static final int SPARE_SHARE = 256;
    private static final Map<Path, CacheFolder> OPEN = new HashMap<>();

    final Path path;
    final Locks locks;
    final Counters counters;
    final RangeLog log;
    final Buffers buffers = new Buffers();
    /** What this process's datasets have set aside. */
    final List<CacheShare> shares = new CopyOnWriteArrayList<>();

    private final Object identity;
    // Guarded by OPEN.
    private int users;

    /** A file of the log and its number, or a copy and its key. */
    private record Listed(Path path, boolean inLog, long id, long bytes, FileTime used) {}

    private CacheFolder(Path path) throws IOException {
        this.path = path;
        locks = new Locks(path);
        try {
            counters = locks.exclusively(() -> recount(new Counters(path.resolve(COUNTERS))));
            identity = identity();
        } catch (IOException | RuntimeException e) {
            locks.close();
            throw e;
        }
        log = new RangeLog(this);
    }

    /** Opens this user's cache within a folder. The caller is to {@link #close} it. */
    static CacheFolder open(Path parent) throws IOException {
        Path path = PrivateFiles.folderIn(parent);
        synchronized (OPEN) {
            CacheFolder folder = OPEN.get(path);
            if (folder == null || folder.isDeleted()) {
                folder = new CacheFolder(path);
                OPEN.put(path, folder);
            }
            folder.users++;
            return folder;
        }
    }

    void close() {
        synchronized (OPEN) {
            if (--users == 0) {
                OPEN.remove(path, this);
                locks.close();
            }
        }
    }

    /** Does some work while no other thread or process changes the cache. It is not reentrant. */
    <T> T locked(Faults.Work<T> work) throws IOException {
        return locks.exclusively(() -> {
            if (isDeleted()) {
                throw new IOException("the cache in " + path + " was deleted while in use; open the dataset again");
            }
            return work.run();
        });
    }

    /** Returns how large the cache can grow and still leave a tenth of the disk's free space. */
    long diskRoom() {
        return counters.get(Counters.TAKEN_BYTES) + path.toFile().getUsableSpace() / 10 * 9;
    }

    Path logFile(long number) {
        return path.resolve(LOG + HEX.toHexDigits(number));
    }

    /** Opens or starts the copy of a remote file, unless the copies that are in use leave no room within a limit. */
    @Nullable
    SparseCopy hold(long key, long fileBytes, long limit, boolean mapped) throws IOException {
        Path copy = path.resolve(COPY + HEX.toHexDigits(key));
        Optional<CacheFile> held = locked(() -> {
            if (!create(copy, SparseCopy.length(fileBytes), limit)) {
                return Optional.empty();
            }
            Files.setLastModifiedTime(copy, FileTime.from(Instant.now()));
            CacheFile file = new CacheFile(copy, CacheFile.NOT_IN_LOG, fileBytes, counters, mapped);
            return locks.hold(key) ? Optional.of(file) : Optional.empty();
        });
        synchronized (OPEN) {
            users += held.isPresent() ? 1 : 0;
        }
        return held.map(file -> new SparseCopy(this, key, file)).orElse(null);
    }

    /** Lets a copy be evicted. */
    void release(long key) {
        CloseHelper.quietClose(() -> locks.release(key));
        close();
    }

    /** Sees to it that there is a file of some length, unless that would pass a limit. The caller has the lock. */
    boolean create(Path file, long length, long limit) throws IOException {
        if (file.toFile().length() == length) {
            return true;
        }
        Files.deleteIfExists(file); // A loss of power has cut it.
        long maxOfOthers = limit - length - DISK_BLOCK_BYTES; // The counters take a block.
        if (counters.get(Counters.TAKEN_BYTES) > maxOfOthers && !evict(maxOfOthers, limit / SPARE_SHARE)) {
            return false;
        }
        counters.add(Counters.TAKEN_BYTES, length);
        PrivateFiles.grow(file, length);
        return true;
    }

    /**
     * Evicts what was used longest ago until the files take at most some bytes, and tells whether they can. It evicts
     * some spare bytes more, so that many small files do not each pay for a listing.
     */
    private boolean evict(long maxBytes, long spareBytes) throws IOException {
        List<Listed> all = list();
        List<Listed> idle = new ArrayList<>();
        for (Listed file : all) {
            if (file.inLog() || !locks.isHeld(file.id())) {
                idle.add(file);
            }
        }
        long taken = bytes(all);
        if (taken - bytes(idle) > maxBytes) {
            return false;
        }
        // The log goes in order, whatever the clock did.
        Iterator<Listed> ofLog = all.stream().filter(Listed::inLog).iterator();
        idle.sort(Comparator.comparing(Listed::used));
        for (int next = 0; next < idle.size() && taken > maxBytes - spareBytes; next++) {
            Listed file = idle.get(next).inLog() ? ofLog.next() : idle.get(next);
            if (file.inLog()) {
                counters.set(Counters.OLDEST_LOG_FILE, Math.max(counters.get(Counters.OLDEST_LOG_FILE), file.id() + 1));
            }
            SharedFile.erase(file.path());
            taken -= file.bytes();
        }
        counters.set(Counters.TAKEN_BYTES, taken);
        return true;
    }

    /** Mends the counters, which a loss of power can leave behind the files. */
    private Counters recount(Counters shared) throws IOException {
        List<Listed> all = list();
        LongSummaryStatistics numbers =
                all.stream().filter(Listed::inLog).mapToLong(Listed::id).summaryStatistics();
        long oldest = shared.get(Counters.OLDEST_LOG_FILE);
        long next = Math.max(Math.max(shared.get(Counters.NEXT_LOG_FILE), oldest), numbers.getMax() + 1);
        shared.set(Counters.TAKEN_BYTES, bytes(all));
        shared.set(Counters.OLDEST_LOG_FILE, Math.max(oldest, Math.min(numbers.getMin(), next)));
        shared.set(Counters.NEXT_LOG_FILE, next);
        return shared;
    }

    /** Returns the files, by id. */
    private List<Listed> list() throws IOException {
        List<Listed> files = new ArrayList<>();
        try (DirectoryStream<Path> names =
                Files.newDirectoryStream(path, "{" + LOG + "," + COPY + "}" + "[0-9a-f]".repeat(16))) {
            for (Path file : names) {
                String name = file.getFileName().toString();
                long id = HexFormat.fromHexDigitsToLong(name, name.indexOf('-') + 1, name.length());
                BasicFileAttributes found = Files.readAttributes(file, BasicFileAttributes.class);
                files.add(new Listed(file, name.startsWith(LOG), id, found.size(), found.lastModifiedTime()));
            }
        }
        files.sort(Comparator.comparingLong(Listed::id));
        return files;
    }

    private static long bytes(List<Listed> files) {
        return files.stream().mapToLong(Listed::bytes).sum();
    }

    /** A cache that was made in this one's place has users who know nothing of this one's locks. */
    private boolean isDeleted() throws IOException {
        return !identity.equals(identity());
    }

    private Object identity() throws IOException {
        List<Object> keys = new ArrayList<>();
        try {
            for (String name : List.of(Locks.DOWNLOADS, Locks.HOLDS, COUNTERS)) {
                keys.add(Files.readAttributes(path.resolve(name), BasicFileAttributes.class)
                        .fileKey());
            }
            return keys;
        } catch (NoSuchFileException e) {
            return List.of();
        }
    }
}
