package io.millrace.images;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.Dataset;
import io.millrace.Format;
import io.millrace.ReadOptions;
import io.millrace.Value;
import io.millrace.images.codec.Codec;
import io.millrace.schema.DataException;
import io.millrace.schema.Schema;
import io.millrace.source.Access;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.zip.CRC32;
import javax.imageio.ImageIO;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The fixtures and their expected pixels come from Pillow, through {@code write_fixtures.py} beside them. */
class ImageFolderFormatTest {
    private static final ReadOptions DEFAULTS = ReadOptions.defaults();

    @TempDir
    Path root;

    @ParameterizedTest
    @MethodSource("io.millrace.images.Fixtures#kinds")
    @Tag("kernels")
    void givesPillowsPixels(String kind) throws IOException {
        add(kind, "a/" + kind);
        assertPillows(kind, 3, DEFAULTS);
        assertPillows(kind, 1, DEFAULTS.withSetting("size", "7x5"));
        assertPillows(kind, 4, DEFAULTS.withSetting("size", "6x17"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            grey.jpg mode-1.png grey16.png   | uint8[14,19,1]
            grey.jpg palette.png             | uint8[14,19,3]
            mode-RGBA.png cmyk.jpg           | uint8[14,19,3]
            mode-LA.png palette-alpha.png    | uint8[14,19,4]
            turned.jpg                       | uint8[19,14,3]
            turned.jpg rgb.jpg               | uint8[*,*,3]
            """)
    void takesTheShapeFromTheImages(String kinds, String signature) throws IOException {
        for (String kind : kinds.split(" ", -1)) {
            add(kind, "a/" + kind);
        }
        assertThat(schema(root, DEFAULTS).column("image").signature()).isEqualTo(signature);
    }

    @Test
    void numbersClassesInSortedOrderAndIgnoresClutter() throws IOException {
        for (String image : List.of("dog/1.JPG", "dog/puppies/2.jpeg", "Zebra/1.jpg", "cat/1.jpg")) {
            add("rgb.jpg", image);
        }
        for (String clutter : List.of(
                "README.txt", "cat/Thumbs.db", "cat/._1.jpg", "cat/.cache/1.jpg", ".git/1.png", "__MACOSX/cat/1.jpg")) {
            Files.writeString(place(clutter), "clutter");
        }
        Files.createDirectory(root.resolve("cow"));
        try (Dataset data = Dataset.open(root)) {
            assertThat(Fixtures.labels(data)).containsExactly(0, 1, 3, 3);
            assertThat(data.schema().column("label").attributes().get("classes").value())
                    .isEqualTo(List.of("Zebra", "cat", "cow", "dog"));
        }
    }

    @Test
    void keepsFileOrderAndReportsProgressOverManyImages() throws IOException {
        int count = 600;
        for (int i = 0; i < count; i++) {
            BufferedImage image = new BufferedImage(1 + i, 1, BufferedImage.TYPE_BYTE_GRAY);
            ImageIO.write(image, "png", place("a/" + (1000 + i) + ".png").toFile());
        }
        List<Long> done = new ArrayList<>();
        try (Dataset data = Dataset.open(root, DEFAULTS.withProgress((task, now, total) -> done.add(total - now)))) {
            assertThat(LongStream.range(0, count))
                    .allMatch(id -> data.record(id).value("image").size(1) == id + 1);
        }
        assertThat(done).hasSize(count).endsWith(1L, 0L);
    }

    @Test
    void encodesATestFolderLikeItsTrainingFolder() throws IOException {
        add("rgb.jpg", "train/cat/1.jpg");
        add("rgb.jpg", "train/dog/1.jpg");
        add("grey.jpg", "test/dog/1.jpg");
        Schema train = schema(root.resolve("train"), DEFAULTS.withSetting("size", "8"));
        ReadOptions like = DEFAULTS.withSchemaLike(train);
        Path test = root.resolve("test");
        try (Dataset data = Dataset.open(test, like)) {
            assertThat(data.schema()).isEqualTo(train);
            assertThat(Fixtures.labels(data)).containsExactly(1);
        }
        assertThatThrownBy(() -> Dataset.open(test, like.withSetting("size", "9")))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("uint8[8,8,3]");
        add("rgb.jpg", "test/fox/1.jpg");
        assertRefused(test, like, "the class \"fox\"");
        assertRefused(root, DEFAULTS, "the splits [test, train]");
    }

    /** Kept images may have one size only by chance. */
    @Test
    void stretchesPhotosToBeLikeKeptOnesOnlyIfAsked() throws IOException {
        add("rgb.jpg", "train/cat/1.jpg");
        add("turned.jpg", "test/cat/1.jpg");
        Schema train = schema(root.resolve("train"), DEFAULTS);
        ReadOptions like = DEFAULTS.withSchemaLike(train);
        assertRefused(
                root.resolve("test"), like, "an image of 14x19, but the dataset that it must be like has only 19x14");
        assertThat(schema(root.resolve("test"), like.withSetting("size", "19x14")))
                .isEqualTo(train);
    }

    @Test
    void leavesOutNoImageInSilence() throws IOException {
        add("rgb.jpg", "cat/1.jpg");
        Files.writeString(place("cat/2.webp"), "RIFF");
        assertRefused(root, DEFAULTS, "2.webp cannot be decoded: it is no JPEG, PNG, BMP, GIF, TIFF or WebP image");
        add("rgb.jpg", "loose.jpg");
        assertRefused(root, DEFAULTS, "loose.jpg has no class");
    }

    @ParameterizedTest
    @CsvSource({"50000, may have from 1 to", "10000, bytes can hold"})
    void refusesADecompressionBombByItsHeader(int side, String words) throws IOException {
        Path file = add("mode-L.png", "a/bomb.png");
        ByteBuffer png = ByteBuffer.wrap(Files.readAllBytes(file));
        png.putInt(16, side).putInt(20, side);
        CRC32 crc = new CRC32();
        crc.update(png.slice(12, 17));
        Files.write(file, png.putInt(29, (int) crc.getValue()).array());
        assertRefused(root, DEFAULTS, "bomb.png cannot be decoded: it claims " + side + "x" + side + " pixels");
        assertRefused(root, DEFAULTS, words);
    }

    @ParameterizedTest
    @ValueSource(strings = {"original", "raw"})
    void namesAllBadFilesInOneRunOrSkipsThem(String store) throws IOException {
        Files.write(place("a/cut.jpg"), Fixtures.hollowJpeg());
        add("rgb.jpg", "b/1.jpg");
        Files.write(place("b/empty.png"), new byte[0]);
        Files.createSymbolicLink(place("b/gone.jpg"), root.resolve("nothing"));
        add("palette.png", "c/1.png");
        ReadOptions options = DEFAULTS.withSetting("store", store);
        assertThatThrownBy(() -> Dataset.open(root, options))
                .hasMessageContainingAll(
                        "3 faults",
                        "cut.jpg cannot be decoded",
                        "empty.png cannot be decoded",
                        "gone.jpg cannot be read");
        List<String> skipped = new ArrayList<>();
        try (Dataset data = Dataset.open(root, options.withSkipBad(skipped::add))) {
            assertThat(Fixtures.labels(data)).containsExactly(1, 2);
            assertThat(Fixtures.pixels(data, 1)).isEqualTo(Fixtures.expected("palette.png-3"));
        }
        assertThat(skipped).hasSize(3);
    }

    @Test
    void aFolderOfJpegsHardlyGrows(@TempDir Path output) throws IOException {
        long bytes = 0;
        for (int i = 0; i < 100; i++) {
            bytes += Files.size(
                    Files.copy(Fixtures.path("photos/a/" + i % 3 + ".jpg"), place(i % 2 + "/" + i + ".jpg")));
        }
        try (Dataset data = Dataset.open(root)) {
            data.writeTo(output.resolve("a.mill"));
        }
        assertThat(Files.size(output.resolve("a.mill"))).isBetween(bytes, bytes * 101 / 100);
    }

    @Test
    void shrinksOnlyLargerImagesAndKeepsTheirKind() throws IOException {
        Files.copy(Fixtures.path("photos/a/2.jpg"), place("a/0.jpg"));
        add("rawprofile6.png", "a/1.png");
        add("rgb.jpg", "a/2.jpg");
        ReadOptions shrunk = DEFAULTS.withSetting("shorter", "16");
        try (Dataset data = Dataset.open(root, shrunk);
                Dataset raw = Dataset.open(root, shrunk.withSetting("store", "raw"))) {
            assertThat(raw.schema().column("image")).hasToString("image uint8[*,*,3]");
            assertThat(data.record(0).value("image").shape()).containsExactly(32, 16, 3);
            assertThat(data.record(0).encoded("image").get(1)).isEqualTo((byte) 0xD8);
            assertThat(Fixtures.pixels(data, 1)).hasSize(26 * 16 * 3).isEqualTo(Fixtures.pixels(raw, 1));
            assertThat(Fixtures.bytes(data.record(2).encoded("image"))).isEqualTo(Fixtures.kind("rgb.jpg"));
        }
    }

    @Test
    @Tag("kernels")
    void makesJpegsSeekableWithoutChangingAPixel() throws IOException {
        List<String> kinds = Fixtures.kinds();
        for (String kind : kinds) {
            add(kind, "a/" + kind);
        }
        ReadOptions seekable = DEFAULTS.withSetting("store", "seekable");
        if (!Codec.canMakeSeekable()) {
            assertThatThrownBy(() -> Dataset.open(root, seekable)).hasMessageContaining("needs libjpeg-turbo 3.1");
            return;
        }
        Files.write(place("b/hollow.jpg"), Fixtures.hollowJpeg());
        assertRefused(root, seekable, "hollow.jpg cannot be decoded");
        try (Dataset data = Dataset.open(root, seekable.withSkipBad(fault -> {}))) {
            assertThat(data.size()).isEqualTo(kinds.size());
            for (int id = 0; id < kinds.size(); id++) {
                String kind = kinds.get(id);
                byte[] stored = Fixtures.bytes(data.record(id).encoded("image"));
                assertThat(Fixtures.pixels(data, id)).as(kind).isEqualTo(Fixtures.expected(kind + "-3"));
                if (Codec.isJpeg(new UnsafeBuffer(stored))) {
                    // A baseline frame, and a restart interval.
                    assertThat(stored).as(kind).containsSequence(0xFF, 0xC0).containsSequence(0xFF, 0xDD, 0, 4);
                } else {
                    assertThat(stored).as(kind).isEqualTo(Fixtures.kind(kind));
                }
            }
        }
    }

    @Test
    void storesJpegAtAQuality() throws IOException {
        add("mode-LA.png", "a/1.png");
        assertRefused(root, DEFAULTS.withSetting("quality", "100"), "have alpha");
        ReadOptions grey = DEFAULTS.withSetting("channels", "1");
        try (Dataset exact = Dataset.open(root, grey);
                Dataset fine = Dataset.open(root, grey.withSetting("quality", "100"));
                Dataset coarse = Dataset.open(root, grey.withSetting("quality", "10"))) {
            assertThat(coarse.record(0).encoded("image").remaining())
                    .isLessThan(fine.record(0).encoded("image").remaining() / 2);
            Value expected = exact.record(0).value("image");
            Value actual = fine.record(0).value("image");
            assertThat(IntStream.range(0, expected.count()))
                    .allMatch(at -> Math.abs(actual.getInt(at) - expected.getInt(at)) <= 2);
        }
    }

    @Test
    void noticesAFileThatChangesWhileItIsOpen() throws IOException {
        Path file = add("rgb.jpg", "a/1.jpg");
        try (Dataset data = Dataset.open(root);
                Dataset copy = Dataset.open(root, DEFAULTS.withAccess(Access.IN_MEMORY))) {
            Files.write(file, Fixtures.kind("progressive.jpg"));
            assertThatThrownBy(() -> Fixtures.pixels(data, 0)).hasMessageContaining("1.jpg has changed");
            assertThat(Fixtures.pixels(copy, 0)).isEqualTo(Fixtures.expected("rgb.jpg-3"));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "shorter, -1",
        "store, png",
        "quality, 101",
        "check, no",
        "size, 0",
        "size, 12x",
        "size, 99999",
        "channels, 5"
    })
    void explainsABadSetting(String name, String value) throws IOException {
        add("rgb.jpg", "a/1.jpg");
        assertThatThrownBy(() -> Dataset.open(root, DEFAULTS.withSetting(name, value)))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("the setting " + name + " is \"" + value + "\"; give");
    }

    @Test
    void leavesADatasetFolderAlone() throws IOException {
        add("rgb.jpg", "a/1.jpg");
        Files.createFile(root.resolve("manifest.millrace"));
        assertThat(new ImageFolderFormat().match(root, ByteBuffer.allocate(0))).isEqualTo(Format.Match.NO);
    }

    private void assertPillows(String kind, int channels, ReadOptions options) throws IOException {
        String array = kind + "-" + channels;
        try (Dataset ours = Dataset.open(root, options.withSetting("channels", Integer.toString(channels)))) {
            assertThat(Fixtures.pixels(ours, 0)).as(array).isEqualTo(Fixtures.expected(array));
        }
    }

    private static void assertRefused(Path folder, ReadOptions options, String words) {
        assertThatThrownBy(() -> Dataset.open(folder, options))
                .isInstanceOf(DataException.class)
                .hasMessageContaining(words);
    }

    private static Schema schema(Path folder, ReadOptions options) throws IOException {
        try (Dataset data = Dataset.open(folder, options)) {
            return data.schema();
        }
    }

    private Path add(String kind, String name) throws IOException {
        return Files.copy(Fixtures.path("kinds/" + kind), place(name));
    }

    private Path place(String name) throws IOException {
        Files.createDirectories(root.resolve(name).getParent());
        return root.resolve(name);
    }
}
