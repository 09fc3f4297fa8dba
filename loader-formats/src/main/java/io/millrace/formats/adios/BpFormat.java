package io.millrace.formats.adios;

import io.millrace.Dataset;
import io.millrace.Format;
import io.millrace.ReadOptions;
import io.millrace.Recovery;
import io.millrace.WriteOptions;
import io.millrace.source.Access;
import io.millrace.source.DataFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** ADIOS BP, versions 1 to 3. A dataset has a record per step, or per row of the variables in {@value #ROWS}. */
public final class BpFormat implements Format {
    /** The setting that names, with commas between them, the variables whose rows are the records. */
    public static final String ROWS = "rows";

    /** The setting that names the layout of long doubles: {@code x86}, {@code binary128} or {@code double-double}. */
    public static final String LONG_DOUBLE = "longDouble";

    static final String EXTENSION = ".bp";

    /** For the service loader. */
    public BpFormat() {}

    @Override
    public String name() {
        return "ADIOS BP";
    }

    @Override
    public Match match(Path path, ByteBuffer head) throws IOException {
        if (LaterVersions.versionOf(path).isPresent()) {
            return Match.CERTAIN;
        }
        if (Files.isDirectory(path)) {
            return path.toString().endsWith(EXTENSION + Subfiles.FOLDER_SUFFIX) ? Match.LIKELY : Match.NO;
        }
        // There is no magic number, so it takes both the footer and the name to be sure.
        boolean named = hasExtension(path);
        try (DataFile file = DataFile.open(path, Access.POSITIONAL)) {
            if (BpFooter.find(file).isPresent()) {
                return named ? Match.CERTAIN : Match.LIKELY;
            }
            return named || ProcessGroup.encodingOf(file).isPresent() ? Match.LIKELY : Match.NO;
        }
    }

    @Override
    public Dataset open(Path path, ReadOptions options) throws IOException {
        BpFile file = BpFile.open(storage(path, options));
        try {
            Optional<List<String>> rows = rows(options);
            return rows.isPresent() ? file.byRows(rows.get()) : file.bySteps(file.allSteps());
        } catch (IOException | RuntimeException e) {
            file.close();
            throw e;
        }
    }

    @Override
    public List<Path> parts(Path path, ReadOptions options) throws IOException {
        try (Subfiles storage = storage(path, options)) {
            return storage.subfilePaths();
        }
    }

    @Override
    public Set<String> settings() {
        return Set.of(ROWS, LONG_DOUBLE);
    }

    @Override
    public Recovery recover(Path damaged, Path output, ReadOptions reading, WriteOptions writing) throws IOException {
        if (rows(reading).isPresent()) {
            throw new IllegalArgumentException("recovery does not take the setting " + ROWS
                    + "; recover to a file named *.bp, and read that by rows");
        }
        return BpRecovery.run(damaged, output, reading, writing);
    }

    static Subfiles storage(Path path, ReadOptions options) {
        return new Subfiles(
                path,
                options.access(),
                options.setting(LONG_DOUBLE).map(LongDouble::parse).orElse(null));
    }

    static boolean hasExtension(Path path) {
        return path.toString().toLowerCase(Locale.ROOT).endsWith(EXTENSION);
    }

    private static Optional<List<String>> rows(ReadOptions options) {
        return options.setting(ROWS)
                .map(names ->
                        Arrays.stream(names.split(",", -1)).map(String::strip).toList());
    }
}
