package io.millrace.images;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.Dataset;
import io.millrace.Field;
import io.millrace.Loader;
import io.millrace.ReadOptions;
import io.millrace.Shuffle;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.source.Access;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class WebDatasetFormatTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource
    void readsAFolderOfShardsInPlace(Access access) throws IOException {
        String far = "long/".repeat(30);
        tar(
                "0.tar",
                "a.cls=3\n",
                "a.jpg<rgb.jpg",
                "._a.jpg=junk",
                "a.txt=größe",
                "README=x",
                far + "b.PNG<mode-L.png",
                far + "b.cls=1");
        tar("1.tar", "c.cls=0", "c.jpg<turned.jpg", "c.npy=xyz");
        ReadOptions nowhere = ReadOptions.defaults().withAccess(access).withTemporaryFolder(folder.resolve("absent"));
        try (Dataset data = Dataset.open(folder, nowhere)) {
            assertThat(data.schema().columns())
                    .map(Column::toString)
                    .containsExactly("label int32", "image uint8[*,*,3] encoded", "txt text", "npy bytes", "key text");
            assertThat(Fixtures.labels(data)).containsExactly(3, 1, 0);
            assertThat(data.record(0).value("txt").getText(0)).isEqualTo("größe");
            assertThat(data.record(1).value("txt").getText(0)).isEmpty();
            assertThat(data.record(1).value("key").getText(0)).isEqualTo(far + "b");
            assertThat(data.record(2).value("npy").getBytes(0)).asString().isEqualTo("xyz");
            assertThat(Fixtures.bytes(data.record(2).encoded("image"))).isEqualTo(Fixtures.kind("turned.jpg"));
            try (Loader loader = Loader.builder(data)
                    .shuffle(Shuffle.none())
                    .field("x", Field.stored("image"))
                    .build()) {
                ByteBuffer expected = ByteBuffer.allocate(3 * 14 * 19 * 3);
                for (String kind : List.of("rgb.jpg", "mode-L.png", "turned.jpg")) {
                    expected.put(Fixtures.expected(kind + "-3"));
                }
                assertThat(loader.epoch(0).iterator().next().tensor("x").bytes())
                        .isEqualTo(expected.flip());
            }
        }
    }

    @Test
    void keepsTheImagesOfOneRecordApart() throws IOException {
        try (Dataset data = Dataset.open(tar("a.tar", "a.jpg<rgb.jpg", "a.png<mode-1.png", "a.depth.png<grey16.png"))) {
            assertThat(data.schema().columns())
                    .map(Column::toString)
                    .containsExactly(
                            "jpg uint8[14,19,3] encoded",
                            "png uint8[14,19,1] encoded",
                            "depth uint8[14,19,1] encoded",
                            "key text");
        }
    }

    @Test
    void takesTheSpellingsOfAnExtensionAsOneUnlessARecordHasBoth() throws IOException {
        Path mixed = tar("a.tar", "a.jpeg<rgb.jpg", "a.png<mode-1.png", "b.jpg<grey.jpg", "b.png<mode-1.png");
        try (Dataset data = Dataset.open(mixed)) {
            assertThat(data.schema().columns()).map(Column::name).containsExactly("jpeg", "png", "key");
            assertThat(Fixtures.bytes(data.record(1).encoded("jpeg"))).isEqualTo(Fixtures.kind("grey.jpg"));
        }
        try (Dataset data = Dataset.open(tar("b.tar", "a.jpeg<rgb.jpg", "a.jpg<grey.jpg"))) {
            assertThat(data.schema().columns()).map(Column::name).containsExactly("jpeg", "jpg", "key");
        }
    }

    @Test
    void refusesTextThatIsNotUtf8OnlyIfItsColumnIsRead() throws IOException {
        Path tar = tar("a.tar", "a.cls=1", "a.txt=größe", "b.cls=2", "b.txt<rgb.jpg");
        assertThatThrownBy(() -> Dataset.open(tar)).hasMessageContaining("a.tar: b has a .txt file that is not UTF-8");
        try (Dataset data = Dataset.open(tar, ReadOptions.defaults().withColumns("label"))) {
            assertThat(Fixtures.labels(data)).containsExactly(1, 2);
        }
    }

    @Test
    void namesOrSkipsEveryBadRecord() throws IOException {
        Path tar = tar(
                "a.tar",
                "a.jpg=junk",
                "a.cls=0",
                "b.jpg<rgb.jpg",
                "c.jpg<rgb.jpg",
                "c.cls=2",
                "d.jpg<rgb.jpg",
                "d.cls=cat");
        assertThatThrownBy(() -> Dataset.open(tar))
                .isInstanceOf(DataException.class)
                .hasMessageContainingAll(
                        "a.tar: a.jpg cannot be decoded",
                        "b has no file for the column \"label\"",
                        "d has the class \"cat\"");
        List<String> skipped = new ArrayList<>();
        try (Dataset data = Dataset.open(tar, ReadOptions.defaults().withSkipBad(skipped::add))) {
            assertThat(Fixtures.labels(data)).containsExactly(2);
        }
        assertThat(skipped).hasSize(3);
    }

    @Test
    void explainsWhatItCannotRead() throws IOException {
        byte[] whole = Files.readAllBytes(tar("whole.tar", "a.jpg<rgb.jpg", "a.cls=1", "b.jpg<rgb.jpg", "b.cls=1"));
        for (int length : new int[] {700, 2560, 2700}) {
            Path cut = Files.write(folder.resolve(length + ".tar"), Arrays.copyOf(whole, length));
            assertThatThrownBy(() -> Dataset.open(cut), "at %d", length).hasMessageContaining("is no intact tar file");
        }
        Path compressed = Files.write(folder.resolve("a.tar.gz"), new byte[] {0x1F, (byte) 0x8B});
        assertThatThrownBy(() -> Dataset.open(compressed)).hasMessageContaining("decompress it");
        Path none = tar("none.tar", "README=x");
        assertThatThrownBy(() -> Dataset.open(none)).hasMessageContaining("has no records");
    }

    /** Takes {@code NAME=TEXT} or {@code NAME<KIND} for each file. */
    private Path tar(String name, String... files) throws IOException {
        try (TarArchiveOutputStream out = new TarArchiveOutputStream(Files.newOutputStream(folder.resolve(name)))) {
            out.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
            for (String file : files) {
                String[] sides = file.split("[=<]", 2);
                byte[] content =
                        file.contains("<") ? Fixtures.kind(sides[1]) : sides[1].getBytes(StandardCharsets.UTF_8);
                TarArchiveEntry entry = new TarArchiveEntry(sides[0]);
                entry.setSize(content.length);
                entry.setModTime(0);
                out.putArchiveEntry(entry);
                out.write(content);
                out.closeArchiveEntry();
            }
        }
        return folder.resolve(name);
    }
}
