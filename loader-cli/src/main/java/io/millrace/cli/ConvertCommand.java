package io.millrace.cli;

import static io.millrace.cli.TextTable.count;

import io.millrace.Dataset;
import io.millrace.DatasetFolder;
import io.millrace.Manifest;
import io.millrace.Progress;
import io.millrace.ReadOptions;
import io.millrace.WriteOptions;
import io.millrace.schema.Agreement;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "convert",
        description = "Writes .mill, .arrow, .cbf or .cwds from any readable format.",
        footer = {
            "%nExamples:",
            "  millrace convert -o table.mill january.csv february.csv --type age=uint8",
            "  millrace convert -o train.mill image=images.npy label=labels.npy",
            "  millrace convert -o test.mill photos/test --like train.mill",
            "  millrace convert -o corpus --append today.jsonl"
        })
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
final class ConvertCommand implements Subcommand {
    private static final int LISTED_COLUMNS = 12;

    @Parameters(
            paramLabel = "INPUT",
            arity = "1..*",
            description = "Files, folders or globs, which are read as one, or NAME=FILE arrays, which become columns.")
    List<String> arguments;

    @Mixin
    OutputOptions writing = new OutputOptions();

    @Option(names = "--append", description = "Adds a shard to the dataset folder OUT, creating it if need be.")
    boolean append;

    @Option(names = "--columns", paramLabel = "NAME", split = ",", description = "Writes only these columns.")
    List<String> chosen = new ArrayList<>();

    @Option(names = "--fill", paramLabel = "COLUMN=VALUE", description = "Writes a number for missing values.")
    Map<String, Double> fills = new LinkedHashMap<>();

    @Option(
            names = "--allow-missing",
            paramLabel = "NAME",
            split = ",",
            description = "Writes these columns' missing values as plain NaN.")
    List<String> allowed = new ArrayList<>();

    @Mixin
    InputOptions reading = new InputOptions();

    @Override
    public void run(Terminal terminal) throws IOException {
        Path output = writing.output;
        String name = output.toString().toLowerCase(Locale.ROOT);
        if (append && Files.isRegularFile(output)) {
            throw new IllegalArgumentException(
                    output + " is a file, which never changes; --append adds to a dataset folder");
        }
        if (!append && Stream.of(".arrow", ".mill", ".cbf", ".cwds").noneMatch(name::endsWith)) {
            throw new IllegalArgumentException("cannot tell which format to write " + output
                    + " in; end its name with .arrow, .mill, .cbf or .cwds, or add --append for a dataset folder");
        }
        WriteOptions options = append ? writing.options(terminal) : writing.checked(terminal);
        for (String line : terminal.interruption().guarded(() -> convert(output, options, terminal))) {
            terminal.print(line);
        }
    }

    /** Returns the lines to print. */
    private List<String> convert(Path output, WriteOptions options, Terminal terminal) throws IOException {
        boolean creates = append && Files.notExists(output);
        if (creates) {
            Files.createDirectories(output);
        }
        try (ConvertInputs inputs = new ConvertInputs(arguments, output)) {
            Optional<Schema> like = reading.model(terminal.progress());
            Optional<Schema> ofFolder = append && Files.exists(output.resolve(Manifest.FILE_NAME))
                    ? Optional.of(DatasetFolder.manifest(output).schema())
                    : Optional.empty();
            // An import is made beside the output, where there must be room. One for a folder takes its types.
            ReadOptions importing = reading.options(terminal)
                    .withTemporaryFolder(append ? output : OutputOptions.folderOf(output))
                    .withOutput(output, options);
            Dataset read =
                    inputs.combine(ofFolder.map(importing::withSchemaLike).orElse(importing), reading, chosen);
            Dataset data = filled(read, ofFolder.or(() -> like).orElse(Schema.of()));
            like.flatMap(model -> Agreement.difference(data.schema(), model))
                    .ifPresent(difference -> terminal.complain(
                            "warning: " + output + " and " + reading.like + " are not alike: " + difference));
            if (append) {
                Progress progress =
                        (task, done, total) -> options.progress().update("Appending to " + output, done, total);
                DatasetFolder.append(output, data, options.withProgress(progress));
                return summary(data.size(), data.schema(), output);
            }
            data.writeTo(output, options);
        } finally {
            if (creates) {
                output.toFile().delete(); // It goes only if it has stayed empty.
            }
        }
        // CBF and libcw have few types, so only the file can say what it holds.
        try (Dataset written = Dataset.open(output)) {
            return summary(written.size(), written.schema(), output);
        }
    }

    /**
     * Applies {@code --fill} and {@code --allow-missing}. Bools with missing values are read as floats, so once they are
     * filled, they become bools again if the model's are.
     */
    private Dataset filled(Dataset data, Schema model) throws DataException {
        Dataset filled = data;
        for (Map.Entry<String, Double> fill : fills.entrySet()) {
            filled = filled.fillMissing(fill.getKey(), fill.getValue());
        }
        for (String column : allowed) {
            filled = filled.allowMissing(column);
        }
        for (Column column : model.columns()) {
            String name = column.name();
            if (column.type() != ElementType.BOOL
                    || !data.schema().has(name)
                    || !data.source().marksMissing(data.schema().indexOf(name))) {
                continue;
            }
            if (fills.containsKey(name)) {
                filled = filled.withType(name, ElementType.BOOL);
            } else if (append) {
                throw new DataException(
                        data.name() + ": column \"" + name + "\" has missing values, which the bools of "
                                + writing.output + " cannot hold; replace them with --fill " + name + "=0 or 1");
            }
        }
        return filled;
    }

    private List<String> summary(long records, Schema schema, Path output) {
        List<Column> columns = schema.columns();
        List<String> lines = new ArrayList<>();
        lines.add((append ? "Appended " : "Wrote ") + count(records, "record") + " to " + output);
        columns.stream().limit(LISTED_COLUMNS).forEach(column -> lines.add("  " + column));
        if (columns.size() > LISTED_COLUMNS) {
            lines.add("  and " + count(columns.size() - LISTED_COLUMNS, "more column"));
        }
        return lines;
    }
}
