package io.millrace.cli.demo;

import io.millrace.Batch;
import io.millrace.Dataset;
import io.millrace.Field;
import io.millrace.Loader;
import io.millrace.Progress;
import io.millrace.Shuffle;
import java.io.IOException;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;

/** Trains a {@link Classifier} on a dataset of a uint8 {@code image} and a {@code label}: a training loop to copy. */
public final class Training {
    public static final int BATCH_SIZE = 64;

    private static final Field PIXELS = Field.float32("image").scale(1.0 / 255);
    private static final float FIRST_RATE = 0.2f;
    private static final int SMALL_DATASET = 10_000;
    private static final long TIMING_NANOS = 500_000_000;

    private final Dataset data;
    private final Shuffle shuffle;

    /** Where an epoch's batches come from: normally {@link Loader#epoch}. */
    @FunctionalInterface
    public interface Epochs {
        Iterable<Batch> of(Loader loader, long epoch);
    }

    public Training(Dataset data, Shuffle shuffle) {
        this.data = data;
        this.shuffle = shuffle;
    }

    /** Returns the share of a dataset's images that a model puts in the right class. */
    public static double accuracy(Classifier model, Dataset test) throws IOException {
        long right = 0;
        try (Loader loader = Loader.builder(test)
                .shuffle(false)
                .field("x", PIXELS)
                .field("label", Field.int32("label"))
                .build()) {
            for (Batch batch : loader.epoch(0)) {
                FloatBuffer images = batch.tensor("x").floats();
                IntBuffer labels = batch.tensor("label").ints();
                for (int record = 0; record < batch.size(); record++) {
                    right += model.predict(images, record) == labels.get(record) ? 1 : 0;
                }
            }
        }
        return (double) right / test.size();
    }

    public int epochs() {
        return data.size() < SMALL_DATASET ? 20 : 3;
    }

    /** Returns a model that has been trained for {@link #epochs}. */
    public Classifier run(Progress progress) throws IOException {
        return run(progress, Loader::epoch);
    }

    /** Returns the records per second of the fastest epoch in half a second of loading with no training. */
    public double loadingSpeed() throws IOException {
        long fastestNanos = Long.MAX_VALUE;
        try (Loader loader = loader()) {
            long began = System.nanoTime();
            for (long epoch = 0; epoch == 0 || System.nanoTime() - began < TIMING_NANOS; epoch++) {
                long start = System.nanoTime();
                loader.epoch(epoch).forEach(batch -> {});
                fastestNanos = Math.min(fastestNanos, System.nanoTime() - start);
            }
        }
        return data.size() * 1e9 / fastestNanos;
    }

    /** Like {@link #run(Progress)}, with the batches in another order. */
    public Classifier run(Progress progress, Epochs order) throws IOException {
        Classifier model = new Classifier(data.schema().column("image").fixedElements(), classes());
        try (Loader loader = loader()) {
            long steps = epochs() * loader.steps(0);
            long step = 0;
            for (int epoch = 0; epoch < epochs(); epoch++) {
                for (Batch batch : order.of(loader, epoch)) {
                    // The tensors are borrowed: they are valid until the next batch, and nothing is copied or freed.
                    float rate = FIRST_RATE * (steps - step) / steps;
                    model.learn(batch.tensor("x").floats(), batch.tensor("y").floats(), batch.size(), rate);
                    progress.update("Training", ++step, steps);
                }
            }
        }
        return model;
    }

    private Loader loader() throws IOException {
        return Loader.builder(data)
                .batchSize(BATCH_SIZE)
                .shuffle(shuffle)
                .field("x", PIXELS)
                .field("y", Field.oneHot("label", 0, classes() - 1))
                .build();
    }

    /** The file stores each column's statistics, so this reads no record. */
    private int classes() throws IOException {
        Number greatest = data.statistics("label").max();
        return greatest == null ? 1 : greatest.intValue() + 1;
    }
}
