package io.millrace.cli;

import io.millrace.Dataset;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "inspect",
        description = "Shows the schema, attributes, statistics and chunks.",
        footer = {"%nExamples:", "  millrace inspect train.mill", "  millrace inspect run.bp --json"})
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
final class InspectCommand implements Subcommand {
    @Parameters(paramLabel = "PATH", arity = "1..*", description = InputOptions.PATH)
    List<String> paths;

    @Option(names = "--json", description = "Prints one JSON object.")
    boolean json;

    @Option(names = "--chunks", description = "Lists each chunk, with the extremes that it stores.")
    boolean chunks;

    @Option(names = "--no-statistics", description = "Leaves statistics out; some formats need a pass for them.")
    boolean noStatistics;

    @Mixin
    InputOptions reading = new InputOptions();

    @Override
    public void run(Terminal terminal) throws IOException {
        try (Dataset data = reading.open(paths, terminal)) {
            Inspection found = Inspection.of(data, !noStatistics, terminal.progress());
            if (json) {
                try (JsonLines out = terminal.json()) {
                    out.line(new InspectionJson(found).describe(chunks));
                }
            } else {
                new InspectionText(found, terminal).print(chunks);
            }
        }
    }
}
