package io.millrace;

import io.millrace.internal.folder.FolderFiles;
import io.millrace.internal.folder.FolderSource;
import io.millrace.internal.folder.Replacing;
import io.millrace.internal.io.Faults;
import io.millrace.internal.io.Platform;
import io.millrace.internal.mill.DamagedFile;
import io.millrace.internal.mill.Losses;
import io.millrace.internal.mill.MillSource;
import io.millrace.internal.recovery.DamagedFolder;
import io.millrace.internal.recovery.RecoveredFile;
import io.millrace.schema.DataException;
import io.millrace.schema.Remedy;
import io.millrace.schema.Schema;
import io.millrace.source.DataFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/** Reads and writes a path in its format, which its content tells for reading and its extension for writing. */
final class Formats {
    private static final int HEAD_BYTES = 4096;
    private static final List<Format> BUILT_IN = List.of(new MillFormat(), new FolderFormat());

    /** Millrace's own format. */
    private static final class MillFormat implements Format {
        private static final String EXTENSION = ".mill";

        @Override
        public String name() {
            return EXTENSION;
        }

        @Override
        public Match match(Path path, ByteBuffer head) {
            if (MillSource.recognizes(head)) {
                return Match.CERTAIN;
            }
            return path.toString().endsWith(EXTENSION) && !Files.isDirectory(path) ? Match.LIKELY : Match.NO;
        }

        @Override
        public Dataset open(Path path, ReadOptions options) throws IOException {
            return Dataset.of(MillSource.open(DataFile.open(path, options.access()), path.toString()));
        }

        @Override
        public Optional<String> writtenExtension() {
            return Optional.of(EXTENSION);
        }

        @Override
        public void write(Dataset data, Path path, WriteOptions options) throws IOException {
            try (DatasetWriter writer = DatasetWriter.create(path, data.schema(), options)) {
                writer.append(data);
                writer.commit();
            }
        }

        @Override
        public Recovery recover(Path damaged, Path output, ReadOptions reading, WriteOptions writing)
                throws IOException {
            try (DamagedFile file = DamagedFile.open(damaged, reading.access())) {
                return recovered(
                        output,
                        file.schema(),
                        writing,
                        recovered -> recovered.save(damaged, file, DamagedFile.UNKNOWN));
            }
        }
    }

    /** A folder of {@code .mill} shards with a manifest. */
    private static final class FolderFormat implements Format {
        @Override
        public String name() {
            return "dataset folder";
        }

        @Override
        public Match match(Path path, ByteBuffer head) {
            boolean ours = Files.isDirectory(path) && (FolderFiles.hasManifest(path) || FolderFiles.hasTraces(path));
            return ours ? Match.CERTAIN : Match.NO;
        }

        @Override
        public Dataset open(Path path, ReadOptions options) throws IOException {
            return Dataset.of(FolderSource.open(path, options.access()));
        }

        @Override
        public List<Path> parts(Path folder, ReadOptions options) throws IOException {
            return FolderFiles.parts(folder);
        }

        @Override
        public Recovery recover(Path damaged, Path output, ReadOptions reading, WriteOptions writing)
                throws IOException {
            if (Files.exists(output) && Files.isSameFile(output.toAbsolutePath().resolveSibling("."), damaged)) {
                throw new IllegalArgumentException(
                        "recovery never changes its input; write to another file than " + output);
            }
            DamagedFolder folder = new DamagedFolder(damaged, reading.access());
            return recovered(output, folder.schema(), writing, folder::saveTo);
        }
    }

    private Formats() {}

    /** Opens paths, and converts the columns to which their format did not give the types asked for. */
    static Dataset open(List<Path> paths, ReadOptions options) throws IOException {
        return typed(openAsStored(paths, options), options);
    }

    /** Takes a dataset over, and gives it the types asked for. */
    static Dataset typed(Dataset stored, ReadOptions options) throws IOException {
        try {
            Schema own = stored.schema();
            if (options.schemaLike()
                    .filter(like -> like.columns().stream().noneMatch(column -> own.has(column.name())))
                    .isPresent()) {
                throw new DataException(stored.name()
                        + " has none of the columns of the dataset that it is to be like; its" + " columns are " + own);
            }
            Dataset typed = options.applyTo(stored);
            return typed.equals(stored) ? stored : typed.owning(List.of(stored));
        } catch (IOException | RuntimeException e) {
            CloseHelper.quietClose(stored);
            throw e;
        }
    }

