package io.millrace.formats.raw;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.Dataset;
import io.millrace.ReadOptions;
import io.millrace.formats.Contents;
import io.millrace.formats.Fixtures;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RawFormatTest {
    private static final byte[] BYTES = HexFormat.of().parseHex("01000200ffff040005000600");
    private static final ReadOptions TOKENS =
            ReadOptions.defaults().withFormat("raw").withType("data", ElementType.UINT16);

    @TempDir
    Path folder;

    private Path file;

    @BeforeEach
    void write() throws IOException {
        file = Files.write(folder.resolve("train.bin"), BYTES);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            offset=0             | [1, 2, 65535, 4, 5, 6]
            shape=3              | [[1, 2, 65535], [4, 5, 6]]
            shape=2x1 offset=4   | [[[65535], [4]], [[5], [6]]]
            shape=2,2 records=1  | [[[1, 2], [65535, 4]]]
            order=big offset=8   | [1280, 1536]
            offset=12            | []
            """)
    void readsInPlaceAsTheSettingsSay(String settings, String values) throws IOException {
        try (Dataset data = Dataset.open(file, with(settings).withTemporaryFolder(folder.resolve("absent")))) {
            assertThat(Contents.column(data, "data")).hasToString(values);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            shape=4           | and 4 bytes more; check the type, shape and offset, or leave the rest out with the setting records=1
            offset=13         | has only 12 bytes
            records=7         | has only 12 bytes
            offset=-1         | takes whole numbers
            shape=0           | sizes above 0
            shape=65536,65536 | limit of 1 GiB
            order=middle      | little or big
            """)
    void refusesSettingsThatDoNotFit(String settings, String words) {
        assertThatThrownBy(() -> Dataset.open(file, with(settings))).hasMessageContaining(words);
    }

    @Test
    void asksForTheFormatAndTheType() {
        assertThatThrownBy(() -> Dataset.open(file)).hasMessageContaining("the format raw");
        assertThatThrownBy(() -> Dataset.open(file, ReadOptions.defaults().withFormat("raw")))
                .hasMessageContaining("give the column data their type");
    }

    @Test
    void takesTypeAndShapeFromAModel() throws IOException {
        Schema model = Schema.of(Column.of("data", ElementType.INT16, 3));

        try (Dataset data =
                Dataset.open(file, ReadOptions.defaults().withFormat("raw").withSchemaLike(model))) {
            assertThat(Contents.column(data, "data")).hasToString("[[1, 2, -1], [4, 5, 6]]");
        }
    }

    @Test
    void unpacksAFileOnlyIfItsNameSaysSo() throws IOException {
        Path packed = Fixtures.gzip(folder.resolve("train.bin.gz"), BYTES);
        Files.write(file, HexFormat.of().parseHex("1f8b"));

        try (Dataset unpacked = Dataset.open(packed, TOKENS);
                Dataset plain = Dataset.open(file, TOKENS)) {
            assertThat(Contents.column(unpacked, "data")).hasToString("[1, 2, 65535, 4, 5, 6]");
            assertThat(Contents.column(plain, "data")).containsExactly(0x8b1fL);
        }
    }

    private static ReadOptions with(String settings) {
        ReadOptions options = TOKENS;
        for (String setting : settings.split(" ", -1)) {
            options = options.withSetting(
                    setting.substring(0, setting.indexOf('=')), setting.substring(setting.indexOf('=') + 1));
        }
        return options;
    }
}
