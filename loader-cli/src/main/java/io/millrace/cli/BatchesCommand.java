package io.millrace.cli;

import static io.millrace.cli.JsonLines.object;

import io.millrace.Batch;
import io.millrace.Checkpoint;
import io.millrace.Loader;
import io.millrace.LoaderBuilder;
import io.millrace.Tensor;
import io.millrace.formats.arrow.ArrowBatches;
import io.millrace.schema.DataException;
import java.io.IOException;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "batches",
        description = "Prints a JSON line per batch as a trainer would get it, or streams them as Arrow.",
        footer = {
            FieldSyntax.HELP,
            "%nExamples:",
            "  millrace batches train.mill --batch-size 4 --limit 2 --field 'y:float32=onehot(label)'",
            "  millrace batches train.mill --limit 100 --save-state run.state",
            "  millrace batches train.mill --resume run.state --rank 1 --world-size 4",
            "  millrace batches web.mill books.mill --weights 1,4 --pack 2048,0 --field x=tokens --arrow"
        })
@SuppressWarnings("NullAway.Init") // picocli sets what is required.
final class BatchesCommand implements Subcommand {
    @Parameters(paramLabel = "PATH", arity = "1..*", description = LoaderOptions.PATHS)
    List<String> paths;

    @Option(names = "--arrow", description = "Writes an Arrow IPC stream, as for pyarrow, in place of JSON.")
    boolean arrow;

    @Mixin
    LoaderOptions loading = new LoaderOptions();

    @Option(names = "--limit", paramLabel = "STEPS", description = "Stops after this many batches.")
    long limit = Long.MAX_VALUE;

    @Option(names = "--save-state", paramLabel = "FILE", description = "Saves the state after the last batch printed.")
    @Nullable
    Path state;

    @Option(names = "--resume", paramLabel = "FILE", description = "Delivers what follows a saved state.")
    @Nullable
    Path resume;

    @Option(names = "--new-weights", description = "Lets --resume go on under other --weights than the state's.")
    boolean newWeights;

    @Option(names = "--force", description = "Lets --save-state replace a file that is no saved state.")
    boolean force;

    @Mixin
    InputOptions reading = new InputOptions();

    private interface Output {
        void write(long epoch, Batch batch) throws IOException;
    }

    @Override
    public void run(Terminal terminal) throws IOException {
        check(terminal);
        Checkpoint saved = resume == null ? null : Checkpoint.load(resume);
        long firstEpoch = Math.max(loading.firstEpoch, saved == null ? 0 : saved.epoch());
        if (arrow) {
            VectorModule.load();
        }
        try (Feed feed = loading.open(paths, reading, terminal);
                Loader loader = saved == null ? loading.builder(feed).build() : resumed(feed, saved)) {
            if (arrow) {
                ArrowBatches stream = ArrowBatches.start(loader, terminal.binary(), feed::wholeId);
                deliver(loader, firstEpoch, (epoch, batch) -> stream.write(batch));
                stream.finish();
            } else {
                try (JsonLines out = terminal.json()) {
                    deliver(loader, firstEpoch, (epoch, batch) -> out.line(describe(epoch, batch, loader, feed)));
                }
            }
            loading.sampling.report(loader, terminal);
            Path target = state;
            if (target != null) { // Only now that all of the output has been taken.
                terminal.interruption().guard(() -> loader.checkpoint().save(target));
            }
        }
    }

    private void check(Terminal terminal) throws IOException {
        loading.check();
        if (limit < 0) {
            throw new IllegalArgumentException("--limit must be 0 or more, not " + limit);
        }
        if (!loading.ids.isEmpty() && (state != null || resume != null)) {
            throw new IllegalArgumentException("a batch of --ids has no state; leave out --save-state and --resume");
        }
        if (newWeights && resume == null) {
            throw new IllegalArgumentException("--new-weights changes the weights of a saved state; give --resume too");
        }
        if (resume != null && Files.isDirectory(resume)) {
            throw new IOException(resume + " is a folder; give --resume the file that --save-state wrote");
        }
        if (state != null) {
            OutputOptions.check(state, force || isSavedState(state));
            reading.checkApart(paths, state, terminal);
        }
    }

    private Loader resumed(Feed feed, Checkpoint saved) throws IOException {
        try {
            LoaderBuilder builder = loading.builder(feed);
            return (newWeights ? builder.resumeWithNewWeights(saved) : builder.resume(saved)).build();
        } catch (IllegalArgumentException e) {
            loading.builder(feed).build().close(); // Throws again if the options are at fault, and not the state.
            throw new DataException("cannot resume from " + resume + ": " + e.getMessage(), e);
        }
    }

    private void deliver(Loader loader, long firstEpoch, Output out) throws IOException {
        long left = limit;
        for (long epoch = firstEpoch; epoch < loading.endEpoch() && left > 0; epoch++) {
            for (Batch batch : loading.batches(loader, epoch)) {
                out.write(epoch, batch);
                if (--left == 0) {
                    break;
                }
            }
        }
    }

    private static Object describe(long epoch, Batch batch, Loader loader, Feed feed) {
        Map<String, @Nullable Object> fields = object();
        batch.tensors().forEach(tensor -> fields.put(tensor.name(), describe(tensor, batch.size())));
        long[] ids = LongStream.of(batch.ids()).map(feed::wholeId).toArray();
        Map<String, @Nullable Object> line = object("epoch", epoch, "step", batch.step(), "ids", ids, "fields", fields);
        if (loader.isPacked()) {
            line.put(
                    "rows",
                    IntStream.range(0, batch.size()).mapToLong(batch::row).toArray());
        }
        return line;
    }

    private static Object describe(Tensor tensor, int records) {
        Map<String, @Nullable Object> field =
                object("type", tensor.type().toString(), "shape", tensor.shape(), "values", tensor);
        if (tensor.isVariable()) {
            field.put(
                    "counts",
                    IntStream.range(0, records).mapToLong(tensor::count).toArray());
        }
        if (tensor.isSparse()) {
            field.put("indices", longs(tensor.indices()));
            field.put("sampleOffsets", longs(tensor.sampleOffsets()));
        }
        return field;
    }

    private static long[] longs(IntBuffer ints) {
        return IntStream.range(0, ints.limit()).mapToLong(ints::get).toArray();
    }

    private static boolean isSavedState(Path file) throws IOException {
        if (!Files.isRegularFile(file)) {
            return false;
        }
        try {
            Checkpoint.load(file);
            return true;
        } catch (DataException e) {
            return false;
        }
    }
}
