package io.millrace.internal.remote;

import io.millrace.internal.cache.Fetcher;
import io.millrace.internal.folder.Contents;
import io.millrace.internal.folder.FolderSource;
import io.millrace.internal.io.Faults;
import io.millrace.internal.io.Platform;
import io.millrace.internal.mill.FileLayout;
import io.millrace.internal.mill.MillSource;
import io.millrace.schema.DataException;
import io.millrace.source.Access;
import io.millrace.source.RemoteFile;
import io.millrace.source.ShardEntry;
import io.millrace.source.Source;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Opens a remote {@code .mill} file or dataset folder. */
public final class Opening {
    /** The heads of chunks, their statistics and their padding add about this share. */
    private static final double FRAMING = 0.002;

    private static final int SHARD_FRAMING_BYTES = 4096;

    private Opening() {}

    /**
     * Fetches a file's footer or a folder's manifest.
     *
     * @param manifest what to take a folder's manifest to be, if not what it is now
     */
    public static Source open(
            RemoteFile location, @Nullable Contents manifest, Path cache, long cacheBytes, Access access)
            throws IOException {
        Platform.check();
        if (access == Access.IN_MEMORY) {
            throw new IllegalArgumentException(location.name()
                    + " is remote, so it cannot be kept in memory; give it a cache that holds it all instead");
        }
        Fetcher fetcher = new Fetcher(location.name(), cache, cacheBytes, access == Access.MAPPED, Demand::noteMiss);
        boolean interrupted = Thread.interrupted();
        try {
            return manifest == null ? fileOrFolder(location, fetcher) : folder(location, manifest, fetcher);
        } catch (IOException | RuntimeException e) {
            fetcher.close();
            throw e;
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** A store cannot be asked which of the two it has, so the name decides which is tried first. */
    private static Source fileOrFolder(RemoteFile location, Fetcher fetcher) throws IOException {
        Faults.Work<Source> file = () -> {
            MillSource source = MillSource.open(location, fetcher);
            fetcher.expect(source.fileBytes(), 1);
            return new RemoteSource(source, fetcher, (double) source.fileBytes() / (double) Math.max(source.size(), 1));
        };
        Faults.Work<Source> folder = () -> folder(location, Contents.read(location, fetcher), fetcher);
        boolean fileFirst = location.name().endsWith(".mill");
        try {
            return (fileFirst ? file : folder).run();
        } catch (FileSystemException | DataException first) {
            try {
                return (fileFirst ? folder : file).run();
            } catch (IOException second) {
                // A web server may answer for a folder with a page, so only a name with an extension is taken for a
                // file.
                boolean foreign = first instanceof FileSystemException
                        && second instanceof DataException
                        && (fileFirst || location.name().matches(".*//.*/.*\\.[^/]+"));
                throw foreign ? second : first;
            }
        }
    }

    private static Source folder(RemoteFile location, Contents contents, Fetcher fetcher) {
        FolderSource source =
                FolderSource.of(location.name(), contents, shard -> MillSource.open(location.resolve(shard), fetcher));
        double bytes = storedBytes(contents);
        fetcher.expect((long) bytes, contents.shards().size());
        return new RemoteSource(source, fetcher, bytes / (double) Math.max(source.size(), 1));
    }

    /** Estimates the length of a folder's shards, which its manifest does not give. */
    private static double storedBytes(Contents contents) {
        FileLayout layout = FileLayout.of(contents.schema());
        long slotBytes = layout.rows().rowBytes();
        for (int column = 0; column < contents.schema().columns().size(); column++) {
            slotBytes -= layout.rows().isFixed(column) ? layout.rows().length(column) : 0;
        }
        double bytes = 0;
        for (ShardEntry shard : contents.shards()) {
            bytes += ((double) shard.valueBytes() + (double) shard.records() * (double) slotBytes) * (1 + FRAMING)
                    + SHARD_FRAMING_BYTES
                    + 2.0 * layout.statistics().totalBytes();
        }
        return bytes;
    }
}
