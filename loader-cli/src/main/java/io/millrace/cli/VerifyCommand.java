package io.millrace.cli;

import static io.millrace.cli.TextTable.count;

import io.millrace.Dataset;
import io.millrace.schema.DataException;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "verify",
        description = "Checks every byte and names each damaged chunk.",
        footer = {"%nExample:", "  millrace verify train.mill || millrace recover train.mill -o saved.mill"})
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
final class VerifyCommand implements Subcommand {
    @Parameters(paramLabel = "PATH", arity = "1..*", description = InputOptions.PATH)
    List<String> paths;

    @Mixin
    InputOptions reading = new InputOptions();

    @Override
    public void run(Terminal terminal) throws IOException {
        try (Dataset data = reading.open(paths, terminal)) {
            String path = data.name();
            List<String> damage = data.verify();
            if (damage.isEmpty()) {
                terminal.print(path + ": no damage found in " + count(data.size(), "record") + " and "
                        + count(data.chunks().size(), "chunk"));
                return;
            }
            DataException verdict = new DataException(path + " is damaged in " + count(damage.size(), "place")
                    + "; copy it again, or if it is .mill, libcw or BP, save what is intact with `millrace recover "
                    + path + " -o NEW`");
            try {
                for (String place : damage) {
                    terminal.print(place);
                }
            } catch (StandardOutput.ClosedException e) {
                verdict.addSuppressed(e); // A closed pipe must not make damaged data pass.
            }
            throw verdict;
        }
    }
}
