package io.millrace.spark;

import io.millrace.Dataset;
import io.millrace.schema.DataException;
import io.millrace.source.ShardEntry;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.NoSuchFileException;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;

/** A {@code .mill} file, and what the driver saw of it. */
record ShardFile(Location location, ShardEntry entry) implements Serializable {
    /** Opens the file, and refuses it if it has changed since. */
    Lease open() throws IOException {
        Lease lease;
        try {
            lease = location.isLocal() ? openLocal() : Lease.of(location.openCached(null));
        } catch (FileNotFoundException | NoSuchFileException e) {
            throw new DataException(
                    location + " is missing; if the dataset was overwritten during this query, read it again, or else"
                            + " restore the file from a copy",
                    e);
        }
        if (lease.dataset().source().fingerprint() != entry.fingerprint()) {
            lease.close();
            throw new DataException(location + " is not the file that this query was planned on; if it was replaced"
                    + " on purpose, read it again, or else restore it from a copy");
        }
        return lease;
    }

    private Lease openLocal() throws IOException {
        FileStatus status = location.fileSystem().getFileStatus(location.path());
        Object key = List.of(location.path(), status.getLen(), status.getModificationTime(), entry.fingerprint());
        return OpenDatasets.lease(key, () -> Dataset.open(location.toLocal()));
    }
}
