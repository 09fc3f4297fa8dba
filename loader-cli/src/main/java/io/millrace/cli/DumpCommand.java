package io.millrace.cli;

import io.millrace.Cursor;
import io.millrace.Dataset;
import io.millrace.Value;
import io.millrace.formats.adios.Box;
import io.millrace.formats.adios.BpFile;
import io.millrace.formats.adios.BpVariable;
import io.millrace.schema.Column;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "dump",
        description = "Prints a JSON line per record, or per step of a BP variable.",
        footer = {
            "%nRanges count from 0 and exclude their end. Either bound may be left out.",
            "%nExamples:",
            "  millrace dump train.mill --records 0:10 --columns label",
            "  millrace dump run.bp --variable pressure --steps 3:4 --box 0:8,0:8"
        })
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
final class DumpCommand implements Subcommand {
    @Parameters(paramLabel = "PATH", arity = "1..*", description = InputOptions.PATH)
    List<String> paths;

    @Option(names = "--records", paramLabel = "A:B", description = "Prints only these records.")
    Range records = Range.ALL;

    @Option(names = "--columns", paramLabel = "NAME", split = ",", description = "Prints only these columns.")
    List<String> columns = new ArrayList<>();

    @Option(
            names = "--variable",
            paramLabel = "NAME",
            description = "BP: prints a variable, with a line per step, or per block of a local array.")
    @Nullable
    String variable;

    @Option(names = "--steps", paramLabel = "A:B", description = "Prints only these of the variable's own steps.")
    @Nullable
    Range steps;

    @Option(names = "--box", paramLabel = "A:B,...", description = "Prints only this range of each of its axes.")
    @Nullable
    Box box;

    @Mixin
    InputOptions reading = new InputOptions();

    @Override
    public void run(Terminal terminal) throws IOException {
        if (variable == null && (steps != null || box != null)) {
            throw new IllegalArgumentException("--steps and --box choose part of a BP variable; add --variable NAME");
        }
        if (variable != null && !(records.equals(Range.ALL) && columns.isEmpty() && reading.types.isEmpty())) {
            throw new IllegalArgumentException(
                    "--variable takes --steps and --box, and not --records, --columns or --type");
        }
        try (Dataset data = reading.open(paths, terminal, columns.toArray(String[]::new));
                JsonLines out = terminal.json()) {
            if (variable == null) {
                printRecords(data, out);
            } else {
                BpFile file = BpFile.behind(data)
                        .orElseThrow(() -> new IllegalArgumentException(
                                data.name() + " is no BP file, so it has no variables; choose columns with --columns"));
                printSteps(file.variable(variable), out);
            }
        }
    }

    private void printRecords(Dataset data, JsonLines out) throws IOException {
        Range range = records.within(data.size(), "records", data.name());
        List<Column> shown = data.schema().columns();
        Map<String, Value> record = new LinkedHashMap<>();
        Cursor cursor = data.cursor().seek(range.from());
        while (cursor.next() && cursor.id() < range.to()) {
            // Every value is found first, so that damage never leaves half a line.
            for (int column = 0; column < shown.size(); column++) {
                record.put(shown.get(column).name(), cursor.value(column));
            }
            out.line(record);
        }
    }

    private void printSteps(BpVariable chosen, JsonLines out) throws IOException {
        Range range = Objects.requireNonNullElse(steps, Range.ALL).within(chosen.stepCount(), "steps", chosen);
        Dataset values = chosen.read((int) range.from(), (int) range.to(), Objects.requireNonNullElse(box, Box.ALL));
        for (Cursor cursor = values.cursor(); cursor.next(); ) {
            out.line(cursor.value(0));
        }
    }
}
