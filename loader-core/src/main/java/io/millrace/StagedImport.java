package io.millrace;

import io.millrace.internal.mill.MillSource;
import io.millrace.schema.Schema;
import io.millrace.source.DataFile;
import io.millrace.source.Source;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.agrona.CloseHelper;

/**
 * An import that is written as an output's hidden file, and read from there. Writing it to that output only has to
 * put the file in place; closing it before that discards the file.
 */
final class StagedImport implements Closeable {
    private final Output output;
    private final DatasetWriter writer;
    private boolean published;

    /** Where an import will probably be written, and how. */
    record Output(Path path, WriteOptions options) {}

    private StagedImport(Output output, DatasetWriter writer) {
        this.output = output;
        this.writer = writer;
    }

    static Dataset run(Path input, Schema schema, ReadOptions options, Format.Records records, Output output)
            throws IOException {
        DatasetWriter writer =
                DatasetWriter.create(output.path(), schema, output.options().withProgress(Progress.NONE));
        try {
            records.writeTo(writer);
            Source file = MillSource.open(DataFile.open(writer.finishHidden(), options.access()), input.toString());
            return Dataset.staged(file, new StagedImport(output, writer));
        } catch (IOException | RuntimeException | Error e) {
            CloseHelper.quietClose(writer::abort);
            throw e;
        }
    }

    /** Returns the shard of a folder that this is, unless it is some other file or has been put in place. */
    synchronized Optional<Path> shardOf(Path folder) {
        return Optional.of(output.path())
                .filter(path -> !published && folder.equals(path.getParent()) && Files.notExists(path));
    }

    /** Puts the file in place, and tells whether it is the one that was asked for. */
    synchronized boolean publish(Path path, WriteOptions options) throws IOException {
        if (published
                || !path.equals(output.path())
                || options.replace() != output.options().replace()
                || options.chunkBytes() != output.options().chunkBytes()) {
            return false;
        }
        published = true;
        writer.publishHidden();
        return true;
    }

    @Override
    public void close() throws IOException {
        writer.abort();
    }
}
