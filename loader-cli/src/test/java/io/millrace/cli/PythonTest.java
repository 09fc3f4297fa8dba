package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.Batch;
import io.millrace.Dataset;
import io.millrace.Field;
import io.millrace.Loader;
import io.millrace.LoaderBuilder;
import io.millrace.Mix;
import io.millrace.Tensor;
import io.millrace.docs.Snippets;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Runs the manual's Python, and then {@code check_batches.py}, with the Python that {@code -Dmillrace.python} names. */
@EnabledIfSystemProperty(named = "millrace.python", matches = ".+", disabledReason = "it needs pyarrow and PyTorch")
@Timeout(300)
class PythonTest extends CommandTest {
    private static final Pattern BLOCK = Pattern.compile("^```python\n(.*?)^```", Pattern.DOTALL | Pattern.MULTILINE);

    @Test
    void pyTorchGetsTheOrderRanksAndCheckpointsOfTheJvm() throws Exception {
        Snippets.writeImages(folder);
        try (Dataset web = Dataset.open(numbered("web.mill", 3000));
                Dataset books = Dataset.open(numbered("books.mill", 5000))) {
            expect(
                    "plain",
                    Loader.builder(web)
                            .field("id", Field.stored("id"))
                            .field("x", Field.int64("tokens").pad(-1))
                            .batchSize(1499),
                    3);
            expect(
                    "packed",
                    Loader.builder(Mix.of(web, 1).and(books, 4))
                            .field("x", Field.int64("tokens"))
                            .pack(16, 0)
                            .batchSize(300),
                    2);
        }
        Path command = write(
                "millrace",
                "#!/bin/sh\nexec"
                        + ProcessTest.java().stream()
                                .map(word -> " '" + word + "'")
                                .collect(Collectors.joining()) + " \"$@\"\n");
        Files.setPosixFilePermissions(command, PosixFilePermissions.fromString("rwx------"));
        String manual = BLOCK.matcher(Files.readString(Path.of("../docs/recipes/pytorch.md"))
                        + Files.readString(Path.of("../docs/python.md")))
                .results()
                .map(block -> block.group(1))
                .collect(Collectors.joining());
        Path script = write(
                "script.py",
                manual
                        + Files.readString(Path.of(PythonTest.class
                                .getResource("/check_batches.py")
                                .toURI())));

        ProcessBuilder python = new ProcessBuilder(System.getProperty("millrace.python"), script.toString())
                .directory(folder.toFile())
                .redirectErrorStream(true);
        python.environment().merge("PATH", folder.toString(), (old, own) -> own + File.pathSeparator + old);
        Process process = python.start();
        try {
            assertThat(new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                    .endsWith("checked\n");
        } finally {
            process.destroy();
        }
    }

    /** Saves what the last rank of a world gets from the library in two epochs, as a JSON line for each batch. */
    private void expect(String name, LoaderBuilder builder, int world) throws IOException {
        try (Loader loader = builder.seed(7).rank(world - 1, world).build();
                OutputStream file = Files.newOutputStream(folder.resolve(name + ".jsonl"));
                JsonLines out = new JsonLines(file)) {
            for (int epoch = 0; epoch < 2; epoch++) {
                for (Batch batch : loader.epoch(epoch)) {
                    Tensor x = batch.tensor("x");
                    out.line(JsonLines.object(
                            "ids",
                            batch.ids(),
                            "shape",
                            x.shape(),
                            "x",
                            x,
                            "checkpoint",
                            loader.checkpoint().toString()));
                }
            }
        }
    }
}
