package io.millrace.cli;

import io.millrace.Batch;
import io.millrace.Condition;
import io.millrace.Dataset;
import io.millrace.Field;
import io.millrace.Loader;
import io.millrace.LoaderBuilder;
import io.millrace.Mix;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that describe a loader. */
final class LoaderOptions {
    static final String PATHS =
            "Files or folders in any readable format. Several are one dataset, unless --weights mixes them.";

    @Option(
            names = "--field",
            paramLabel = "NAME:TYPE=PART[,PART...]",
            description = "Adds a tensor made of the parts, side by side.")
    List<String> fields = new ArrayList<>();

    @Option(names = "--batch-size", paramLabel = "N", description = "Records in a step, over all ranks (default 256).")
    @Nullable
    Integer batchSize;

    @Mixin
    ShuffleOptions shuffling = new ShuffleOptions();

    @Option(names = "--epoch", paramLabel = "FIRST", description = "The first epoch (default 0).")
    long firstEpoch;

    @Option(names = "--epochs", paramLabel = "COUNT", description = "How many epochs (default 1).")
    long epochs = 1;

    @Option(names = "--drop-last", description = "Leaves out an epoch's last batch if it is short.")
    boolean dropLast;

    @Option(names = "--ids", paramLabel = "ID", split = ",", description = "Makes one batch of just these records.")
    List<Long> ids = new ArrayList<>();

    @Option(names = "--rank", paramLabel = "R", description = "Delivers this rank's part of each step (default 0).")
    int rank;

    @Option(names = "--world-size", paramLabel = "W", description = "How many ranks share each step (default 1).")
    int worldSize = 1;

    @Option(names = "--threads", paramLabel = "N", description = "Threads that make batches; 1 means no prefetching.")
    @Nullable
    Integer threads;

    @Option(
            names = "--max-samples",
            paramLabel = "N",
            description = "Makes bucketed batches whose records times longest length is at most N.")
    @Nullable
    Long maxSamples;

    @Option(
            names = "--pack",
            paramLabel = "LENGTH[,SEPARATOR]",
            split = ",",
            hideParamSyntax = true,
            description = "Packs sequences into rows of this length, with this token after each.")
    List<Integer> pack = new ArrayList<>();

    @Option(
            names = "--weights",
            paramLabel = "W",
            split = ",",
            description = "Mixes the paths, drawing these shares of the records from them.")
    List<Double> weights = new ArrayList<>();

    @Option(
            names = "--constant",
            paramLabel = "COLUMN=VALUE[,LENGTH_OF]",
            description = "Gives this value to the mixed paths that lack the column, as in mask=1,tokens.")
    List<String> constants = new ArrayList<>();

    @Mixin
    SamplingOptions sampling = new SamplingOptions();

    @Option(names = "--length-of", paramLabel = "COLUMN", description = "Takes a record's length from this column.")
    @Nullable
    String lengthOf;

    @Option(names = "--truncate", paramLabel = "N", description = "Keeps the first N samples of each sequence.")
    @Nullable
    Integer truncate;

    @Option(
            names = "--where",
            paramLabel = "CONDITION",
            description = "Keeps the records that pass, as in 'lang=en and (stars>3 or id in (4,7))'. May be repeated.")
    List<String> conditions = new ArrayList<>();

    /** Refuses what is impossible whatever the data. */
    void check() {
        if (firstEpoch < 0 || epochs < 1 || epochs > Long.MAX_VALUE - firstEpoch) {
            throw new IllegalArgumentException(
                    "--epoch must be 0 or more and --epochs 1 or more, not " + firstEpoch + " and " + epochs);
        }
        if (!ids.isEmpty() && (epochs > 1 || worldSize > 1 || !conditions.isEmpty() || !pack.isEmpty())) {
            throw new IllegalArgumentException(
                    "--ids makes one batch of just those records; leave out --epochs, --world-size, --where and --pack");
        }
        if (!constants.isEmpty() && weights.isEmpty()) {
            throw new IllegalArgumentException("--constant completes the paths of a mix; give --weights too");
        }
        sampling.check(!weights.isEmpty());
        if (pack.size() > 2) {
            throw new IllegalArgumentException(
                    "--pack takes a length and perhaps a separator, as in 2048,0, not " + pack);
        }
    }

    long endEpoch() {
        return firstEpoch + epochs;
    }

    Feed open(List<String> paths, InputOptions reading, Terminal terminal) throws IOException {
        if (!weights.isEmpty() && weights.size() != paths.size()) {
            throw new IllegalArgumentException("--weights needs a weight for each path, but there are "
                    + TextTable.count(paths.size(), "path") + " and " + TextTable.count(weights.size(), "weight"));
        }
        List<List<String>> groups = weights.isEmpty()
                ? List.of(paths)
                : paths.stream().map(List::of).toList();
        return Feed.open(
                groups,
                constants.stream().map(ConstantOption::parse).toList(),
                conditions.stream().map(Condition::parse).reduce(Condition::and),
                reading,
                terminal);
    }

    LoaderBuilder builder(Feed feed) {
        LoaderBuilder builder =
                weights.isEmpty() ? Loader.builder(feed.parts().get(0)) : Loader.builder(mix(feed.parts()));
        sampling.applyTo(shuffling.applyTo(builder)).dropLast(dropLast).rank(rank, worldSize);
        if (pack.size() == 1) {
            builder.pack(pack.get(0));
        } else if (pack.size() == 2) {
            builder.pack(pack.get(0), pack.get(1));
        }
        for (String text : fields) {
            Map.Entry<String, Field> field = FieldSyntax.parse(text, feed.schema());
            builder.field(field.getKey(), field.getValue());
        }
        Optional.ofNullable(batchSize).ifPresent(builder::batchSize);
        Optional.ofNullable(threads).ifPresent(builder::threads);
        Optional.ofNullable(maxSamples).ifPresent(builder::maxSamples);
        Optional.ofNullable(lengthOf).ifPresent(builder::lengthOf);
        Optional.ofNullable(truncate).ifPresent(builder::truncate);
        return builder;
    }

    /** Returns an epoch's batches, or the one batch of {@code --ids}. */
    Iterable<Batch> batches(Loader loader, long epoch) throws IOException {
        if (ids.isEmpty()) {
            return loader.epoch(epoch);
        }
        try {
            return List.of(loader.batch(ids.stream().mapToLong(Long::longValue).toArray()));
        } catch (IndexOutOfBoundsException e) {
            throw new IllegalArgumentException("--ids: there is " + e.getMessage() + "; ids count from 0", e);
        }
    }

    private Mix mix(List<Dataset> parts) {
        Mix mix = Mix.of(parts.get(0), weights.get(0));
        for (int part = 1; part < parts.size(); part++) {
            mix = mix.and(parts.get(part), weights.get(part));
        }
        return sampling.applyTo(mix);
    }
}