    static Dataset openAsStored(List<Path> paths, ReadOptions options) throws IOException {
        // A pending interrupt would close the first channel that a format or a library of its own reads from.
        boolean interrupted = Thread.interrupted();
        try {
            List<Format.Input> inputs = InputFiles.of(paths, options);
            String name = InputFiles.name(paths);
            Format format = inputs.get(0).format();
            return Faults.guard(name, () -> ImageColumns.of(format.open(inputs, name, options), format, options));
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    static boolean isMill(Path output) {
        return output.toString().toLowerCase(Locale.ROOT).endsWith(MillFormat.EXTENSION);
    }

    static void write(Dataset data, Path path, WriteOptions options) throws IOException {
        Losses.checkLeftOut(data.source());
        Replacing.checkNotAShard(path, options.replace());
        Faults.guard(data.name(), format -> format.write(data, path, options), toWrite(path));
    }

    static Format toRead(Path path, ReadOptions options) throws IOException {
        Platform.check();
        for (Format format : Files.notExists(path) ? all().toList() : List.<Format>of()) {
            if (format.isPrefix(path)) {
                return checked(format, path, ByteBuffer.allocate(0), options);
            }
        }
        ByteBuffer head = head(path);
        Format found = options.format().isPresent() ? named(options.format().get()) : recognize(path, head);
        return checked(found == null && head.hasRemaining() ? takingSettings(options) : found, path, head, options);
    }

    /** Tells whether a folder is in a format of its own, rather than just holding files. */
    static boolean readsFolder(Path folder, ReadOptions options) throws IOException {
        Optional<Format> named = options.format().map(Formats::named);
        return named.isPresent() ? !named.get().comesInParts() : recognize(folder, head(folder)) != null;
    }

    /** Returns the format that the settings point to, if there is just one. */
    private static @Nullable Format takingSettings(ReadOptions options) {
        Set<String> given = options.settings().keySet();
        List<Format> taking =
                all().filter(format -> format.settings().containsAll(given)).toList();
        return taking.size() == 1 && !given.isEmpty() ? taking.get(0) : null;
    }

    private static @Nullable Format recognize(Path path, ByteBuffer head) throws IOException {
        Format best = null;
        Format.Match bestMatch = Format.Match.NO;
        for (Format format : (Iterable<Format>) all()::iterator) {
            Format.Match match = format.match(path, head.duplicate().order(ByteOrder.LITTLE_ENDIAN));
            if (match.compareTo(bestMatch) > 0) {
                best = format;
                bestMatch = match;
            }
            if (match == Format.Match.CERTAIN) {
                break;
            }
        }
        return best;
    }

    private static Recovery recovered(
            Path output, Schema schema, WriteOptions options, Faults.Task<RecoveredFile> saving) throws IOException {
        try (DatasetWriter writer = DatasetWriter.create(output, schema, options)) {
            RecoveredFile file = new RecoveredFile(writer::appendAsStored);
            saving.run(file);
            writer.commit();
            return new Recovery(writer.size(), file.losses());
        }
    }

    private static Format named(String key) {
        return all().filter(format -> format.key().equalsIgnoreCase(key))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("no format \"" + key + "\"; the formats are "
                        + all().filter(Format::isReadable).map(Format::key).collect(Collectors.joining(", "))));
    }

    private static Format toWrite(Path path) {
        String name = path.toString().toLowerCase(Locale.ROOT);
        return all().filter(format ->
                        format.writtenExtension().filter(name::endsWith).isPresent())
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("cannot tell which format to write " + path
                        + " in; end its name with one of "
                        + all().flatMap(format -> format.writtenExtension().stream())
                                .collect(Collectors.joining(", "))));
    }

    /** Loads formats one by one, so that opening a {@code .mill} file pays for no other. */
    private static Stream<Format> all() {
        return Stream.concat(
                BUILT_IN.stream(),
                ServiceLoader.load(Format.class, Format.class.getClassLoader()).stream()
                        .map(ServiceLoader.Provider::get));
    }

    private static Format checked(@Nullable Format format, Path path, ByteBuffer head, ReadOptions options)
            throws DataException {
        if (format == null) {
            if (!head.hasRemaining() && !Files.isDirectory(path)) {
                throw new DataException(path + " is empty, so it holds no dataset");
            }
            throw new DataException(path + " is in none of the formats that can be read here: "
                            + all().filter(Format::isReadable).map(Format::name).collect(Collectors.joining(", "))
                            + (all().count() == BUILT_IN.size()
                                    ? "; add loader-formats to the class path for more"
                                    : "; if it is plain text or a headerless array, give " + Remedy.GIVE_FORMAT
                                            + " text or raw"))
                    .proposing(Remedy.GIVE_FORMAT);
        }
        for (String setting : options.settings().keySet()) {
            if (format.isReadable()
                    && !format.settings().contains(setting)
                    && !ImageImporter.SETTINGS.contains(setting)) {
                throw new IllegalArgumentException(
                        path + " is read as " + format.name() + ", which has no setting \"" + setting + "\"; "
                                + (format.settings().isEmpty()
                                        ? "it takes none"
                                        : "its settings are " + new TreeSet<>(format.settings())));
            }
        }
        return format;
    }

    private static ByteBuffer head(Path path) throws IOException {
        if (!Files.exists(path)) {
            throw new NoSuchFileException(path.toString(), null, "there is no such file or folder");
        }
        if (Files.isDirectory(path)) {
            return ByteBuffer.allocate(0);
        }
        if (!Files.isRegularFile(path)) {
            throw new DataException(path + " is not a regular file; save its content to one first");
        }
        try (InputStream in = Files.newInputStream(path)) {
            return ByteBuffer.wrap(in.readNBytes(HEAD_BYTES)).asReadOnlyBuffer();
        }
    }
}
