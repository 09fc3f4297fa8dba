package io.millrace.djl;

import static org.assertj.core.api.Assertions.assertThat;

import ai.djl.ndarray.NDArray;
import ai.djl.training.EasyTrain;
import ai.djl.training.Trainer;
import ai.djl.training.dataset.Batch;
import ai.djl.training.listener.TrainingListener;
import ai.djl.training.listener.TrainingListenerAdapter;
import io.millrace.Checkpoint;
import io.millrace.Dataset;
import io.millrace.Field;
import io.millrace.Loader;
import io.millrace.LoaderBuilder;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import java.awt.Color;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;

class TrainingTest extends EngineFixture {
    private static final int SIDE = Classifier.CLASSES;

    /** What a trainer saw at one step, and where the dataset then stood. */
    private record Step(List<?> ids, int pixelHash, long progress, Checkpoint checkpoint) {}

    @Test
    void teachesANetworkToClassifyImagesThatItHasNotSeen() throws Exception {
        DjlDataset train = adapt(images(1000, 1)).labels("y").build();
        DjlDataset test = adapt(images(300, 2)).labels("y").build();
        Trainer trainer = trainer(TrainingListener.Defaults.basic());
        assertThat(accuracy(trainer, test)).isLessThan(0.3);

        EasyTrain.fit(trainer, 5, train, test);

        assertThat(accuracy(trainer, test)).isGreaterThan(0.95);
        assertThat(trainer.getTrainingResult().getValidateLoss()).isLessThan(0.5f);
        assertThat(train.checkpoint().epoch()).isEqualTo(5);
    }

    @Test
    void teachesANetworkFromAugmentedJpegs() throws Exception {
        Field image = Field.float32("image");
        DjlDataset train = photos("train", 300, image.randomResizedCrop(SIDE).flip());
        DjlDataset test = photos("test", 100, image.resize(SIDE).centerCrop(SIDE));
        Trainer trainer =
                closeLater(Classifier.of(3 * SIDE * SIDE, config -> config)).trainer();
        assertThat(accuracy(trainer, test)).isLessThan(0.4);

        EasyTrain.fit(trainer, 15, train, null);

        assertThat(accuracy(trainer, test)).isGreaterThan(0.95);
    }

    @Test
    void resumesFitMidEpochWithTheSameBatches() throws Exception {
        LoaderBuilder loader = images(100, 1);
        List<Step> whole = fit(loader, 3);
        Checkpoint saved = Checkpoint.parse(whole.get(5).checkpoint().toString());

        assertThat(whole).hasSize(12);
        assertThat(fit(loader.resume(saved), 3 - (int) saved.epoch())).isEqualTo(whole.subList(6, 12));
    }

    @Test
    void keepsTheLossFiniteOnARankWhoseLastPartIsEmpty() throws Exception {
        Trainer trainer = trainer(TrainingListener.Defaults.basic());
        EasyTrain.fit(trainer, 1, adapt(images(65, 1).rank(1, 2)).labels("y").build(), null);
        assertThat(trainer.getTrainingResult().getTrainLoss()).isFinite();
    }

    private List<Step> fit(LoaderBuilder loader, int epochs) throws Exception {
        DjlDataset dataset = adapt(loader).labels("y").build();
        List<Step> steps = new ArrayList<>();
        TrainingListener recorder = new TrainingListenerAdapter() {
            @Override
            public void onTrainingBatch(Trainer trainer, BatchData data) {
                Batch batch = data.getBatch();
                int pixelHash = batch.getData().head().toByteBuffer().hashCode();
                try {
                    steps.add(new Step(batch.getIndices(), pixelHash, batch.getProgress(), dataset.checkpoint()));
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
        };
        EasyTrain.fit(trainer(recorder), epochs, dataset, null);
        return steps;
    }

    private Trainer trainer(TrainingListener... listeners) {
        return closeLater(Classifier.of(SIDE * SIDE, config -> config.addTrainingListeners(listeners)))
                .trainer();
    }

    /** Returns noisy images in which the row that the label names is brighter. */
    private LoaderBuilder images(int records, long seed) throws IOException {
        Random random = new Random(seed);
        Dataset data = write(
                records,
                (writer, id) -> {
                    int label = random.nextInt(SIDE);
                    int[] pixels = random.ints(SIDE * SIDE, 0, 128).toArray();
                    for (int column = 0; column < SIDE; column++) {
                        pixels[label * SIDE + column] += 127;
                    }
                    writer.column("image").put(pixels);
                    writer.column("label").put(label);
                },
                Column.of("image", ElementType.UINT8, SIDE, SIDE),
                Column.of("label", ElementType.UINT8));
        return Loader.builder(data)
                .batchSize(32)
                .field("x", Field.float32("image").scale(1f / 255))
                .field("y", Field.oneHot("label", 0, SIDE - 1));
    }

    /** Returns a folder of noisy JPEGs of many sizes, in which each class has a hue. */
    private DjlDataset photos(String name, int count, Field steps) throws IOException {
        Random random = new Random(count);
        for (int id = 0; id < count; id++) {
            int label = id % Classifier.CLASSES;
            BufferedImage photo =
                    new BufferedImage(30 + random.nextInt(20), 30 + random.nextInt(20), BufferedImage.TYPE_INT_RGB);
            int[] pixels = random.doubles((long) photo.getWidth() * photo.getHeight(), 0.4, 1)
                    .mapToInt(
                            brightness -> Color.HSBtoRGB((float) label / Classifier.CLASSES, 0.8f, (float) brightness))
                    .toArray();
            photo.setRGB(0, 0, photo.getWidth(), photo.getHeight(), pixels, 0, photo.getWidth());
            Path file =
                    Files.createDirectories(folder.resolve(name + "/" + label)).resolve(id + ".jpg");
            ImageIO.write(photo, "jpeg", file.toFile());
        }
        Field normalized =
                steps.normalize(new double[] {110}, new double[] {60}).channelsFirst();
        return adapt(Loader.builder(closeLater(Dataset.open(folder.resolve(name))))
                        .batchSize(32)
                        .field("x", normalized)
                        .field("y", Field.oneHot("label")))
                .labels("y")
                .build();
    }

    private double accuracy(Trainer trainer, DjlDataset dataset) {
        double right = 0;
        int seen = 0;
        for (Batch batch : dataset.getData(manager)) {
            NDArray guesses = trainer.evaluate(batch.getData()).head().argMax(1);
            right += guesses.eq(batch.getLabels().head().argMax(1))
                    .countNonzero()
                    .getLong();
            seen += batch.getSize();
            batch.close();
        }
        return right / seen;
    }
}
