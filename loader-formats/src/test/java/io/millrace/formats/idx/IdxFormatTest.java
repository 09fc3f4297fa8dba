package io.millrace.formats.idx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.Dataset;
import io.millrace.ReadOptions;
import io.millrace.formats.Contents;
import io.millrace.formats.Damaging;
import io.millrace.formats.Fixtures;
import io.millrace.schema.DataException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IdxFormatTest {
    private static final String IMAGES = "00000803 00000002 00000001 00000003 010203 fdfeff";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            00000801 00000002 07ff                     | uint8      | [7, 255]
            00000901 00000002 07ff                     | int8       | [7, -1]
            00000b02 00000001 00000002 0102 fffe       | int16[2]   | [[258, -2]]
            00000c01 00000002 00010203 fffffffe        | int32      | [66051, -2]
            00000d01 00000001 3fc00000                 | float32    | [1.5]
            00000e01 00000001 c004000000000000         | float64    | [-2.5]
            00000803 00000000 0000001c 0000001c        | uint8[28,28] | []
            """)
    void readsEveryTypeWhateverTheFileIsCalled(String hex, String signature, String values) throws IOException {
        for (Path file : List.of(plain("a", hex), gzipped("b", hex))) {
            try (Dataset data = Dataset.open(file)) {
                assertThat(data.schema()).hasToString("data " + signature);
                assertThat(Contents.column(data, "data")).hasToString(values);
            }
        }
    }

    @Test
    void unpacksWithProgressAndLeavesNoFileBehind(@TempDir Path temporary) throws IOException {
        List<Long> left = new ArrayList<>();
        ReadOptions options = ReadOptions.defaults()
                .withTemporaryFolder(temporary)
                .withProgress((task, done, total) -> left.add(total - done));
        Dataset.open(gzipped("images.gz", IMAGES), options).close();
        assertThat(left).endsWith(0L);
        assertThatThrownBy(() -> Dataset.open(gzipped("long.gz", IMAGES + "00"), options))
                .isInstanceOf(DataException.class)
                .hasMessageContaining("long.gz should unpack to 22 bytes but gives more");
        assertThat(temporary).isEmptyDirectory();
    }

    @Test
    void givesBothLengthsOfAFileCutShort() {
        assertThatThrownBy(() -> Dataset.open(plain("cut", "00000801 00000009 0102")))
                .isInstanceOf(DataException.class)
                .hasMessageContaining("calls for 17 bytes but it has 10");
    }

    @Test
    void noticesAllDamageToAPlainFileButThatToItsValuesAndTheirSign() throws IOException {
        Damaging damaging = Damaging.reading(plain("images-idx3-ubyte", IMAGES));
        assertThat(damaging.flipEachByte(0x01, 0xFF).unnoticed()).isEqualTo(6 * 2 + 1);
        assertThat(damaging.cutAtEachLength().unnoticed()).isZero();
    }

    @Test
    void noticesAllDamageToAGzippedFile() throws IOException {
        Damaging damaging = Damaging.reading(gzipped("images-idx3-ubyte.gz", IMAGES));
        assertThat(damaging.flipEachByte(0x01, 0xFF).unnoticed()).isZero();
        assertThat(damaging.cutAtEachLength().unnoticed()).isZero();
    }

    private Path plain(String name, String hex) throws IOException {
        return Files.write(folder.resolve(name), bytes(hex));
    }

    private Path gzipped(String name, String hex) throws IOException {
        return Fixtures.gzip(folder.resolve(name), bytes(hex));
    }

    private static byte[] bytes(String hex) {
        return HexFormat.of().parseHex(hex.replace(" ", ""));
    }
}
