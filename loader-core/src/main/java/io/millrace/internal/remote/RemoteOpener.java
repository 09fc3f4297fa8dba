package io.millrace.internal.remote;

import io.millrace.internal.cache.CacheShare;
import io.millrace.internal.cache.CountedFile;
import io.millrace.internal.cache.Fetcher;
import io.millrace.internal.cache.HeadAndTail;
import io.millrace.internal.folder.Contents;
import io.millrace.internal.folder.FolderSource;
import io.millrace.internal.io.Faults;
import io.millrace.internal.io.Platform;
import io.millrace.internal.mill.FileLayout;
import io.millrace.internal.mill.MillSource;
import io.millrace.source.Access;
import io.millrace.source.DataFile;
import io.millrace.source.RemoteFile;
import io.millrace.source.ShardEntry;
import io.millrace.source.Source;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Opens a remote {@code .mill} file or dataset folder. */
public final class RemoteOpener {
    /** The heads of chunks, their statistics and their padding add about this share. */
    private static final double FRAMING = 0.002;

    private static final int SHARD_FRAMING_BYTES = 4096;

    private RemoteOpener() {}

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
        CacheShare share = new CacheShare(location.name(), cache, cacheBytes, access == Access.MAPPED);
        Fetcher fetcher = new Fetcher(location.name(), share, PendingRead::noteMiss);
        boolean interrupted = Thread.interrupted();
        try {
            RemoteFile counted = new CountedFile(location, fetcher);
            return manifest == null ? fileOrFolder(counted, fetcher) : folder(counted, manifest, fetcher);
        } catch (IOException | RuntimeException e) {
            fetcher.close();
            throw e;
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Fetches a file's footer, and returns the manifest of a folder that has this file alone. */
    public static Contents describe(RemoteFile file) throws IOException {
        try (MillSource source = MillSource.open(DataFile.of(new HeadAndTail(file), file.name()), file.name())) {
            return new Contents(source.schema(), source.allStatistics(), List.of(Contents.entry("shard.mill", source)));
        }
    }

    /** A store cannot be asked which of the two it has, so the name decides which is tried first. */
    private static Source fileOrFolder(RemoteFile location, Fetcher fetcher) throws IOException {
        Faults.Work<Source> file = () -> {
            MillSource source = MillSource.open(location, fetcher);
            fetcher.cache().expect(source.fileBytes(), 1);
            return new RemoteSource(source, fetcher, (double) source.fileBytes() / (double) Math.max(source.size(), 1));
        };
        Faults.Work<Source> folder = () -> folder(location, Contents.read(location), fetcher);
        boolean fileFirst = location.name().endsWith(".mill");
        try {
            return (fileFirst ? file : folder).run();
        } catch (FileSystemException first) {
            try {
                return (fileFirst ? folder : file).run();
            } catch (FileSystemException second) {
                throw first;
            }
        }
    }

    private static Source folder(RemoteFile location, Contents contents, Fetcher fetcher) {
        FolderSource source =
                FolderSource.of(location.name(), contents, shard -> MillSource.open(location.resolve(shard), fetcher));
        double bytes = storedBytes(contents);
        fetcher.cache().expect((long) bytes, contents.shards().size());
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
