package io.millrace.bench.jobs;

import io.millrace.Batch;
import io.millrace.Dataset;
import io.millrace.Field;
import io.millrace.Loader;
import io.millrace.LoaderBuilder;
import io.millrace.ReadOptions;
import io.millrace.bench.data.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;

/** The work on photos. A step is a whole pass, so that nothing is prefetched between turns. */
final class PhotoJobs {
    private static final double[] MEANS = {0.485, 0.456, 0.406};
    private static final double[] DEVIATIONS = {0.229, 0.224, 0.225};

    private PhotoJobs() {}

    /** Takes {@code crop SIZE FILE}, {@code shift FILE} or {@code convert CHECK FOLDER}. */
    static Job named(String name) throws IOException {
        String[] words = name.split(" ", name.startsWith("shift") ? 2 : 3);
        Path path = Path.of(words[words.length - 1]);
        Field image = Field.float32("image");
        return switch (words[0]) {
            case "crop" -> epochs(path, image.randomResizedCrop(Integer.parseInt(words[1])), 128);
            case "shift" -> epochs(path, image.randomCrop(32, 4), 256);
            case "convert" -> converting(path, ReadOptions.defaults().withSetting("check", words[1]));
            default -> throw new IllegalArgumentException("no job on photos " + name);
        };
    }

    private static Job epochs(Path file, Field crop, int batchSize) throws IOException {
        LoaderBuilder builder = Loader.builder(Dataset.open(file))
                .batchSize(batchSize)
                .field(
                        "x",
                        crop.flip()
                                .scale(1.0 / 255)
                                .normalize(MEANS, DEVIATIONS)
                                .channelsFirst())
                .field("y", Field.int64("label"));
        AtomicLong epoch = new AtomicLong();
        return () -> {
            long images = 0;
            try (Loader loader = builder.build()) {
                for (Batch batch : loader.epoch(epoch.getAndIncrement())) {
                    images += batch.size();
                }
            }
            return images;
        };
    }

    private static Job converting(Path folder, ReadOptions options) {
        Path output = Samples.FOLDER.resolve("converted-photos.mill");
        return new Job() {
            @Override
            public void prepare() throws IOException {
                Files.deleteIfExists(output);
            }

            @Override
            public boolean isSingleShot() {
                return true;
            }

            @Override
            public long step() throws IOException {
                try (Dataset data = Dataset.open(folder, options)) {
                    data.writeTo(output);
                    return data.size();
                }
            }
        };
    }
}
