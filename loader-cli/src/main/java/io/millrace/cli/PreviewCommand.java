package io.millrace.cli;

import io.millrace.Dataset;
import io.millrace.WriteOptions;
import io.millrace.formats.preview.Preview;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "preview",
        description = "Writes a self-contained HTML page that shows the data.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footer = {
            "%nExamples:",
            "  millrace preview train.mill -o train.html",
            "  millrace preview train.mill -o train.html --window 512MiB --force"
        })
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
final class PreviewCommand implements Subcommand {
    @Parameters(paramLabel = "PATH", description = Reading.PATH)
    String path;

    @Mixin
    Writing writing = new Writing();

    @Mixin
    Shuffling shuffling = new Shuffling();

    @Mixin
    Reading reading = new Reading();

    @Override
    public void run(Terminal terminal) throws IOException {
        reading.checkApart(List.of(path), writing.output, terminal);
        WriteOptions options = writing.checked(terminal);
        try (Dataset data = reading.open(List.of(path), terminal)) {
            Preview page = Preview.of(data.withShuffle(shuffling.of(data)));
            terminal.interruption().guard(() -> page.writeTo(writing.output, options));
        }
        terminal.print("Wrote " + writing.output);
    }
}
