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
        Schema schema = prepared(folder, given);
        Path shard = folder.resolve(Manifest.newShardName());
        DatasetWriter writer = DatasetWriter.create(shard, schema, options.withReplace(false));
        writer.afterCommit(() -> addShard(folder, shard, schema));
        return writer;
    }

    /** Adds a dataset's records as a shard. An import that {@linkplain ReadOptions#withOutput knew the folder} is not copied. */
    public static void append(Path folder, Dataset data, WriteOptions options) throws IOException {
        Optional<Path> staged = data.stagedShardOf(folder);
        if (staged.isPresent() && prepared(folder, data.schema()).equals(data.schema())) {
            data.writeTo(staged.get(), options.withReplace(false));
            addShard(folder, staged.get(), data.schema());
            return;
        }
        try (DatasetWriter writer = append(folder, data.schema(), options)) {
            writer.append(data);
            writer.commit();
        }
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

    /** Readies a folder for records of a schema, and returns the schema that they are stored in. */
    private static Schema prepared(Path folder, Schema given) throws IOException {
        Schema schema =
                FolderFiles.hasManifest(folder) ? storedLike(manifest(folder).schema(), given) : given;
        FolderFiles.prepare(folder, schema);
        return schema;
    }

    private static void addShard(Path folder, Path shard, Schema schema) throws IOException {
        FolderFiles.swap(
                folder,
                List.of(shard),
                old -> new Manifest(old.orElse(Contents.empty(schema)))
                        .with(List.of(Manifest.Shard.of(shard, String.valueOf(shard.getFileName()))))
                        .contents());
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
