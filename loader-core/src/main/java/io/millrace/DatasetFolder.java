package io.millrace;

import io.millrace.internal.folder.Contents;
import io.millrace.internal.folder.FolderFiles;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.Schema;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Grows a dataset that is a folder of {@code .mill} shards. {@link Dataset#open} reads one like any file, and keeps
 * showing the shards that it had then. Any number of threads and processes may append at once.
 *
 * <pre>{@code
 * try (DatasetWriter writer = DatasetFolder.append(folder, today.schema())) {
 *     writer.append(today);
 *     writer.commit();
 * }
 * }</pre>
 */
public final class DatasetFolder {
    /** Makes a folder's next manifest from its current one, which a new folder lacks. */
    public interface Change {
        Manifest apply(Optional<Manifest> current) throws IOException;
    }

    private DatasetFolder() {}

    public static DatasetWriter append(Path folder, Schema schema) throws IOException {
        return append(folder, schema, WriteOptions.defaults());
    }

    /**
     * Starts a shard, which the writer's commit adds to the end of the folder. The folder is created if need be, and
     * keeps the attributes of its first shard.
     *
     * @throws DataException if the folder's columns, classes, units or histogram breaks differ
     */
    public static DatasetWriter append(Path folder, Schema given, WriteOptions options) throws IOException {
        Schema schema =
                FolderFiles.hasManifest(folder) ? storedLike(manifest(folder).schema(), given) : given;
        FolderFiles.prepare(folder, schema);
        String name = Manifest.newShardName();
        Path shard = folder.resolve(name);
        DatasetWriter writer = DatasetWriter.create(shard, schema, options.withReplace(false));
        writer.afterCommit(() -> FolderFiles.swap(
                folder,
                List.of(shard),
                old -> new Manifest(old.orElse(Contents.empty(schema)))
                        .with(List.of(Manifest.Shard.of(shard, name)))
                        .contents()));
        return writer;
    }

    /**
     * For those who write shards themselves: creates a folder if need be, and refuses one that holds something other
     * than a dataset. Put the shards there next, and then {@link #update} the manifest.
     */
    public static void prepare(Path folder) throws IOException {
        FolderFiles.prepare(folder);
    }

    /** Swaps a {@linkplain #prepare prepared} folder's manifest atomically, under the lock that appends take. */
    public static void update(Path folder, Change change) throws IOException {
        FolderFiles.swap(
                folder, List.of(), old -> change.apply(old.map(Manifest::new)).contents());
    }

    /** Returns a folder's current manifest. */
    public static Manifest manifest(Path folder) throws IOException {
        return new Manifest(Contents.read(folder));
    }

    /** Images are stored as the folder stores them: encoded or as pixels. */
    private static Schema storedLike(Schema folder, Schema given) {
        return given.withColumns(given.columns().stream()
                .map(column -> {
                    Column theirs = folder.has(column.name()) ? folder.column(column.name()) : column;
                    return theirs.isEncoded() && theirs.signature().equals(column.signature())
                            ? column.encoded()
                            : column.decoded();
                })
                .toList());
    }
}
