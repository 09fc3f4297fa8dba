package io.millrace.cli.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.millrace.Batch;
import io.millrace.Dataset;
import io.millrace.Field;
import io.millrace.Loader;
import io.millrace.Progress;
import io.millrace.ReadOptions;
import io.millrace.cli.demo.FashionMnist.Split;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;

class FashionMnistTest {
    private static final int PIXELS = 28 * 28;

    @Test
    void aShuffledEpochOfTheSampleHoldsTheIdxFilesValues() throws Exception {
        Path bundled = Path.of(FashionMnist.class.getResource("fashion-mnist").toURI());
        assertEpochEquals(FashionMnist.sample(), bundled, 1600);
    }

    @Test
    void aShuffledEpochOfAllImagesHoldsTheIdxFilesValues() throws IOException {
        assertEpochEquals(FashionMnist.in(fullSet()), fullSet(), 60_000);
    }

    @Test
    void learnsPastEightyPercentFromAllImages() throws IOException {
        FashionMnist images = FashionMnist.in(fullSet());
        try (Dataset train = images.imported(Split.TRAIN, ReadOptions.defaults());
                Dataset test = images.imported(Split.TEST, ReadOptions.defaults())) {
            Classifier model = new Training(train, train.shuffle()).run(Progress.NONE);
            assertThat(Training.accuracy(model, test)).isGreaterThan(0.8);
        }
    }

    private static void assertEpochEquals(FashionMnist source, Path folder, int size) throws IOException {
        byte[] images = unpack(folder.resolve("train-images-idx3-ubyte"));
        byte[] labels = unpack(folder.resolve("train-labels-idx1-ubyte"));
        List<Long> order = new ArrayList<>();
        long wrong = 0;
        try (Dataset data = source.imported(Split.TRAIN, ReadOptions.defaults());
                Loader loader = Loader.builder(data)
                        .seed(5)
                        .field("x", Field.float32("image"))
                        .field("y", Field.int32("label"))
                        .build()) {
            for (Batch batch : loader.epoch(0)) {
                float[] x = batch.tensor("x").toFloatArray();
                int[] y = batch.tensor("y").toIntArray();
                for (int record = 0; record < batch.size(); record++) {
                    int id = (int) batch.id(record);
                    order.add(batch.id(record));
                    wrong += y[record] == labels[8 + id] ? 0 : 1;
                    for (int pixel = 0; pixel < PIXELS; pixel++) {
                        wrong += x[record * PIXELS + pixel] == (images[16 + id * PIXELS + pixel] & 0xff) ? 0 : 1;
                    }
                }
            }
        }
        assertThat(wrong).as("values that differ").isZero();
        assertThat(order.stream().sorted().toList())
                .isEqualTo(LongStream.range(0, size).boxed().toList())
                .isNotEqualTo(order);
    }

    private static byte[] unpack(Path plain) throws IOException {
        if (Files.exists(plain)) {
            return Files.readAllBytes(plain);
        }
        try (InputStream in = new GZIPInputStream(Files.newInputStream(Path.of(plain + ".gz")))) {
            return in.readAllBytes();
        }
    }

    private static Path fullSet() {
        String folder = System.getProperty("millrace.fashion", "");
        assumeFalse(folder.isEmpty(), "-Dmillrace.fashion is not set");
        return Path.of(folder);
    }
}
