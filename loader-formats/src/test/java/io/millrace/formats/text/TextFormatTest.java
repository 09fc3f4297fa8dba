package io.millrace.formats.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.Dataset;
import io.millrace.ReadOptions;
import io.millrace.formats.Contents;
import io.millrace.formats.Fixtures;
import io.millrace.schema.ElementType;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TextFormatTest {
    private static final ReadOptions TEXT = ReadOptions.defaults().withFormat("text");
    private static final List<String> LINES = List.of("a, \"b", "", " größe ", "NA", "007", "");

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", "\r"})
    void givesEveryLineAsItIsHoweverTheFileWasSaved(String ending) throws IOException {
        String text = String.join(ending, LINES) + ending;

        assertThat(read(write(text, StandardCharsets.UTF_8), TEXT)).isEqualTo(LINES);
        assertThat(read(write("\ufeff" + text, StandardCharsets.UTF_8), TEXT)).isEqualTo(LINES);
        assertThat(read(write(text, StandardCharsets.UTF_16), TEXT)).isEqualTo(LINES);
        assertThat(read(write(text, StandardCharsets.ISO_8859_1), TEXT.withSetting("encoding", "latin1")))
                .isEqualTo(LINES);
        assertThat(read(Fixtures.gzip(folder.resolve("a.gz"), text.getBytes(StandardCharsets.UTF_8)), TEXT))
                .isEqualTo(LINES);
    }

    @Test
    void needsNoEndingAfterTheLastLine() throws IOException {
        assertThat(read(write("a\nb", StandardCharsets.UTF_8), TEXT)).containsExactly("a", "b");
        assertThat(read(write("a", StandardCharsets.UTF_8), TEXT)).containsExactly("a");
        assertThat(read(write("", StandardCharsets.UTF_8), TEXT)).isEmpty();
    }

    @Test
    void aStrayCarriageReturnEndsNoLineEvenWhereTheFileIsCut() throws IOException {
        List<String> lines = IntStream.range(0, 300)
                .mapToObj(line -> line + "\rx".repeat(line == 9 ? 1 << 20 : line * 9))
                .toList();

        assertThat(read(write(String.join("\n", lines), StandardCharsets.UTF_8), TEXT)
                        .equals(lines))
                .isTrue();
    }

    @Test
    void namesOrSkipsALineInAnotherEncoding() throws IOException {
        Path file = write("a\ngröße\nb\n", StandardCharsets.ISO_8859_1);

        assertThatThrownBy(() -> Dataset.open(file, TEXT)).hasMessageContainingAll("line 2", "the setting encoding");
        assertThat(read(file, TEXT.withSkipBad(fault -> {}))).containsExactly("a", "b");
        assertThat(read(file, TEXT.withType("text", ElementType.BYTES))).containsExactly("61", "6772f6df65", "62");
    }

    @Test
    void readsAFolderAsOneTableWithItsPartitions() throws IOException {
        Files.writeString(Files.createDirectory(folder.resolve("lang=de")).resolve("a.txt"), "ja");
        Files.writeString(Files.createDirectory(folder.resolve("lang=en")).resolve("a.txt"), "yes\nno\n");

        try (Dataset data = Dataset.open(folder, TEXT)) {
            assertThat(Contents.records(data))
                    .hasToString("[{text=ja, lang=de}, {text=yes, lang=en}, {text=no, lang=en}]");
        }
    }

    private Path write(String text, Charset charset) throws IOException {
        return Files.writeString(folder.resolve("a.txt"), text, charset);
    }

    private static List<Object> read(Path file, ReadOptions options) throws IOException {
        try (Dataset data = Dataset.open(file, options)) {
            return Contents.column(data, "text");
        }
    }
}
