package io.millrace.cli;

import io.millrace.Batch;
import io.millrace.Field;
import io.millrace.Loader;
import io.millrace.LoaderBuilder;
import io.millrace.Metrics;
import io.millrace.Progress;
import io.millrace.Tensor;
import io.millrace.schema.Column;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "scan",
        description = "Builds every tensor as a trainer would, and times it.",
        footer = {
            "%nWith no --field, each column is built as it is stored. The first epoch also pays for checksums",
            "and for compiling, so give --epochs to see the steady speed.",
            FieldSyntax.HELP,
            "%nExample:",
            "  millrace scan train.mill --epochs 5 --field 'x:float32=scale(image,0.003921569)'"
        })
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
final class ScanCommand implements Subcommand {
    private static final int PROGRESS_STEPS = 16;

    @Parameters(paramLabel = "PATH", arity = "1..*", description = LoaderOptions.PATHS)
    List<String> paths;

    @Option(names = "--json", description = "Prints a JSON line per epoch.")
    boolean json;

    @Mixin
    LoaderOptions loading = new LoaderOptions();

    @Mixin
    InputOptions reading = new InputOptions();

    @Override
    public void run(Terminal terminal) throws IOException {
        loading.check();
        VectorModule.load();
        try (Feed feed = loading.open(paths, reading, terminal);
                Loader loader = builder(feed).build()) {
            for (long epoch = loading.firstEpoch; epoch < loading.endEpoch(); epoch++) {
                EpochTiming timing = time(loader, epoch, feed.size(), terminal.progress());
                if (json) {
                    try (JsonLines out = terminal.json()) {
                        out.line(timing.asJson());
                    }
                } else {
                    terminal.print(timing.asText());
                }
            }
            loading.sampling.report(loader, terminal);
        }
    }

    private LoaderBuilder builder(Feed feed) {
        LoaderBuilder builder = loading.builder(feed);
        if (loading.fields.isEmpty()) {
            for (Column column : feed.schema().columns()) {
                builder.field(column.name(), Field.stored(column.name()).allowMissing());
            }
        }
        return builder;
    }

    private EpochTiming time(Loader loader, long epoch, long size, Progress progress) throws IOException {
        String task = "Epoch " + epoch;
        Metrics before = loader.metrics();
        long bytes = 0;
        long batches = 0;
        long records = 0;
        long globalRecords = 0;
        long start = System.nanoTime();
        for (Batch batch : loading.batches(loader, epoch)) {
            records += batch.size();
            globalRecords += batch.globalSize();
            for (Tensor tensor : batch.tensors()) {
                bytes += (long) tensor.count() * tensor.type().bytes();
            }
            if (++batches % PROGRESS_STEPS == 0) {
                progress.update(task, globalRecords, size);
            }
        }
        long nanos = Math.max(1, System.nanoTime() - start);
        // A batch by id is made on the spot, so all of its time is waiting.
        Metrics added = loader.metrics().since(before);
        long waitNanos = loading.ids.isEmpty() ? added.waited().toNanos() : nanos;
        Metrics.Remote remote = paths.stream().anyMatch(Inputs::isUrl) ? added.remote() : null;
        return new EpochTiming(epoch, batches, records, bytes, nanos / 1e9, waitNanos / 1e9, remote);
    }
}
