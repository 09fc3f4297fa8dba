package io.millrace;

import io.millrace.internal.folder.Replacing;
import io.millrace.internal.mill.MillSource;
import io.millrace.internal.view.Rechunked;
import io.millrace.schema.DataException;
import io.millrace.schema.Schema;
import io.millrace.source.RangeIndex;
import io.millrace.source.TemporaryFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A file format that {@link Dataset#open} can read, found through {@link java.util.ServiceLoader}. One that can be read
 * in place implements a {@link io.millrace.source.Source}; any other is {@linkplain #imported imported}.
 */
public interface Format {
    /** How sure a format is that a path is its own. The surest one opens it. */
    enum Match {
        NO,
        /** It could be, as any text could be a table. */
        POSSIBLE,
        /** Its structure or its name says so. */
        LIKELY,
        /** It has the magic number. */
        CERTAIN
    }

    /** Writes the records of an import. */
    @FunctionalInterface
    interface Records {
        void writeTo(DatasetWriter writer) throws IOException;
    }

    /** A file that is read with others, and what its folders say of its records, as {@code label=0} does. */
    record Input(Path path, Format format, Map<String, String> partition) {}

    /** Returns a short name for messages, such as {@code CBF}. */
    String name();

    /** Returns the word by which {@link ReadOptions#withFormat} names it, such as {@code cbf}. */
    default String key() {
        return name().toLowerCase(Locale.ROOT).replace(".", "").replace(' ', '-');
    }

    /**
     * Tells, cheaply, whether a file or folder is in this format.
     *
     * @param head up to the first 4,096 bytes, little-endian; empty for a folder
     */
    Match match(Path path, ByteBuffer head) throws IOException;

    /** Tells whether a path that does not exist stands for files of this format, whose names start with it. */
    default boolean isPrefix(Path path) throws IOException {
        return false;
    }

    /** Tells whether it opens anything. One that only explains why a file cannot be read is left out of lists. */
    default boolean isReadable() {
        return true;
    }

    /** Opens a path. The options' types may guide an import; {@link Dataset#open} converts the columns left over. */
    Dataset open(Path path, ReadOptions options) throws IOException;

    /**
     * Opens files as one dataset, which messages call {@code name}. The first is in this format. Unless a format knows
     * better, each is opened by itself and they are concatenated.
     */
    default Dataset open(List<Input> inputs, String name, ReadOptions options) throws IOException {
        return inputs.size() == 1 ? open(inputs.get(0).path(), options) : InputFiles.concatenate(inputs, options);
    }

    /** Tells whether a folder of such files is one dataset. */
    default boolean comesInParts() {
        return false;
    }

    /** Returns the other files that the dataset at a path is made of, such as a folder's shards. */
    default List<Path> parts(Path path, ReadOptions options) throws IOException {
        return List.of();
    }

    /** Returns the names of the {@linkplain ReadOptions#withSetting settings} it takes. Others are refused. */
    default Set<String> settings() {
        return Set.of();
    }

    /** Returns the extension, such as {@code .cbf}, of the files that it can {@link #write}. */
    default Optional<String> writtenExtension() {
        return Optional.empty();
    }

    /** Writes a whole dataset atomically, or refuses if any value would be lost. */
    default void write(Dataset data, Path path, WriteOptions options) throws IOException {
        throw new UnsupportedOperationException(name() + " files cannot be written");
    }

    /** Saves what is intact of a damaged or unfinished file, which it does not touch. See {@link Recovery#run}. */
    default Recovery recover(Path damaged, Path output, ReadOptions reading, WriteOptions writing) throws IOException {
        throw new DataException(damaged + " is read as " + name() + ", which cannot be recovered");
    }

    /**
     * Like {@link Dataset#open}, but the options' types only guide formats that import or convert by themselves. {@link
     * ReadOptions#applyTo} does the rest.
     */
    static Dataset openAsStored(Path path, ReadOptions options) throws IOException {
        return Formats.openAsStored(List.of(path), options);
    }

    /** Refuses an output that is one of an input's {@link #parts}, since replacing it would break the input. */
    static void checkNotPartOf(Path input, ReadOptions options, Path output) throws IOException {
        if (Files.exists(output)) {
            List<Path> parts = new ArrayList<>();
            for (Input file : InputFiles.of(List.of(input), options)) {
                parts.addAll(file.format().parts(file.path(), options));
                if (!file.path().equals(input)) {
                    parts.add(file.path());
                }
            }
            Replacing.checkNotAmong(parts, output, input);
        }
    }

    /** Imports {@code input} into a temporary {@code .mill} file, which goes away when the dataset is closed. */
    static Dataset imported(Path input, Schema schema, ReadOptions options, Records records) throws IOException {
        StagedImport.Output output = options.output();
        if (output != null) {
            return StagedImport.run(input, schema, options, records, output);
        }
        try (TemporaryFile file = new TemporaryFile(options.temporaryFolder())) {
            WriteOptions replacing = WriteOptions.defaults().withReplace(true);
            try (DatasetWriter writer = DatasetWriter.create(file.path(), schema, replacing, false)) {
                records.writeTo(writer);
                writer.commit(false);
            }
            return Dataset.of(MillSource.open(file.open(options.access()), input.toString()));
        }
    }

    /** Gives an {@link #imported} dataset the chunks of its input. Closing the result closes it. */
    static Dataset inChunks(Dataset imported, RangeIndex chunks) {
        return Dataset.of(new Rechunked(imported.source(), chunks));
    }
}
