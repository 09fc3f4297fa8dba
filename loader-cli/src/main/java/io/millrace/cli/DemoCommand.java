package io.millrace.cli;

import static io.millrace.cli.TextTable.count;

import io.millrace.Dataset;
import io.millrace.ReadOptions;
import io.millrace.WriteOptions;
import io.millrace.cli.demo.Classifier;
import io.millrace.cli.demo.FashionMnist;
import io.millrace.cli.demo.FashionMnist.Split;
import io.millrace.cli.demo.Training;
import io.millrace.schema.Agreement;
import io.millrace.schema.DataException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "demo",
        description = "Trains a small classifier on Fashion-MNIST, from shuffled batches.",
        footer = {
            "%nExamples:",
            "  millrace demo --keep fashion",
            "  millrace demo --data /usr/share/datasets/fashion-mnist"
        })
final class DemoCommand implements Subcommand {
    @Option(
            names = "--data",
            paramLabel = "FOLDER",
            description = "Uses the four IDX files in FOLDER, plain or gzipped, and not the bundled sample.")
    @Nullable
    Path source;

    @Option(names = "--keep", paramLabel = "FOLDER", description = "Keeps train.mill and test.mill in FOLDER.")
    @Nullable
    Path keep;

    @Option(names = "--force", description = "Replaces those files if they exist.")
    boolean force;

    @Override
    public void run(Terminal terminal) throws IOException {
        VectorModule.load();
        FashionMnist images = source == null ? FashionMnist.sample() : FashionMnist.in(source);
        if (keep != null) {
            if (Files.isRegularFile(keep)) {
                throw new NotDirectoryException(keep.toString());
            }
            Files.createDirectories(keep);
            for (Split split : Split.values()) {
                OutputOptions.check(keep.resolve(split.fileName()), force);
            }
        }
        try (Dataset train = convert(images, Split.TRAIN, terminal);
                Dataset test = convert(images, Split.TEST, terminal)) {
            if (Agreement.difference(train.schema(), test.schema()).isPresent()) {
                throw new DataException(images + " has " + train.schema() + " to train on but " + test.schema()
                        + " to test on; take all four files from one dataset");
            }
            terminal.print("Converted " + count(train.size(), "training image") + " and "
                    + count(test.size(), "test image") + " from " + images);
            Training training = new Training(train, train.shuffle());
            long start = System.nanoTime();
            Classifier model = training.run(terminal.progress());
            terminal.print("Trained a linear classifier for " + count(training.epochs(), "epoch")
                    + String.format(Locale.ROOT, " of shuffled batches in %.1f s", (System.nanoTime() - start) / 1e9));
            terminal.print(
                    String.format(Locale.ROOT, "Held-out accuracy: %.1f%%", 100 * Training.accuracy(model, test)));
            terminal.print(String.format(
                    Locale.ROOT,
                    "Loading speed: %,.0f records/s, shuffled and scaled to float32 (best epoch, with no training)",
                    training.loadingSpeed()));
        }
        if (keep != null) {
            terminal.print(
                    "Kept " + keep.resolve(Split.TRAIN.fileName()) + " and " + keep.resolve(Split.TEST.fileName()));
        }
    }

    private Dataset convert(FashionMnist images, Split split, Terminal terminal) throws IOException {
        return terminal.interruption().guarded(() -> {
            if (keep == null) {
                return images.imported(split, ReadOptions.defaults().withProgress(terminal.progress()));
            }
            Path file = keep.resolve(split.fileName());
            ReadOptions reading =
                    ReadOptions.defaults().withTemporaryFolder(keep).withProgress(terminal.progress());
            try (Dataset data = images.imported(split, reading)) {
                data.writeTo(file, WriteOptions.defaults().withReplace(force).withProgress(terminal.progress()));
            }
            return Dataset.open(file);
        });
    }
}
