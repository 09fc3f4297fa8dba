package io.millrace.formats.numpy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.Dataset;
import io.millrace.ReadOptions;
import io.millrace.formats.Contents;
import io.millrace.formats.Damaging;
import io.millrace.formats.Fixtures;
import io.millrace.schema.Attribute;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import io.millrace.source.Access;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.zip.ZipEntry;
import org.apache.commons.compress.archivers.zip.Zip64Mode;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The fixtures come from NumPy itself, through {@code write_fixtures.py} beside them. */
class NumpyFormatsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            bool.npy       | data bool              | [{data=1}, {data=0}]
            complex.npy    | data float32[2]        | [{data=[1.0, 2.0]}, {data=[3.0, -4.0]}]
            unicode.npy    | data text[2]           | [{data=[a, é温]}, {data=[, 😀x]}]
            ascii.npy      | data text              | [{data=ab}, {data=}, {data=é}]
            scalar.npy     | data float64           | [{data=2.5}]
            empty.npy      | data float32[3]        | []
            subarrays.npy  | a int32[2,2]           | [{a=[[0, 1], [2, 3]]}, {a=[[4, 5], [6, 7]]}]
            hollow.npy     | data float32[0]        | [{data=[]}, {data=[]}]
            version3.npy   | 温度 uint8             | [{温度=1}, {温度=2}]
            stored.npz     | x float32[2], y uint8  | [{x=[0.0, 1.0], y=7}, {x=[12.0, 13.0], y=9}]
            compressed.npz | x float32[2], y uint8  | [{x=[0.0, 1.0], y=7}, {x=[12.0, 13.0], y=9}]
            grid.npy       | a uint8[2,2], b int32[2,2] | \
            [{a=[[0, 1], [2, 3]], b=[[0, -1], [-2, -3]]}, {a=[[4, 5], [6, 7]], b=[[-4, -5], [-6, -7]]}]
            table.npy      | id uint8, at.x float32, at.y float32, it's int16[2], tag text | \
            [{id=1, at.x=0.5, at.y=1.5, it's=[2, 3], tag=é}, {id=4, at.x=2.5, at.y=3.5, it's=[5, 6], tag=ok}]
            """)
    void readsWhatNumpyWroteWithEveryAccess(String name, String schema, String records) throws IOException {
        Path file = fixture(name);
        for (Access access : Access.values()) {
            try (Dataset data = Dataset.open(file, ReadOptions.defaults().withAccess(access))) {
                assertThat(data.schema()).hasToString(schema);
                assertThat(Contents.records(data)).hasToString(records);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"cube.npy", "fortran.npy", "version2.npy"})
    void showsEveryOrderAndVersionRowMajor(String name) throws IOException {
        assertThat(records(fixture(name), ReadOptions.defaults()))
                .isEqualTo("[{data=[[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11]]},"
                        + " {data=[[12, 13, 14, 15], [16, 17, 18, 19], [20, 21, 22, 23]]}]");
    }

    @ParameterizedTest
    @CsvSource({
        "i1, int8, -128, 127",
        "u1, uint8, 0, 255",
        "i2, int16, -32768, 32767",
        "u2, uint16, 0, 65535",
        "i4, int32, -2147483648, 2147483647",
        "u4, uint32, 0, 4294967295",
        "i8, int64, -9223372036854775808, 9223372036854775807",
        "u8, uint64, 0, 18446744073709551615",
        "f2, float16, -0.5, 1024.0",
        "f4, float32, -0.5, 1024.0",
        "f8, float64, -0.5, 1024.0"
    })
    void readsEveryNumberTypeInBothByteOrders(String code, String type, String low, String high) throws IOException {
        try (Dataset data = Dataset.open(fixture("types.npz"), arrays("little_" + code + ",big_" + code))) {
            assertThat(data.schema().column("big_" + code).signature()).isEqualTo(type + "[2]");
            assertThat(Contents.column(data, "big_" + code))
                    .isEqualTo(Contents.column(data, "little_" + code))
                    .last()
                    .hasToString("[" + low + ", " + high + "]");
        }
    }

    @Test
    void reordersAFortranArrayOfSeveralTiles() throws IOException {
        int rows = 2500;
        int width = 1000;
        ByteBuffer items = ByteBuffer.allocate(rows * width * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        for (int i = 0; items.hasRemaining(); i++) {
            items.putInt(i % rows * width + i / rows);
        }
        Path file = npy("{'descr': '<i4', 'fortran_order': True, 'shape': (2500L, 1000L), }", items.array());
        try (Dataset data = Dataset.open(file)) {
            for (int row = 0; row < rows; row++) {
                assertThat(data.record(row).value("data").getInt(row % width)).isEqualTo(row * width + row % width);
            }
        }
    }

    @Test
    void locatesFieldsTogetherOnlyIfBothLieInPlace() throws IOException {
        try (Dataset table = Dataset.open(fixture("table.npy"));
                Dataset archive = Dataset.open(fixture("stored.npz"))) {
            assertThat(table.source().distance(3, 1)).hasValue(-8);
            assertThat(table.source().distance(1, 2)).isEmpty();
            assertThat(archive.source().distance(0, 1)).isEmpty();
        }
    }

    @Test
    void readsBytesAndBfloat16OnceTheTypeIsGiven() throws IOException {
        Path binary = fixture("binary.npy");
        assertThatThrownBy(() -> records(binary, ReadOptions.defaults())).hasMessageContaining("the type bytes");
        assertThat(records(binary, ReadOptions.defaults().withType("data", ElementType.BYTES)))
                .isEqualTo("[{data=ff0001}]");
        assertThat(records(fixture("bfloat16.npy"), ReadOptions.defaults().withType("data", ElementType.BFLOAT16)))
                .isEqualTo("[{data=1.5}]");
    }

    @Test
    void aTimeIsItsIntegerAndUnitAndNatIsMissing() throws IOException {
        try (Dataset dates = Dataset.open(fixture("dates.npy"));
                Dataset times = Dataset.open(fixture("times.npy"))) {
            assertThat(dates.schema().column("data").unit()).contains("days since 1970-01-01");
            assertThat(dates.record(0).value("data").getLong(0)).isEqualTo(18262);
            assertThat(times.schema().column("at").unit()).contains("nanoseconds since 1970-01-01");
            assertThat(times.schema().column("took").unit()).contains("periods of 15 minutes");
            assertThat(times.record(0).value("at").getLong(0)).isEqualTo(1_709_294_400_000_000_000L);
            assertThat(times.statistics("at").missing()).isEqualTo(1);
            assertThat(times.record(1).value("took").isMissing(0)).isTrue();
        }
    }

    @ParameterizedTest
    @CsvSource({"objects.npy, object array", "bfloat16.npy, bfloat16", "splits.npz, notes"})
    void refusesByNameWhatNoColumnHolds(String name, String words) {
        assertThatThrownBy(() -> Dataset.open(fixture(name)))
                .isInstanceOf(DataException.class)
                .hasMessageContainingAll(name, words);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            '<f4'                      ; (4611686018427387904, 4)     ; the limit is
            '<f4'                      ; (1, 65536, 65536)            ; 1 GiB
            '<U999999999'              ; (1,)                         ; 1 GiB
            '<f4'                      ; (1000000000,)                ; cut short
            '<f4'                      ; (-1,)                        ; expected a value
            [('a','|u1'),('a','|u1')]  ; (0,)                         ; two columns
            """)
    void refusesImpossibleHeaders(String descr, String shape, String words) throws IOException {
        Path file = npy("{'descr': " + descr + ", 'fortran_order': False, 'shape': " + shape + "}", new byte[8]);
        assertThatThrownBy(() -> Dataset.open(file))
                .isInstanceOf(DataException.class)
                .hasMessageContaining(words);
    }

    @Test
    void refusesEndlessNesting() {
        assertThatThrownBy(() -> Dataset.open(npy("[".repeat(60_000), new byte[0])))
                .isInstanceOf(DataException.class)
                .hasMessageContaining("nesting");
    }

    @Test
    void neverDropsASecondArraySavedToTheSameFile() throws IOException {
        Path file = fixture("cube.npy");
        Files.write(file, Files.readAllBytes(file), StandardOpenOption.APPEND);
        assertThatThrownBy(() -> Dataset.open(file)).hasMessageContaining("further array at byte 176");
    }

    @Test
    void choosesAmongArraysOfDifferentLengthsAndKeepsScalarsAsAttributes() throws IOException {
        Path file = fixture("splits.npz");
        assertThatThrownBy(() -> Dataset.open(file, arrays("x_train,y_train,x_test")))
                .hasMessageContainingAll("2 in x_train,y_train; 1 in x_test", "arrays=x_train,y_train");
        assertThatThrownBy(() -> Dataset.open(file, arrays("x")))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("its arrays are x_train, y_train");
        try (Dataset data = Dataset.open(file, arrays("x_test, classes, name"))) {
            assertThat(Contents.records(data)).hasToString("[{x_test=5}]");
            assertThat(data.schema().attributes())
                    .isEqualTo(Map.of("classes", Attribute.of(10), "name", Attribute.of("digits")));
        }
    }

    @Test
    void readsAZip64ArchiveInPlaceAndVerifiesItsChecksums() throws IOException {
        Path file = folder.resolve("large.npz");
        try (ZipArchiveOutputStream zip = new ZipArchiveOutputStream(file)) {
            zip.setUseZip64(Zip64Mode.Always);
            zip.setMethod(ZipEntry.STORED);
            zip.putArchiveEntry(new ZipArchiveEntry("words.npy"));
            zip.write(Files.readAllBytes(fixture("ascii.npy")));
            zip.closeArchiveEntry();
        }
        ReadOptions nowhereToCopy = ReadOptions.defaults().withTemporaryFolder(folder.resolve("absent"));
        try (Dataset data = Dataset.open(file, nowhereToCopy)) {
            assertThat(Contents.column(data, "words")).containsExactly("ab", "", "é");
            assertThat(data.verify()).isEmpty();
        }
        String changed = Files.readString(file, StandardCharsets.ISO_8859_1).replace("\nab", "\nax");
        try (Dataset data =
                Dataset.open(Files.writeString(folder.resolve("bad"), changed, StandardCharsets.ISO_8859_1))) {
            assertThat(data.verify()).singleElement().asString().contains("words.npy", "CRC-32");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"table.npy", "fortran.npy", "stored.npz", "compressed.npz"})
    void damageGivesAnErrorOrValuesFromTheFile(String name) throws IOException {
        Damaging damaging = Damaging.reading(fixture(name));
        assertThat(damaging.flipEachByte(0x01, 0xFF).refused()).isPositive();
        assertThat(damaging.cutAtEachLength().unnoticed()).isZero();
    }

    private static ReadOptions arrays(String names) {
        return ReadOptions.defaults().withSetting("arrays", names);
    }

    private static String records(Path file, ReadOptions options) throws IOException {
        try (Dataset data = Dataset.open(file, options)) {
            return Contents.records(data).toString();
        }
    }

    private Path npy(String dict, byte[] items) throws IOException {
        ByteBuffer file = ByteBuffer.allocate(10 + dict.length() + items.length).order(ByteOrder.LITTLE_ENDIAN);
        file.put("\223NUMPY\1\0".getBytes(StandardCharsets.ISO_8859_1)).putShort((short) dict.length());
        file.put(dict.getBytes(StandardCharsets.ISO_8859_1)).put(items);
        return Files.write(folder.resolve("made.npy"), file.array());
    }

    private Path fixture(String name) throws IOException {
        return Files.write(folder.resolve(name), Files.readAllBytes(Fixtures.resource("numpy/" + name)));
    }
}
