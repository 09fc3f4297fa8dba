package io.millrace.remote;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.Batch;
import io.millrace.Dataset;
import io.millrace.DatasetFolder;
import io.millrace.DatasetWriter;
import io.millrace.Extent;
import io.millrace.Field;
import io.millrace.Loader;
import io.millrace.LoaderBuilder;
import io.millrace.WriteOptions;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import io.millrace.source.Fingerprint;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** Datasets of about a kilobyte a record, and what their batches come to. */
final class Data {
    static final int MIB = 1 << 20;

    private static final Schema SCHEMA = Schema.of(
            Column.of("label", ElementType.INT32),
            Column.of("image", ElementType.UINT8, 400),
            Column.of("tokens", ElementType.INT32, Column.VARIABLE),
            Column.of("note", ElementType.BYTES));

    private Data() {}

    static Path file(Path path, int records, long seed) throws IOException {
        write(DatasetWriter.create(path, SCHEMA, options()), records, seed);
        return path;
    }

    static Path folder(Path path, int shards, int recordsEach) throws IOException {
        for (int shard = 0; shard < shards; shard++) {
            write(DatasetFolder.append(path, SCHEMA, options()), recordsEach, shard);
        }
        return path;
    }

    /** Returns a loader of all columns, with a window of about 1 MiB. */
    static LoaderBuilder loader(Dataset data) {
        return Loader.builder(data)
                .batchSize(96)
                .seed(5)
                .window(Extent.records(1024))
                .block(Extent.records(128))
                .field("label", Field.int32("label"))
                .field("image", Field.stored("image"))
                .field("tokens", Field.int32("tokens"))
                .field("note", Field.stored("note"));
    }

    /** Returns a hash of each batch of an epoch. */
    static List<Long> epoch(LoaderBuilder builder, long epoch) throws IOException {
        try (Loader loader = builder.build()) {
            return epoch(loader, epoch);
        }
    }

    static List<Long> epoch(Loader loader, long epoch) {
        List<Long> hashes = new ArrayList<>();
        loader.epoch(epoch).forEach(batch -> hashes.add(hash(batch)));
        assertThat(hashes).isNotEmpty();
        return hashes;
    }

    static long hash(Batch batch) {
        Fingerprint hash = new Fingerprint().add(Arrays.toString(batch.ids()));
        batch.tensors().forEach(tensor -> hash.add(tensor.bytes()));
        return hash.value();
    }

    /** Returns the files within a folder, at any depth. */
    static List<Path> files(Path folder) throws IOException {
        List<Path> found = new ArrayList<>();
        for (File file : folder.toFile().listFiles()) {
            found.addAll(file.isDirectory() ? files(file.toPath()) : List.of(file.toPath()));
        }
        return found;
    }

    static long bytes(Path folder) throws IOException {
        return files(folder).stream().mapToLong(file -> file.toFile().length()).sum();
    }

    static void flipBit(Path path, long position) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            file.seek(position);
            int value = file.read();
            file.seek(position);
            file.write(value ^ 1);
        }
    }

    private static WriteOptions options() {
        return WriteOptions.defaults().withChunkBytes(MIB / 2).withReplace(true);
    }

    /** The seed decides the values, and not their lengths. */
    private static void write(DatasetWriter writer, int records, long seed) throws IOException {
        SplittableRandom random = new SplittableRandom(seed);
        byte[] image = new byte[400];
        try (writer) {
            for (int id = 0; id < records; id++) {
                random.nextBytes(image);
                writer.column("label").put(id % 10);
                writer.column("image").put(image);
                writer.column("tokens").put(random.ints(id * 37 % 251).toArray());
                writer.column("note").put(Arrays.copyOf(image, id % 200));
                writer.endRecord();
            }
            writer.commit();
        }
    }
}
