package io.millrace.images;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.Batch;
import io.millrace.Crop;
import io.millrace.Dataset;
import io.millrace.DatasetWriter;
import io.millrace.Field;
import io.millrace.Loader;
import io.millrace.LoaderBuilder;
import io.millrace.ReadOptions;
import io.millrace.Tensor;
import io.millrace.Value;
import io.millrace.docs.Snippets;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("kernels")
class ImageStepsTest {
    private static final Field IMAGE = Field.uint8("image");
    private static final long[] ALL = {0, 1, 2, 3};
    private static final double[] MEANS = {0.485, 0.456, 0.406};
    private static final double[] DEVIATIONS = {0.229, 0.224, 0.225};

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"original", "raw"})
    void resizesAndCropsExactlyAsTorchvision(String store) throws IOException {
        try (Dataset data = photos(store)) {
            for (int[] sizes : new int[][] {{32, 28}, {13, 16}, {110, 21}}) {
                Tensor tensor = tensor(data, IMAGE.resize(sizes[0]).centerCrop(sizes[1]), ALL);
                assertThat(tensor.shape()).containsExactly(4, sizes[1], sizes[1], 3);
                for (int id = 0; id < 4; id++) {
                    assertThat(levels(tensor, id))
                            .isEqualTo(Fixtures.expected("photo-" + id + "-" + sizes[0] + "-" + sizes[1]));
                }
            }
        }
    }

    /** The deciles of left, top, width and height are those that {@code write_fixtures.py} prints. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            500 | 375 | 16 33 52 71 93 118 145 179 226 | 3 9 16 25 36 49 67 91 129 | 165 200 230 256 279 303 330 361 402 | 165 200 230 256 280 301 321 340 358
            100 | 700 | 0 0 0 0 0 1 3 6 12 | 114 231 283 283 283 283 283 376 491 | 79 85 90 95 99 100 100 100 100 | 79 87 95 105 120 133 133 133 133
            """)
    void randomResizedCropsHaveTorchvisionsDistribution(
            int width, int height, String lefts, String tops, String widths, String heights) throws IOException {
        List<Crop> crops = crops(width, height, IMAGE.randomResizedCrop(1).flip(), 6000);
        Map<String, ToDoubleFunction<Crop>> deciles =
                Map.of(lefts, Crop::left, tops, Crop::top, widths, Crop::width, heights, Crop::height);
        deciles.forEach((line, number) -> {
            double[] expected =
                    Stream.of(line.split(" ")).mapToDouble(Double::parseDouble).toArray();
            for (int decile = 1; decile <= expected.length; decile++) {
                double limit = expected[decile - 1];
                assertThat(share(crops, crop -> number.applyAsDouble(crop) < limit))
                        .as(line)
                        .isLessThan(decile / 10.0 + 0.02);
                assertThat(share(crops, crop -> number.applyAsDouble(crop) <= limit))
                        .as(line)
                        .isGreaterThan(decile / 10.0 - 0.02);
            }
        });
        assertThat(share(crops, Crop::flipped)).isBetween(0.48, 0.52);
    }

    @Test
    void randomCropsTakeEveryPlaceEquallyOften() throws IOException {
        Map<List<Double>, Long> counts = crops(9, 8, IMAGE.randomCrop(8, 2), 15_000).stream()
                .collect(Collectors.groupingBy(crop -> List.of(crop.left(), crop.top()), Collectors.counting()));
        assertThat(counts).hasSize(6 * 5).containsKeys(List.of(-2.0, -2.0), List.of(3.0, 2.0));
        assertThat(counts.values()).allMatch(count -> Math.abs(count - 500) < 90);
    }

    @ParameterizedTest
    @ValueSource(strings = {"original", "raw"})
    void showsThePixelsThatItsCropNames(String store) throws IOException {
        Field field = IMAGE.flip()
                .randomCrop(40, 20)
                .flip()
                .centerCrop(45)
                .randomCrop(37, 3)
                .flip();
        try (Dataset data = photos(store)) {
            long[] ids = LongStream.range(0, 60).map(i -> i % 4).toArray();
            Tensor tensor = tensor(data, field, ids);
            int shown = 0;
            for (int record = 0; record < ids.length; record++) {
                Value stored = data.record(ids[record]).value("image");
                Crop crop = tensor.crop(record);
                byte[] levels = levels(tensor, record);
                for (int y = 0; y < stored.size(0); y++) {
                    for (int x = 0; x < stored.size(1); x++) {
                        int column = (int) Math.floor(crop.mapX(x + 0.5) * 37);
                        int row = (int) Math.floor(crop.mapY(y + 0.5) * 37);
                        // An inner crop may have cut away what the last one pads.
                        if (Math.min(column, row) >= 6 && Math.max(column, row) < 31) {
                            assertThat(levels[(row * 37 + column) * 3 + 1] & 0xFF)
                                    .isEqualTo(stored.getInt((y * stored.size(1) + x) * 3 + 1));
                            shown++;
                        }
                    }
                }
            }
            assertThat(shown).isGreaterThan(10_000);
        }
    }

    /** An edit makes the pixels after each step, so the two differ only if steps are wrongly merged. */
    @ParameterizedTest
    @ValueSource(strings = {"original", "raw"})
    void mergedStepsGiveWhatEachGivesInTurn(String store) throws IOException {
        Random random = new Random(3);
        try (Dataset data = photos(store)) {
            for (int turn = 0; turn < 60; turn++) {
                Field merged = IMAGE;
                Field inTurn = IMAGE.editPixels((pixels, numbers) -> {});
                for (int left = 1 + random.nextInt(4); left > 0; left--) {
                    int side = 40 + random.nextInt(30);
                    UnaryOperator<Field> step = List.<UnaryOperator<Field>>of(
                                    field -> field.resize(side),
                                    field -> field.centerCrop(side),
                                    field -> field.randomCrop(side, 30),
                                    field -> field.randomResizedCrop(side),
                                    Field::flip)
                            .get(random.nextInt(5));
                    merged = step.apply(merged);
                    inTurn = step.apply(inTurn).editPixels((pixels, numbers) -> {});
                }
                assertThat(Fixtures.bytes(tensor(data, merged, ALL).bytes()))
                        .as("turn %d", turn)
                        .isEqualTo(Fixtures.bytes(tensor(data, inTurn, ALL).bytes()));
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"FLOAT32, 1e-6", "FLOAT64, 1e-9", "FLOAT16, 2e-3", "BFLOAT16, 2e-2"})
    void normalizesInEitherChannelOrder(ElementType type, double error) throws IOException {
        Field steps = IMAGE.randomResizedCrop(23).flip();
        Field normalized = steps.scale(1.0 / 255).normalize(MEANS, DEVIATIONS).as(type);
        try (Dataset data = photos("original")) {
            Tensor levels = tensor(data, steps, ALL);
            Tensor levelPlanes = tensor(data, steps.channelsFirst(), ALL);
            Tensor last = tensor(data, normalized, ALL);
            Tensor first = tensor(data, normalized.channelsFirst(), ALL);
            assertThat(first.shape()).containsExactly(4, 3, 23, 23);
            int plane = 23 * 23;
            for (int at = 0; at < levels.count(); at++) {
                int channel = at % 3;
                int moved = (at / 3 / plane * 3 + channel) * plane + at / 3 % plane;
                double expected = (levels.getNumber(at).doubleValue() / 255 - MEANS[channel]) / DEVIATIONS[channel];
                assertThat(last.getNumber(at).doubleValue()).isCloseTo(expected, Offset.offset(error));
                assertThat(first.getNumber(moved)).isEqualTo(last.getNumber(at));
                assertThat(levelPlanes.getNumber(moved)).isEqualTo(levels.getNumber(at));
            }
        }
    }

    @Test
    void takesGreyImagesWithoutAnAxisOfChannels() throws IOException {
        Snippets.writeImages(folder);
        Field mirrored = Field.float32("image").flip().normalize(new double[] {100}, new double[] {4});
        try (Dataset data = Dataset.open(folder.resolve("train.mill"))) {
            Tensor tensor = tensor(data, mirrored, LongStream.range(0, 20).toArray());
            assertThat(tensor.shape()).containsExactly(20, 28, 28);
            for (int id = 0; id < 20; id++) {
                int stored = data.record(id)
                        .value("image")
                        .getInt(28 + (tensor.crop(id).flipped() ? 27 : 0));
                assertThat(tensor.floats().get(tensor.offset(id) + 28)).isEqualTo((stored - 100) / 4f);
            }
        }
    }

    @Test
    void encodedImagesOfManySizesGiveTheTensorsOfRawOnes() throws IOException {
        Field floats = Field.float32("image").scale(0.5);
        try (Dataset encoded = photos("original");
                Dataset raw = photos("raw")) {
            for (Field field : List.of(
                    IMAGE,
                    IMAGE.pad(7),
                    floats.channelsFirst(),
                    floats.channelsFirst().pad(),
                    floats.resize(70).channelsFirst().pad(-1),
                    Field.join(floats.centerCrop(9), Field.float32("label")),
                    Field.mask("image"),
                    Field.oneHot("image", 0, 255))) {
                Tensor expected = tensor(raw, field, 3, 0);
                Tensor actual = tensor(encoded, field, 3, 0);
                assertThat(actual.shape()).isEqualTo(expected.shape());
                assertThat(Fixtures.bytes(actual.bytes())).isEqualTo(Fixtures.bytes(expected.bytes()));
            }
        }
    }

    @Test
    void randomChoicesDependOnlyOnSeedEpochRecordAndField() throws IOException {
        try (Dataset four = photos("original")) {
            Dataset data = Dataset.concat(Collections.nCopies(10, four));
            Field field = IMAGE.randomResizedCrop(16)
                    .flip()
                    .editPixels((pixels, random) -> pixels.set(0, 0, 0, random.nextInt(256)));
            Supplier<LoaderBuilder> builder =
                    () -> Loader.builder(data).seed(5).field("x", field).field("y", field);
            Map<Long, ByteBuffer> expected = images(builder.get().batchSize(7).threads(1), 0, "x");
            assertThat(new HashSet<>(expected.values())).hasSize(40);
            assertThat(images(builder.get().batchSize(40).threads(4), 0, "x")).isEqualTo(expected);
            assertThat(expected)
                    .containsAllEntriesOf(images(builder.get().batchSize(8).rank(1, 2), 0, "x"));
            try (Loader loader = builder.get().batchSize(7).build()) {
                loader.epoch(0).iterator().next();
                Map<Long, ByteBuffer> rest = images(builder.get().batchSize(7).resume(loader.checkpoint()), 0, "x");
                assertThat(rest).hasSize(33);
                assertThat(expected).containsAllEntriesOf(rest);

                ByteBuffer read = ByteBuffer.allocate(16 * 16 * 3);
                loader.reader("x").read(new long[] {9}, read);
                assertThat(read).isEqualTo(expected.get(9L));
            }
            for (Map<Long, ByteBuffer> other : List.of(
                    images(builder.get(), 1, "x"),
                    images(builder.get(), 0, "y"),
                    images(builder.get().seed(6), 0, "x"))) {
                assertThat(other.values()).doesNotContainAnyElementsOf(expected.values());
            }
        }
    }

    @Test
    void anEditSeesTheStepsBeforeItAndFeedsThoseAfter() throws IOException {
        Field field = IMAGE.centerCrop(5)
                .editPixels((pixels, random) -> pixels.set(2, 2, 1, pixels.width() * 100))
                .centerCrop(1);
        try (Dataset data = photos("original")) {
            byte[] expected = levels(tensor(data, IMAGE.centerCrop(5).centerCrop(1), 0), 0);
            expected[1] = (byte) 255;
            assertThat(levels(tensor(data, field, 0), 0)).isEqualTo(expected);
        }
    }

    @Test
    void explainsStepsThatCannotBeDone() throws IOException {
        try (Dataset data = photos("original")) {
            assertThatThrownBy(() -> tensor(data, IMAGE.randomCrop(30), ALL))
                    .isInstanceOf(DataException.class)
                    .hasMessageContainingAll("record 3 is 18x21", "resize it first");
            assertThatThrownBy(() -> tensor(data, Field.stored("label").flip(), ALL))
                    .hasMessageContaining("steps on images need uint8");
            assertThatThrownBy(() ->
                            tensor(data, Field.float32("image").normalize(new double[2], new double[] {1, 1}), ALL))
                    .hasMessageContaining("normalized with 2 means");
            assertThatThrownBy(() -> tensor(data, Field.stored("label"), ALL).crop(0))
                    .hasMessageContaining("no crops");
        }
        assertThatThrownBy(() -> IMAGE.normalize(MEANS, DEVIATIONS).randomCrop(8, 2))
                .hasMessageContaining("before normalizing");
        assertThatThrownBy(() -> IMAGE.normalize(MEANS, new double[3])).hasMessageContaining("positive deviations");
        assertThatThrownBy(() -> IMAGE.resize(0)).hasMessageContaining("not 0");
    }

    private static Dataset photos(String store) throws IOException {
        return Dataset.open(Fixtures.path("photos"), ReadOptions.defaults().withSetting("store", store));
    }

    private static Tensor tensor(Dataset data, Field field, long... ids) throws IOException {
        try (Loader loader = Loader.builder(data).threads(1).field("x", field).build()) {
            return loader.batch(ids).retain().tensor("x");
        }
    }

    private static byte[] levels(Tensor tensor, int record) {
        return Fixtures.bytes(tensor.bytes().slice(tensor.offset(record), tensor.count(record)));
    }

    private static Map<Long, ByteBuffer> images(LoaderBuilder builder, long epoch, String field) throws IOException {
        Map<Long, ByteBuffer> images = new HashMap<>();
        try (Loader loader = builder.build()) {
            for (Batch batch : loader.epoch(epoch)) {
                for (int record = 0; record < batch.size(); record++) {
                    images.put(batch.id(record), ByteBuffer.wrap(levels(batch.tensor(field), record)));
                }
            }
        }
        return images;
    }

    private List<Crop> crops(int width, int height, Field field, int count) throws IOException {
        Path file = folder.resolve("blank.mill");
        try (DatasetWriter writer =
                DatasetWriter.create(file, Schema.of(Column.of("image", ElementType.UINT8, height, width)))) {
            writer.column("image").put(new byte[height * width]);
            writer.endRecord();
            writer.commit();
        }
        try (Dataset data = Dataset.open(file)) {
            return IntStream.range(0, count)
                    .mapToObj(tensor(data, field, new long[count])::crop)
                    .toList();
        }
    }

    private static double share(List<Crop> crops, Predicate<Crop> condition) {
        return (double) crops.stream().filter(condition).count() / crops.size();
    }
}
