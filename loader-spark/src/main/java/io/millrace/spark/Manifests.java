package io.millrace.spark;

import io.millrace.DatasetFolder;
import io.millrace.Manifest;
import io.millrace.schema.DataException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Options;

/**
 * Reads and swaps a folder's manifest. A local folder is swapped by the library, under the lock that its own appenders
 * take. Elsewhere the lock is a file that only one writer can create, and since some file systems replace a file by
 * deleting it first, a copy of the old manifest stands in until the new one is there.
 */
final class Manifests {
    static final String LOCK = ".commit.lock";

    private static final String NEXT = ".manifest.next";
    private static final String PREVIOUS = ".manifest.previous";
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final long POLL_MILLIS = 100;
    // Past the largest manifest, so that a longer file fails its checksum instead of filling the heap.
    private static final int MAX_BYTES = 513 << 20;

    private Manifests() {}

    static Optional<Manifest> read(Location folder) throws IOException {
        // A swap may remove either file between two looks, but one of these three looks finds a manifest.
        for (String name : List.of(Manifest.FILE_NAME, PREVIOUS, Manifest.FILE_NAME)) {
            Optional<Manifest> manifest = parse(folder.resolve(name));
            if (manifest.isPresent()) {
                return manifest;
            }
        }
        return Optional.empty();
    }

    /** Tells whether there is data at a path. What an unfinished write leaves behind does not count. */
    static boolean isTaken(Location path) throws IOException {
        return path.isFile() || read(path).isPresent() || holdsForeignFiles(path);
    }

    /** Creates a folder if need be, and refuses one that holds something other than a dataset. */
    static void prepare(Location folder) throws IOException {
        if (folder.isLocal()) {
            DatasetFolder.prepare(folder.toLocal());
        } else if (read(folder).isEmpty() && holdsForeignFiles(folder)) {
            throw new DataException(
                    folder + " holds files but no " + Manifest.FILE_NAME + "; write to a new or empty folder");
        }
    }

    static void update(Location folder, DatasetFolder.Change change) throws IOException {
        if (folder.isLocal()) {
            DatasetFolder.update(folder.toLocal(), change);
            return;
        }
        Location lock = folder.resolve(LOCK);
        acquire(lock);
        try {
            Optional<Manifest> old = read(folder);
            swap(folder, old, change.apply(old));
        } finally {
            lock.delete();
        }
    }

    private static boolean holdsForeignFiles(Location folder) throws IOException {
        return folder.list().stream()
                .anyMatch(name -> !name.startsWith(".")
                        && !name.equals(Manifest.FILE_NAME)
                        && !(name.startsWith("shard-") && name.endsWith(".mill")));
    }

    private static void swap(Location folder, Optional<Manifest> old, Manifest updated) throws IOException {
        Location manifest = folder.resolve(Manifest.FILE_NAME);
        Location previous = folder.resolve(PREVIOUS);
        Location next = folder.resolve(NEXT);
        try {
            if (old.isPresent() && manifest.exists()) {
                replace(previous, old.get(), next);
            }
            replace(manifest, updated, next);
        } finally {
            next.delete();
            if (manifest.exists()) {
                previous.delete();
            } else if (old.isPresent()) {
                folder.fileSystem().rename(previous.path(), manifest.path());
            }
        }
    }

    private static void replace(Location target, Manifest manifest, Location temporary) throws IOException {
        try (OutputStream out = temporary.fileSystem().create(temporary.path(), true)) {
            out.write(manifest.toBytes());
        }
        FileUtil.rename(target.fileSystem(), temporary.path(), target.path(), Options.Rename.OVERWRITE);
    }

    private static Optional<Manifest> parse(Location file) throws IOException {
        try (InputStream in = file.fileSystem().open(file.path())) {
            return Optional.of(Manifest.parse(in.readNBytes(MAX_BYTES), file.toString()));
        } catch (FileNotFoundException e) {
            return Optional.empty();
        }
    }

    private static void acquire(Location lock) throws IOException {
        long start = System.nanoTime();
        while (true) {
            try {
                lock.fileSystem().create(lock.path(), false).close();
                return;
            } catch (IOException e) {
                // File systems differ in how they report a lost race.
                if (!(e instanceof FileAlreadyExistsException) && !lock.exists()) {
                    throw e;
                }
                if (System.nanoTime() - start > PATIENCE.toNanos()) {
                    throw new IOException(
                            lock + " has blocked this commit for a minute; if no other job is writing to the folder,"
                                    + " delete that file and write again",
                            e);
                }
            }
            try {
                Thread.sleep(POLL_MILLIS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException("interrupted while waiting for " + lock);
            }
        }
    }
}
