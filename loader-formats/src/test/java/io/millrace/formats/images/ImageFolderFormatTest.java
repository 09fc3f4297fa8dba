package io.millrace.formats.images;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.Dataset;
import io.millrace.Format;
import io.millrace.ReadOptions;
import io.millrace.formats.Contents;
import io.millrace.formats.Damaging;
import io.millrace.formats.Fixtures;
import io.millrace.schema.DataException;
import io.millrace.schema.Schema;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The fixtures and their expected pixels come from Pillow, through {@code write_fixtures.py} beside them. */
class ImageFolderFormatTest {
    private static final ReadOptions DEFAULTS = ReadOptions.defaults();

    @TempDir
    Path root;

    static List<String> kinds() throws IOException {
        try (Stream<Path> files = Files.list(fixture("kinds"))) {
            return files.map(file -> file.getFileName().toString()).sorted().toList();
        }
    }

    @ParameterizedTest
    @MethodSource("kinds")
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
            assertThat(Contents.column(data, "label")).containsExactly(0L, 1L, 3L, 3L);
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
        assertThat(done).hasSize(2 * count).endsWith(1L, 0L);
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
            assertThat(Contents.column(data, "label")).containsExactly(1L);
        }
        assertThatThrownBy(() -> Dataset.open(test, like.withSetting("size", "9")))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("uint8[8,8,3]");
        add("rgb.jpg", "test/fox/1.jpg");
        assertRefused(test, like, "the class \"fox\"");
        assertRefused(root, DEFAULTS, "the splits [test, train]");
    }

    @Test
    void leavesOutNoImageInSilence() throws IOException {
        add("rgb.jpg", "cat/1.jpg");
        Files.writeString(place("cat/2.webp"), "RIFF");
        assertRefused(root, DEFAULTS, "2.webp cannot be decoded: it is neither JPEG nor PNG");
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
        assertRefused(root, DEFAULTS, "bomb.png claims " + side + "x" + side + " pixels");
        assertRefused(root, DEFAULTS, words);
    }

    @Test
    void noticesAllDamageToAPng() throws IOException {
        Damaging damaging = Damaging.reading(add("palette.png", "a/1.png"), root);
        assertThat(damaging.flipEachByte(0xFF).unnoticed()).isZero();
        assertThat(damaging.cutAtEachLength().unnoticed()).isZero();
    }

    @Test
    @Tag("slow")
    void neverPaintsOverTheMissingPartOfAJpeg() throws IOException {
        Damaging damaging = Damaging.reading(add("progressive.jpg", "a/1.jpg"), root);
        assertThat(damaging.flipEachByte(0x01).refused()).isPositive();
        assertThat(damaging.cutAtEachLength().unnoticed()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"size, 0", "size, 12x", "size, 99999", "channels, 5"})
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
        try (Dataset ours = Dataset.open(root, options.withSetting("channels", Integer.toString(channels)));
                Dataset pillows = Dataset.open(fixture("pillow.npz"), DEFAULTS.withSetting("arrays", array))) {
            assertThat(Contents.column(ours, "image")).as(array).isEqualTo(Contents.column(pillows, array));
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
        return Files.copy(fixture("kinds/" + kind), place(name));
    }

    private Path place(String name) throws IOException {
        Files.createDirectories(root.resolve(name).getParent());
        return root.resolve(name);
    }

    private static Path fixture(String name) throws IOException {
        return Fixtures.resource("images/" + name);
    }
}
