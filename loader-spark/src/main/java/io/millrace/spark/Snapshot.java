package io.millrace.spark;

import io.millrace.Dataset;
import io.millrace.Manifest;
import io.millrace.RemoteDatasets;
import io.millrace.schema.DataException;
import io.millrace.source.ShardEntry;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.NoSuchFileException;
import java.util.List;

/** A dataset as it was at one moment, so that all tasks see the same records. A file counts as a folder of one shard. */
final class Snapshot implements Serializable {
    private static final long serialVersionUID = 1;

    private final Location location;
    private final boolean isFile;
    private final byte[] manifest;

    private Snapshot(Location location, boolean isFile, Manifest manifest) {
        this.location = location;
        this.isFile = isFile;
        this.manifest = manifest.toBytes();
    }

    static Snapshot of(Location location) throws IOException {
        if (location.isFile()) {
            return new Snapshot(location, true, RemoteDatasets.describe(new HadoopFile(location)));
        }
        if (!location.exists()) {
            throw new NoSuchFileException(location.toString(), null, "there is no such file or folder");
        }
        Manifest manifest = Manifests.read(location)
                .orElseThrow(() -> new DataException(location + " has no " + Manifest.FILE_NAME
                        + "; name a dataset folder whose first write has finished, or a .mill file"));
        return new Snapshot(location, false, manifest);
    }

    Location location() {
        return location;
    }

    Manifest manifest() throws DataException {
        return Manifest.parse(manifest, location.toString());
    }

    ShardFile shard(ShardEntry entry) {
        return new ShardFile(isFile ? location : location.resolve(entry.name()), entry);
    }

    /** Opens all records. */
    Lease open() throws IOException {
        List<ShardEntry> shards = manifest().shards();
        if (isFile) {
            return shard(shards.get(0)).open();
        }
        if (!location.isLocal()) {
            return Lease.of(location.openCached(manifest()));
        }
        return OpenDatasets.lease(List.of(location.path(), shards, manifest().schema()), () -> openLocal(shards));
    }

    /** Leaves out the shards that have been appended since. */
    private Dataset openLocal(List<ShardEntry> shards) throws IOException {
        Dataset now = Dataset.open(location.toLocal());
        List<ShardEntry> current = of(location).manifest().shards();
        if (current.size() < shards.size() || !current.subList(0, shards.size()).equals(shards)) {
            now.close();
            throw new DataException(location + " was overwritten after it was opened; open it again");
        }
        return Dataset.of(now.source().asOf(shards::size)).owning(List.of(now));
    }
}
