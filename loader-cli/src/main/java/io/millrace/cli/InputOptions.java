package io.millrace.cli;

import io.millrace.Dataset;
import io.millrace.Format;
import io.millrace.Progress;
import io.millrace.ReadOptions;
import io.millrace.formats.adios.BpFormat;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import io.millrace.source.Access;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of every command that opens a path. */
final class InputOptions {
    static final String PATH =
            "A file in any readable format, a folder, a glob or a URL. Several are read as one dataset.";

    private static final int ORDER = 100;

    @Option(
            names = "--type",
            paramLabel = "COLUMN=TYPE",
            order = ORDER,
            description = "Fixes a column's type, such as uint8, float32, text or timestamp.")
    List<String> types = new ArrayList<>();

    @Option(
            names = "--format",
            paramLabel = "NAME",
            order = ORDER - 2,
            description = "Reads the input as this format. A wrong name lists them.")
    @Nullable
    String format;

    @Option(names = "--skip-bad", order = ORDER - 1, description = "Leaves out and names records that cannot be read.")
    boolean skipBad;

    @Option(
            names = "--like",
            paramLabel = "DATASET",
            order = ORDER + 1,
            description = "Takes types and class numbers from another dataset.")
    @Nullable
    String like;

    @Option(
            names = "--set",
            paramLabel = "NAME=VALUE",
            order = ORDER + 2,
            description = "Gives one of the format's settings. A wrong name lists them.")
    Map<String, String> settings = new LinkedHashMap<>();

    @Option(
            names = "--rows",
            paramLabel = "A,B",
            order = ORDER + 3,
            description = "BP: makes the rows of these variables the records.")
    @Nullable
    String rows;

    @Option(
            names = "--separator",
            paramLabel = "CHAR",
            order = ORDER + 4,
            description = "CSV: what stands between cells, or tab or space.")
    @Nullable
    String separator;

    @Mixin
    ImageOptions images = new ImageOptions();

    @Option(names = "--positional-reads", order = ORDER + 6, description = "Reads files instead of mapping them.")
    boolean positionalReads;

    @Option(names = "--keep-in-memory", order = ORDER + 7, description = "Copies the data into memory on opening.")
    boolean keepInMemory;

    @Mixin
    CacheOptions caching = new CacheOptions();

    private @Nullable Schema model;

    /** Opens inputs as one dataset. */
    Dataset open(List<String> inputs, Terminal terminal, String... onlyColumns) throws IOException {
        return terminal.interruption()
                .guarded(() -> Inputs.open(
                        inputs, typed(options(terminal), column -> true).withColumns(onlyColumns)));
    }

    /** Refuses an output that is one of the inputs, or a part of one. */
    void checkApart(List<String> inputs, Path output, Terminal terminal) throws IOException {
        for (Path input : Inputs.local(inputs)) {
            if (Files.exists(output) && Files.exists(input) && Files.isSameFile(input, output)) {
                throw new IllegalArgumentException(
                        "the output would replace the data; write to another file than " + input);
            }
            Format.checkNotPartOf(input, options(terminal), output);
        }
    }

    /** Tells whether the user has named the BP variables whose rows are the records. */
    boolean isByRows() {
        return rows != null || settings.containsKey(BpFormat.ROWS);
    }

    /** Returns the options without those that name columns. */
    ReadOptions options(Terminal terminal) {
        if (positionalReads && keepInMemory) {
            throw new IllegalArgumentException("choose between --positional-reads and --keep-in-memory");
        }
        ReadOptions options = caching.addTo(ReadOptions.defaults())
                .withProgress(terminal.progress())
                .withAccess(positionalReads ? Access.POSITIONAL : keepInMemory ? Access.IN_MEMORY : Access.MAPPED);
        options = format == null ? options : options.withFormat(format);
        options = skipBad ? options.withSkipBad(fault -> terminal.complain("skipped " + fault)) : options;
        for (Map.Entry<String, String> setting : settings.entrySet()) {
            options = options.withSetting(setting.getKey(), setting.getValue());
        }
        return images.addTo(with(with(options, BpFormat.ROWS, rows), "separator", separator));
    }

    /** Adds {@code --like}, and {@code --type} for the columns that are {@code wanted}. */
    ReadOptions typed(ReadOptions untyped, Predicate<String> wanted) throws IOException {
        ReadOptions options = untyped;
        for (String type : types) {
            int split = type.lastIndexOf('=');
            if (split < 0) {
                throw new IllegalArgumentException("--type takes COLUMN=TYPE, as in label=uint8, not " + type);
            }
            String column = type.substring(0, split);
            String name = type.substring(split + 1);
            if (wanted.test(column)) {
                options = name.equalsIgnoreCase("timestamp")
                        ? options.withTimestamp(column)
                        : options.withType(column, ElementType.parse(name));
            }
        }
        return model(options.progress()).map(options::withSchemaLike).orElse(options);
    }

    /** Returns the schema of {@code --like}, which is opened once. */
    Optional<Schema> model(Progress progress) throws IOException {
        if (like != null && model == null) {
            try (Dataset data = Inputs.open(
                    List.of(like), caching.addTo(ReadOptions.defaults()).withProgress(progress))) {
                model = data.schema();
            }
        }
        return Optional.ofNullable(model);
    }

    static ReadOptions with(ReadOptions options, String setting, @Nullable String value) {
        return value == null ? options : options.withSetting(setting, value);
    }
}
