package io.millrace.spark;

import io.millrace.Manifest;
import io.millrace.source.ShardEntry;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import org.apache.hadoop.fs.FileUtil;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.write.DataWriter;
import org.apache.spark.sql.connector.write.DataWriterFactory;

/**
 * Where one job's shards go. A task builds its shard on local disk, and then moves or uploads it into the folder.
 *
 * @param job starts the name of each of these shards, and of no other
 */
record ShardOutput(Location folder, String job, WriteSchema schema, int chunkBytes) implements DataWriterFactory {
    private static final String EXTENSION = ".mill";

    static ShardOutput of(Location folder, WriteSchema schema, int chunkBytes) {
        return new ShardOutput(folder, Manifest.newShardName().replace(EXTENSION, "-"), schema, chunkBytes);
    }

    @Override
    public DataWriter<InternalRow> createWriter(int partition, long attempt) {
        return Unchecked.get(() -> new ShardWriter(this, partition));
    }

    void prepare() throws IOException {
        Manifests.prepare(folder);
        if (folder.isLocal()) {
            Files.createDirectory(workFolder());
        }
    }

    /** Returns a new folder to build a shard in: for a local dataset, on the same disk. */
    Path newScratch() throws IOException {
        if (folder.isLocal() && !Files.isDirectory(workFolder())) {
            throw new IOException(workFolder() + " is not there for this task: either the job has ended, or the driver"
                    + " and the executors do not share the folder; write to a shared mount or file system");
        }
        return Files.createTempDirectory(folder.isLocal() ? workFolder() : Location.scratch(), "millrace-");
    }

    /** Puts a finished file into the folder, under a name that no other attempt has. */
    Manifest.Shard publish(Path file, int partition) throws IOException {
        String attempt = UUID.randomUUID().toString().substring(24);
        String name = String.format(Locale.ROOT, "%s%06d-%s%s", job, partition, attempt, EXTENSION);
        Manifest.Shard shard = Manifest.Shard.of(file, name);
        Location target = folder.resolve(name);
        if (folder.isLocal()) {
            Files.move(file, target.toLocal(), StandardCopyOption.ATOMIC_MOVE);
        } else {
            try (OutputStream out = target.fileSystem().create(target.path(), false)) {
                Files.copy(file, out);
            }
        }
        return shard;
    }

    /**
     * Deletes this job's shards and the {@code replaced} ones, unless the manifest lists them. It is asked afresh,
     * since a commit can take effect and still report a failure.
     */
    void sweep(List<ShardEntry> replaced) throws IOException {
        if (folder.isLocal()) {
            FileUtil.fullyDelete(workFolder().toFile());
        }
        Set<String> unused = new HashSet<>();
        folder.list().stream().filter(name -> name.startsWith(job)).forEach(unused::add);
        replaced.forEach(shard -> unused.add(shard.name()));
        Manifests.read(folder).ifPresent(current -> current.shards().forEach(shard -> unused.remove(shard.name())));
        for (String name : unused) {
            folder.resolve(name).delete();
        }
    }

    private Path workFolder() {
        return folder.toLocal().resolve("." + job + "work");
    }
}
