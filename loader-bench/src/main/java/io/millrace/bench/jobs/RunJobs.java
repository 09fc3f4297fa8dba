package io.millrace.bench.jobs;

import io.millrace.Batch;
import io.millrace.Checkpoint;
import io.millrace.Dataset;
import io.millrace.Field;
import io.millrace.Loader;
import io.millrace.LoaderBuilder;
import io.millrace.Mix;
import io.millrace.Overlong;
import io.millrace.bench.data.Samples;
import io.millrace.bench.data.Shape;
import java.io.IOException;

/** Runs that sample their records, or that change their options when they resume. */
final class RunJobs {
    private static final long ENDLESS = 1L << 40;

    private RunJobs() {}

    /** Takes {@code FEATURE/WORKLOAD} to time batches, and {@code start/FEATURE/WORKLOAD} the way to the first. */
    static Job named(String name) throws IOException {
        String[] parts = name.split("/", -1);
        if (parts[0].startsWith("labels")) {
            return labels(Integer.parseInt(parts[1]), parts[0].equals("labels-counted"));
        }
        LoaderBuilder builder = builder(parts[parts.length - 2], parts[parts.length - 1]);
        return parts.length == 2 ? new Epochs(builder) : () -> firstBatch(builder);
    }

    /** Times a filter's pass and its first batch, which is what sampling's pass is held against. */
    static Job filtering(String workload) throws IOException {
        Dataset data = Samples.open(workload);
        return () -> firstBatch(Epochs.workload(data.where("y<5"), Shape.parse(workload)));
    }

    /** Packs an epoch of chats as the first of some ranks, and perhaps asks each batch for the global count of labels. */
    private static Job labels(int ranks, boolean counted) throws IOException {
        LoaderBuilder builder =
                FieldJobs.of("packed-next-tokens").batchSize(8 * ranks).rank(0, ranks);
        return () -> {
            try (Loader loader = builder.build()) {
                long records = 0;
                for (Batch batch : loader.epoch(0)) {
                    records += counted && batch.globalTrained("y") == 0 ? 0 : batch.size();
                }
                return records;
            }
        };
    }

    private static LoaderBuilder builder(String feature, String workload) throws IOException {
        Dataset data = Samples.open(workload);
        Shape shape = Shape.parse(workload);
        return switch (feature) {
            case "plain" -> loader(Loader.builder(data), data, shape);
            case "sample-by" -> Epochs.workload(data, shape).sampleBy("y");
            case "balance" -> Epochs.workload(data, shape).balance("y");
            case "truncate-overlong" -> builder("plain", workload).overlong(Overlong.TRUNCATE);
            case "drop-overlong" -> builder("plain", workload).overlong(Overlong.DROP);
            case "mix" -> loader(Loader.builder(mix(data, 1)), data, shape);
            case "by-tokens" -> loader(Loader.builder(mix(data, 1).byTokens()), data, shape);
            case "resumed" -> builder("mix", workload).resume(saved(builder("mix", workload)));
            case "new-batch-size" ->
                builder("mix", workload).resume(saved(builder("mix", workload).batchSize(5)));
            case "new-weights" ->
                builder("mix", workload).resumeWithNewWeights(saved(loader(Loader.builder(mix(data, 3)), data, shape)));
            default -> throw new IllegalArgumentException("no feature " + feature);
        };
    }

    /** Sequences are packed into rows that about one in ten of them is too long for. */
    private static LoaderBuilder loader(LoaderBuilder builder, Dataset data, Shape shape) {
        return shape.sequences()
                ? builder.pack(2 * shape.width(), 0).batchSize(32).field("x", Field.int64("x"))
                : Epochs.workload(builder, data, shape);
    }

    private static Mix mix(Dataset data, double weight) {
        long third = data.size() / 3;
        return Mix.of(data.slice(0, third), weight)
                .and(data.slice(third, data.size()), 1)
                .until(ENDLESS);
    }

    private static Checkpoint saved(LoaderBuilder builder) throws IOException {
        try (Loader loader = builder.build()) {
            loader.epoch(0, 100).iterator().next();
            return loader.checkpoint();
        }
    }

    private static long firstBatch(LoaderBuilder builder) throws IOException {
        try (Loader loader = builder.build()) {
            return Integer.signum(loader.epoch(0).iterator().next().size());
        }
    }
}
