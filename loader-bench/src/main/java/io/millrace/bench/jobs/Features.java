package io.millrace.bench.jobs;

import static io.millrace.schema.ElementType.FLOAT32;
import static io.millrace.schema.ElementType.FLOAT64;
import static io.millrace.schema.ElementType.INT32;

import io.millrace.Categories;
import io.millrace.Dataset;
import io.millrace.Extent;
import io.millrace.Field;
import io.millrace.Loader;
import io.millrace.LoaderBuilder;
import io.millrace.Mix;
import io.millrace.ReadOptions;
import io.millrace.Standardizer;
import io.millrace.Windows;
import io.millrace.bench.data.FeatureSamples;
import io.millrace.bench.data.Samples;
import io.millrace.bench.data.Shape;
import io.millrace.source.Access;
import java.io.IOException;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;

/** A loader for each feature. Those that change only the order or the source run a reference workload. */
final class Features {
    private Features() {}

    static LoaderBuilder of(String feature) throws IOException {
        return switch (feature) {
            case "scalars" -> scalars(FeatureSamples.scalars(FLOAT32));
            case "mixed-scalars" -> scalars(FeatureSamples.scalars(FLOAT32, INT32, FLOAT64));
            case "channels-first" ->
                labelled(
                        FeatureSamples.colourImages(),
                        256,
                        Field.float32("x").scale(1f / 255).channelsFirst());
            case "standardize" -> {
                Dataset data = Samples.open("tabular");
                yield labelled(
                        data, 1024, Field.float32("x").standardize(Standardizer.perFeature(data.slice(0, 1000), "x")));
            }
            case "fill" ->
                labelled(Samples.open("tabular"), 1024, Field.float32("x").fill(0));
            case "categories" -> {
                Dataset data = FeatureSamples.texts();
                yield Loader.builder(data).batchSize(1024).field("x", Field.category("x", Categories.fit(data, "x")));
            }
            case "csr" -> Loader.builder(FeatureSamples.sparse()).field("x", Field.float32("x"));
            case "dense" ->
                Loader.builder(FeatureSamples.sparse())
                        .field("x", Field.float32("x").dense());
            case "ragged" -> tokens().batchSize(64).field("x", Field.int64("x"));
            case "bucketed" ->
                tokens().maxSamples(16_384).field("x", Field.int64("x").pad());
            case "masked" -> workload("tokens").field("mask", Field.mask("x")).field("lengths", Field.lengths("x"));
            case "packed" ->
                tokens().pack(2048, 0)
                        .batchSize(8)
                        .field("x", Field.int64("x"))
                        .field("segments", Field.segmentIds("x"))
                        .field("positions", Field.positions("x"));
            case "token-windows" ->
                Loader.builder(Samples.open("tokens")
                                .windows(Windows.of("x", 1024).withStride(512)))
                        .batchSize(32)
                        .field("x", Field.int64("x"));
            case "record-windows" ->
                Loader.builder(Samples.open("tokens")
                                .windows(Windows.of("x", 64).withinRecords()))
                        .batchSize(512)
                        .field("x", Field.int64("x"));
            case "transform" ->
                workload("images")
                        .transform((batch, record, random) ->
                                batch.tensor("x").floats().put(batch.tensor("x").offset(record), random.nextFloat()));
            default ->
                onWorkload(feature.substring(0, feature.indexOf('/')), feature.substring(feature.indexOf('/') + 1));
        };
    }

    static LoaderBuilder workload(String name) throws IOException {
        return Epochs.workload(Samples.open(name), Shape.parse(name));
    }

    /** Takes {@code THREADS/WORKLOAD}. The transform sleeps for a millisecond a record, as if it had a core of its own. */
    static Job sleeping(String threadsAndWorkload) throws IOException {
        String[] parts = threadsAndWorkload.split("/", 2);
        int threads = Integer.parseInt(parts[0]);
        LoaderBuilder builder = workload(parts[1])
                .threads(threads)
                .transform((batch, record, random) -> LockSupport.parkNanos(1_000_000));
        // A loader that lived on between steps would work ahead while it is not timed.
        return () -> {
            try (Epochs epochs = new Epochs(builder)) {
                long records = 0;
                while (records < threads * 1024L) {
                    records += epochs.step();
                }
                return records;
            }
        };
    }

    private static LoaderBuilder onWorkload(String feature, String name) throws IOException {
        if (feature.equals("field")) {
            return FieldJobs.of(name);
        }
        Shape shape = Shape.parse(name);
        Dataset data = Samples.open(name);
        long third = data.size() / 3;
        return switch (feature) {
            case "window" -> workload(name).window(Extent.records(data.size() / 4));
            case "file-order" -> workload(name).shuffle(false);
            case "ranks" -> workload(name).batchSize(4 * shape.batchSize()).rank(1, 4);
            case "shards" -> Epochs.workload(FeatureSamples.sharded(shape, 200), shape);
            case "split" -> Epochs.workload(data.split(0.1, 1).train(), shape);
            case "fold" -> Epochs.workload(data.fold(0, 10, 1).train(), shape);
            case "split-by" -> Epochs.workload(data.splitBy("y", 0.1, 1).train(), shape);
            case "take" ->
                Epochs.workload(
                        data.take(new SplittableRandom(1)
                                .longs(data.size(), 0, data.size())
                                .toArray()),
                        shape);
            case "filter" -> Epochs.workload(data.where("y<5"), shape);
            case "mix" ->
                Epochs.workload(
                        Loader.builder(Mix.of(data.slice(0, third), 1).and(data.slice(third, data.size()), 1)),
                        data,
                        shape);
            case "mix-of-files" -> {
                Dataset other = Samples.open(name);
                yield Epochs.workload(Loader.builder(Mix.of(data, 1).and(other, 2)), data, shape);
            }
            case "positional" -> Epochs.workload(open(shape, Access.POSITIONAL), shape);
            case "in-memory" -> Epochs.workload(open(shape, Access.IN_MEMORY), shape);
            default -> throw new IllegalArgumentException("no feature " + feature);
        };
    }

    private static Dataset open(Shape shape, Access access) throws IOException {
        return Dataset.open(Samples.mill(shape), ReadOptions.defaults().withAccess(access));
    }

    private static LoaderBuilder tokens() throws IOException {
        return Loader.builder(Samples.open("tokens"));
    }

    private static LoaderBuilder scalars(Dataset data) {
        return labelled(data, 1024, Field.float32(FeatureSamples.SCALARS));
    }

    private static LoaderBuilder labelled(Dataset data, int batchSize, Field x) {
        return Loader.builder(data).batchSize(batchSize).field("x", x).field("y", Field.oneHot("y"));
    }
}
