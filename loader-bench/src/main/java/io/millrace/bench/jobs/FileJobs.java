package io.millrace.bench.jobs;

import io.millrace.Batch;
import io.millrace.Checkpoint;
import io.millrace.Dataset;
import io.millrace.DatasetWriter;
import io.millrace.Loader;
import io.millrace.RecordBlock;
import io.millrace.bench.data.Blocks;
import io.millrace.bench.data.PageCache;
import io.millrace.bench.data.Processes;
import io.millrace.bench.data.Samples;
import io.millrace.bench.data.Shape;
import io.millrace.schema.Schema;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.zip.CRC32C;

/** Jobs on a whole file, and their plain counterparts. Those that read or write it all count its bytes. */
final class FileJobs {
    private static final int BUFFER_BYTES = 4 << 20;

    private FileJobs() {}

    /** Opens the file, which forgets what has been verified, and takes up to so many batches. */
    static Job freshEpoch(Shape shape, long batches) throws IOException {
        Path path = Samples.mill(shape);
        return () -> {
            try (Dataset data = Dataset.open(path);
                    Loader loader = Epochs.workload(data, shape).build()) {
                long records = loader.epoch(0).stream()
                        .limit(batches)
                        .mapToLong(Batch::size)
                        .sum();
                return records == data.size() ? Files.size(path) : 1;
            }
        };
    }

    static Job laterEpoch(Shape shape) throws IOException {
        Path path = Samples.mill(shape);
        Loader loader = Epochs.workload(Dataset.open(path), shape).build();
        return () -> Files.size(path)
                * loader.epoch(0).stream().mapToLong(Batch::size).sum()
                / shape.records();
    }

    /** Opens the file and makes a loader that is ready to go on from the middle of an epoch. */
    static Job resume(Shape shape) throws IOException {
        Path path = Samples.mill(shape);
        String saved;
        try (Dataset data = Dataset.open(path);
                Loader loader = Epochs.workload(data, shape).build()) {
            loader.epoch(0, loader.steps(0) / 2).iterator().next();
            saved = loader.checkpoint().toString();
        }
        return () -> {
            try (Dataset data = Dataset.open(path);
                    Loader loader = Epochs.workload(data, shape)
                            .resume(Checkpoint.parse(saved))
                            .build()) {
                return Long.signum(loader.checkpoint().step());
            }
        };
    }

    static Job verify(Path path) {
        return () -> {
            try (Dataset data = Dataset.open(path)) {
                List<String> damage = data.verify();
                if (!damage.isEmpty()) {
                    throw new IOException(damage.toString());
                }
                return Files.size(path);
            }
        };
    }

    static Job read(Path path, boolean checksum) {
        ByteBuffer buffer = ByteBuffer.allocateDirect(checksum ? BUFFER_BYTES / 16 : BUFFER_BYTES);
        CRC32C crc = new CRC32C();
        return () -> {
            try (FileChannel channel = FileChannel.open(path)) {
                while (channel.read(buffer.clear()) >= 0) {
                    if (checksum) {
                        crc.update(buffer.flip());
                    }
                }
                return channel.size();
            }
        };
    }

    static Job write(Shape shape) {
        return write(Samples.schema(shape), Blocks.of(shape));
    }

    /** Writes a dense workload with a scalar column for each of a record's elements. */
    static Job writeColumns(Shape shape) {
        return write(Blocks.scalarSchema(shape), Blocks.ofScalars(shape));
    }

    private static Job write(Schema schema, List<RecordBlock> blocks) {
        return writing(path -> {
            try (DatasetWriter writer = DatasetWriter.create(path, schema)) {
                for (RecordBlock block : blocks) {
                    writer.append(block);
                }
                writer.commit();
            }
        });
    }

    static Job convert(InPlace input) throws IOException {
        Dataset data = input.open();
        return writing(data::writeTo);
    }

    /** Writes as many bytes as a workload's file has, and syncs them. */
    static Job plainWrite(Shape shape) throws IOException {
        long size = Files.size(Samples.mill(shape));
        ByteBuffer buffer = ByteBuffer.allocateDirect(BUFFER_BYTES);
        try (FileChannel channel = FileChannel.open(Samples.mill(shape))) {
            channel.read(buffer);
        }
        return writing(path -> {
            try (FileChannel channel =
                    FileChannel.open(path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
                while (channel.position() < size) {
                    channel.write(buffer.clear());
                }
                channel.force(true);
            }
        });
    }

    /** Drops a file from the page cache before each step. */
    static Job cold(Path path, Job job) {
        return singleShot(job, () -> {
            // Pages that an unreachable mapping still holds cannot be dropped.
            System.gc();
            Processes.run(List.of("sleep", "0.5"));
            return PageCache.drop(path);
        });
    }

    static Job export(Shape shape) throws IOException {
        return writing("written.arrow", Dataset.open(Samples.mill(shape))::writeTo);
    }

    private static Job writing(Samples.Maker maker) {
        return writing("written.mill", maker);
    }

    private static Job writing(String name, Samples.Maker maker) {
        Path path = Samples.FOLDER.resolve(name);
        Job write = () -> {
            maker.make(path);
            return Files.size(path);
        };
        return singleShot(write, () -> Files.deleteIfExists(path) ? Processes.run(List.of("sync")) : 0);
    }

    private static Job singleShot(Job job, Job preparation) {
        return new Job() {
            @Override
            public long step() throws IOException {
                return job.step();
            }

            @Override
            public void prepare() throws IOException {
                preparation.step();
            }

            @Override
            public boolean isSingleShot() {
                return true;
            }
        };
    }
}
