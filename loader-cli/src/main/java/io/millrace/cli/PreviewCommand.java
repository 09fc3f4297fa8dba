package io.millrace.cli;

import io.millrace.Dataset;
import io.millrace.Field;
import io.millrace.WriteOptions;
import io.millrace.formats.preview.Preview;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "preview",
        description = "Writes a self-contained HTML page that shows the data.",
        footer = {
            "%nExamples:",
            "  millrace preview train.mill -o train.html",
            "  millrace preview train.mill -o train.html --window 512MiB --force",
            "  millrace preview photos.mill -o crops.html --field 'x=flip(randomresizedcrop(image,224))'"
        })
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
final class PreviewCommand implements Subcommand {
    @Parameters(paramLabel = "PATH", arity = "1..*", description = InputOptions.PATH)
    List<String> paths;

    @Mixin
    OutputOptions writing = new OutputOptions();

    @Option(
            names = "--field",
            paramLabel = "NAME:TYPE=PART",
            description = "Shows what a field's steps make of some images.")
    List<String> fields = new ArrayList<>();

    @Mixin
    ShuffleOptions shuffling = new ShuffleOptions();

    @Mixin
    InputOptions reading = new InputOptions();

    @Override
    public void run(Terminal terminal) throws IOException {
        reading.checkApart(paths, writing.output, terminal);
        WriteOptions options = writing.checked(terminal);
        try (Dataset data = reading.open(paths, terminal)) {
            Preview page = page(data);
            terminal.interruption().guard(() -> page.writeTo(writing.output, options));
        }
        terminal.print("Wrote " + writing.output);
    }

    private Preview page(Dataset data) {
        Preview page = Preview.of(data.withShuffle(shuffling.of(data)));
        for (String text : fields) {
            Map.Entry<String, Field> field = FieldSyntax.parse(text, data.schema());
            page = page.withField(field.getKey(), field.getValue());
        }
        return page;
    }
}
