package io.millrace.cli;

import io.millrace.ReadOptions;
import io.millrace.Recovery;
import io.millrace.WriteOptions;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "recover",
        description = "Saves every intact record of a damaged or unfinished file.",
        footer = {
            "%nPATH is never changed.",
            "%nExamples:",
            "  millrace recover train.mill -o saved.mill",
            "  millrace recover crashed.bp -o saved.bp"
        })
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
final class RecoverCommand implements Subcommand {
    @Parameters(paramLabel = "PATH", description = "The damaged or unfinished file.")
    Path path;

    @Mixin
    OutputOptions writing = new OutputOptions();

    @Mixin
    InputOptions reading = new InputOptions();

    @Override
    public void run(Terminal terminal) throws IOException {
        if (Inputs.isUrl(path.toString().replaceFirst(":/", "://"))) {
            throw new IllegalArgumentException(
                    "recover reads local files only; download the damaged file or folder first");
        }
        if (!reading.types.isEmpty() || reading.like != null) {
            throw new IllegalArgumentException("recover keeps the stored types; convert its output to change them");
        }
        ReadOptions read = reading.options(terminal).withTemporaryFolder(OutputOptions.folderOf(writing.output));
        WriteOptions write = writing.checked(terminal);
        Recovery recovery = terminal.interruption().guarded(() -> Recovery.run(path, writing.output, read, write));
        terminal.print("Saved " + TextTable.count(recovery.records(), "record") + " to " + writing.output
                + (recovery.losses().isEmpty() ? "; nothing was lost" : ". Lost:"));
        for (String loss : recovery.losses()) {
            terminal.print("  " + loss);
        }
    }
}
