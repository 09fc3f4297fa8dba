package io.millrace;

import io.millrace.internal.folder.Contents;
import io.millrace.internal.folder.FolderFiles;
import io.millrace.internal.folder.ManifestCodec;
import io.millrace.internal.mill.MillSource;
import io.millrace.schema.Agreement;
import io.millrace.schema.DataException;
import io.millrace.schema.Schema;
import io.millrace.schema.Statistics;
import io.millrace.source.Access;
import io.millrace.source.DataFile;
import io.millrace.source.ShardEntry;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The list of a {@linkplain DatasetFolder dataset folder}'s shards, for those who keep folders on a file system of
 * their own. Immutable.
 *
 * <pre>{@code
 * Manifest.Shard shard = Manifest.Shard.of(localFile, Manifest.newShardName()); // then upload it under that name
 * byte[] updated = Manifest.parse(bytes, "the manifest").with(List.of(shard)).toBytes();
 * }</pre>
 */
public final class Manifest {
    /** The manifest's name within its folder. */
    public static final String FILE_NAME = Contents.FILE_NAME;

    private final Contents contents;

    /** All that a manifest needs to know of a written shard. It can be sent to the machine that adds it. */
    public static final class Shard implements Serializable {
        private static final long serialVersionUID = 1;

        private final String name;
        // The manifest of a folder with this shard alone.
        private final byte[] manifest;

        private Shard(String name, byte[] manifest) {
            this.name = name;
            this.manifest = manifest;
        }

        /**
         * Describes a {@code .mill} file.
         *
         * @param name what it will be called in the folder: letters, digits and {@code _-.}, ending in {@code .mill}
         */
        public static Shard of(Path file, String name) throws IOException {
            try (MillSource source = MillSource.open(DataFile.open(file, Access.POSITIONAL), file.toString())) {
                List<ShardEntry> alone = List.of(Contents.entry(name, source));
                return new Shard(
                        name, ManifestCodec.encode(new Contents(source.schema(), source.allStatistics(), alone)));
            }
        }

        public String name() {
            return name;
        }
    }

    Manifest(Contents contents) {
        this.contents = contents;
    }

    /** Returns a manifest with no shards. */
    public static Manifest of(Schema schema) {
        return new Manifest(Contents.empty(schema));
    }

    /** Reads a manifest's bytes. Messages call it {@code name}. */
    public static Manifest parse(byte[] bytes, String name) throws DataException {
        return new Manifest(ManifestCodec.decode(bytes, name));
    }

    /** Returns a shard name that no other writer picks. */
    public static String newShardName() {
        return FolderFiles.newShardName();
    }

    public Schema schema() {
        return contents.schema();
    }

    /** Returns the shards, in the order of their records. */
    public List<ShardEntry> shards() {
        return List.copyOf(contents.shards());
    }

    /** Returns a numeric column's statistics over all shards. */
    public Statistics statistics(String column) {
        return contents.statistics().get(schema().indexOf(column, "the manifest"));
    }

    /** Refuses a schema whose records cannot be added, naming the difference. */
    public void checkAccepts(Schema schema) throws DataException {
        contents.checkAccepts(schema, "the new records");
    }

    /** Returns a manifest with more shards at its end. One whose schema differs is refused. */
    public Manifest with(List<Shard> added) throws DataException {
        List<ShardEntry> shards = new ArrayList<>(contents.shards());
        List<Statistics> statistics = contents.statistics();
        for (Shard shard : added) {
            Contents own = ManifestCodec.decode(shard.manifest, shard.name);
            contents.checkAccepts(own.schema(), shard.name);
            shards.addAll(own.shards());
            statistics = Contents.merge(statistics, own.statistics());
            checkMissingIsUnambiguous(statistics, shard.name);
        }
        return new Manifest(new Contents(schema(), statistics, shards));
    }

    public byte[] toBytes() {
        return ManifestCodec.encode(contents);
    }

    Contents contents() {
        return contents;
    }

    private void checkMissingIsUnambiguous(List<Statistics> merged, String shard) throws DataException {
        for (int column = 0; column < merged.size(); column++) {
            Optional<Agreement.Difference> refusal =
                    Agreement.refusalOfMissing(schema().column(column), merged.get(column));
            if (merged.get(column).missing() > 0 && refusal.isPresent()) {
                throw refusal.get().error(shard + " cannot be added to the folder");
            }
        }
    }
}
