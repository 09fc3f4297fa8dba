package io.millrace.internal.cache;

import io.millrace.internal.io.Faults;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/**
 * The locks by which the processes that share a cache take turns. The system releases them when a process dies. It also
 * does when the process closes any descriptor of their file, so a process has one of these objects for a folder.
 */
final class Locks implements Closeable {
    static final String DOWNLOADS = "downloads";
    static final String HOLDS = "holds";

    private static final int KEY_SHIFT = 42;
    private static final int POSITION_BITS = 40;
    private static final long WHOLE_FOLDER = Long.MAX_VALUE - 1;
    private static final long POLL_NANOS = 100_000;

    // Only tryLock is called, since an interrupt does not close a channel in that.
    private final FileChannel downloads;
    private final FileChannel holds;
    private final Map<Long, Hold> held = new HashMap<>();

    private static final class Hold {
        final FileLock lock;
        int users;

        Hold(FileLock lock) {
            this.lock = lock;
        }
    }

    Locks(Path folder) throws IOException {
        downloads = PrivateFiles.open(folder.resolve(DOWNLOADS));
        holds = PrivateFiles.open(folder.resolve(HOLDS));
    }

    /** Implements {@link CacheFolder#locked}. */
    @SuppressWarnings("try") // Closing releases the lock.
    synchronized <T> T exclusively(Faults.Work<T> work) throws IOException {
        while (true) {
            try (FileLock lock = tryLock(downloads, WHOLE_FOLDER, 1, false)) {
                if (lock != null) {
                    return work.run();
                }
            }
            LockSupport.parkNanos(POLL_NANOS);
        }
    }

    /** Locks a range of a file for downloading, or returns null if someone has locked part of it. */
    @Nullable
    FileLock tryDownload(long key, long start, long end) throws IOException {
        return tryLock(downloads, (key >>> KEY_SHIFT << POSITION_BITS) + start, end - start, false);
    }

    /** Keeps a file's copy from being evicted, and tells whether that worked. The caller has the folder's lock. */
    synchronized boolean hold(long key) throws IOException {
        if (!held.containsKey(key)) {
            FileLock lock = tryLock(holds, key >>> 2, 1, true);
            if (lock == null) {
                return false;
            }
            held.put(key, new Hold(lock));
        }
        held.get(key).users++;
        return true;
    }

    synchronized void release(long key) throws IOException {
        Hold hold = Objects.requireNonNull(held.get(key));
        if (--hold.users == 0) {
            held.remove(key);
            hold.lock.release();
        }
    }

    /** Tells whether any process holds a file's copy. The caller has the folder's lock. */
    boolean isHeld(long key) throws IOException {
        try (FileLock lock = tryLock(holds, key >>> 2, 1, false)) {
            return lock == null;
        }
    }

    @Override
    public void close() {
        CloseHelper.closeAll(downloads, holds);
    }

    private static @Nullable FileLock tryLock(FileChannel file, long position, long length, boolean shared)
            throws IOException {
        try {
            return file.tryLock(position, length, shared);
        } catch (OverlappingFileLockException e) {
            return null; // This process has it.
        }
    }
}
