package io.millrace.formats.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.millrace.Dataset;
import io.millrace.formats.Fixtures;
import io.millrace.formats.internal.table.TableTests;
import io.millrace.schema.Attribute;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.agrona.DirectBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The files were written by pyarrow; {@code generate.py} beside them has their values. */
class ParquetImportTest extends TableTests {
    @Test
    void keepsEveryTypeAndItsExtremes() throws IOException {
        Imported table = read(fixture("types"), options());
        for (ElementType type : ElementType.values()) {
            if (type != ElementType.BFLOAT16) {
                assertThat(table.schema().column(type.toString()).type()).isEqualTo(type);
            }
            if (type.isInteger() && type != ElementType.UINT64 && type != ElementType.BOOL) {
                assertThat(table.column(type.toString())).containsExactly(type.min(), type.max());
            }
        }
        assertThat(table.column("uint64")).containsExactly(0L, new BigInteger("18446744073709551615"));
        assertThat(table.column("float16")).containsExactly(-1.5, 65504.0);
        assertThat(table.column("float32")).containsExactly((double) 0.1f, Double.NaN);
        assertThat(table.column("float64")).containsExactly(0.1, Double.NEGATIVE_INFINITY);
        assertThat(table.column("bool")).containsExactly(1L, 0L);
        assertThat(table.column("text")).containsExactly("007", "Zoë");
        assertThat(table.column("category")).containsExactly("b", "a");
        assertThat(table.column("bytes")).containsExactly("ff00", "");
        assertThat(table.missing()).isEmpty();
    }

    @Test
    void losesNoDigitOfDecimalsAndTimestamps() throws IOException {
        Imported table = read(fixture("types"), options());
        assertThat(table.column("price")).containsExactly(-12.34, 0.1);
        assertThat(table.column("whole")).containsExactly((1L << 53) + 1, 1L);
        assertThat(table.column("precise")).containsExactly("0.123456789012345678", "1.000000000000000000");
        assertThat(table.column("day")).containsExactly(19_000L, -1L);
        assertThat(table.column("instant"))
                .containsExactly(1_700_000_000_123_456_789L, -1L)
                .isEqualTo(read(fixture("int96"), options()).column("instant"));
        assertThat(table.schema().column("instant").attributes())
                .containsEntry("unit", Attribute.of("nanoseconds since 1970-01-01 UTC"));
    }

    @Test
    void refusesATimestampInAnotherUnitThanTheTrainingFile() throws IOException {
        Schema training = read(fixture("types"), options()).schema();
        assertRefused(() -> read(fixture("int96"), options().withSchemaLike(training)), "\"instant\"", "unit");
    }

    @Test
    void convertsToTheTypesThatAreAskedFor() throws IOException {
        Path path = fixture("types");
        assertThat(read(path, options().withType("precise", ElementType.FLOAT64))
                        .column("precise"))
                .containsExactly(Double.valueOf("0.123456789012345678"), 1.0);
        assertRefused(() -> read(path, options().withType("int16", ElementType.INT8)), "record 0", "\"int16\"");
        assertRefused(() -> read(path, options().withType("bytes", ElementType.TEXT)), "record 0", "UTF-8");
    }

    @Test
    void followsTheRuleForMissingValues() throws IOException {
        Path path = fixture("nulls");
        assertThat(read(path, options()).column("large")).containsExactly(9007199254740993L, Double.NaN);
        Imported table = read(path, options().withType("large", ElementType.TEXT));
        assertThat(table.types())
                .isEqualTo("int float64, float float32, bool float64, text text, nothing float64, large text");
        assertThat(table.records().get(1).values()).containsExactly(Double.NaN, 2.5, Double.NaN, "NA", Double.NaN, "");
        assertThat(table.column("large")).startsWith("9007199254740993");
        assertThat(table.missing()).isEqualTo(Map.of("int", 1L, "float", 1L, "bool", 1L, "nothing", 2L));
    }

    @Test
    void readsListsStructsAndMaps() throws IOException {
        Path path = fixture("nested");
        assertThat(read(path, options()).column("ragged"))
                .containsExactly(List.of("[1]"), List.of("[1]", "[2,3]"), List.of());
        Imported table = read(path, options("drop=ragged"));
        assertThat(table.types())
                .isEqualTo("fixed float32[2], large uint16[*], holes float64[2], matrix int64[*,2], words text[*], "
                        + "point.x int64, point.tag.name text, turns.role text[*], counts.key text[*], "
                        + "counts.value int32[*]");
        assertThat(table.records().stream().map(record -> record.values().toString()))
                .containsExactly(
                        "[[1.0, 2.0], [1], [1.0, NaN], [[1, 2], [3, 4]], [a, b], 1, p, [a, b], [k], [1]]",
                        "[[3.0, 4.0], [], [NaN, NaN], [], [c], 2, , [], [], []]",
                        "[[5.0, 6.0], [], [3.0, 4.0], [[5, 6]], [], 3, q, [c], [l, m], [2, 3]]");
        assertThat(read(path, options("columns=point")).types()).isEqualTo("point.x int64, point.tag.name text");
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "snappy", "gzip", "zstd", "lz4", "brotli"})
    void readsEveryPageAndRowGroup(String codec) throws IOException {
        assertThat(read(fixture(codec), options()).records())
                .isEqualTo(LongStream.range(0, 300)
                        .mapToObj(row -> Map.of(
                                "id",
                                row,
                                "word",
                                "w" + row % 7,
                                "half",
                                row == 299 ? Double.NaN : row / 2.0,
                                "list",
                                Collections.nCopies((int) row % 3, row)))
                        .toList());
    }

    @Test
    void readsBoolsInRuns() throws IOException {
        assertThat(read(fixture("bool-runs"), options()).column("x"))
                .isEqualTo(LongStream.range(0, 3000)
                        .mapToObj(row -> row < 1500 || row % 3 == 0 ? 1L : 0L)
                        .toList());
    }

    @Test
    void keepsTheColumnsOfAFileWithoutRows() throws IOException {
        Imported table = read(fixture("empty"), options());
        assertThat(table.types()).isEqualTo("x int16");
        assertThat(table.records()).isEmpty();
    }

    @Test
    void readsWhatSparkAndDuckDbWrite() throws IOException {
        Imported times = read(saved("spark-null-timestamp"), options());

        assertThat(times.column("t")).containsExactly(1_704_164_645_678_000_000L, Double.NaN);
        assertThat(read(saved("spark-lz4"), options()).column("id")).containsExactly(0L, 1L, 2L, 3L, 4L, 5L);
        assertThat(read(saved("duckdb-0.5.1"), options()).column("a")).containsExactly(0L, 1L, 2L);
        assertThat(read(saved("dec"), options()).column("b")).startsWith("0.000000000000000000");
        assertThat(read(saved("spark-vector"), options()).column("features"))
                .containsExactly(List.of(1.0, 2.0, 3.0, 4.0), List.of(0.0, 0.0, 0.0, 7.0));
    }

    @Test
    void countsTimestampsPastTheReachOfNanosecondsInMicroseconds() throws IOException {
        Imported table = read(fixture("int96-far"), options());

        assertThat(table.column("t")).containsExactly(1L, 253_402_214_400_000_000L, Double.NaN);
        assertThat(table.schema().column("t").unit()).contains("microseconds since 1970-01-01");
    }

    @Test
    void readsWhatHuggingFaceWrites() throws IOException {
        Imported chat = read(saved("hf-chat-tools"), options());

        assertThat(chat.column("messages.role")).containsExactly(List.of("user", "assistant"));
        assertThat(chat.column("messages.tool_calls")).containsExactly(List.of("null", "[{\"name\":\"f\"}]"));
        assertThat(read(saved("null-inner"), options()).column("x")).containsExactly(List.of("null"));
        assertThat(read(saved("hf-image"), options()).schema().column("label").classes())
                .containsExactly("cat", "dog");
    }

    @Test
    void inventsNoElementsForAPartWhoseListsAreAllEmpty() throws IOException {
        Imported table = read(List.of(fixture("no-structs"), fixture("structs")), options());

        assertThat(table.types()).isEqualTo("x.a int64[*]");
        assertThat(table.column("x.a")).containsExactly(List.of(), List.of(1L));
    }

    @Test
    void saysThatAFileIsEncryptedAlthoughItsFooterIsPlain() {
        assertRefused(() -> read(fixture("encrypted"), options()), "it is encrypted");
    }

    private static Path saved(String name) {
        return Fixtures.resource("io/millrace/formats/tables/" + name + ".parquet");
    }

    @Test
    void refusesAFileCutShortOrFailingItsChecksum() throws IOException {
        Path path = fixture("none");
        byte[] bytes = Files.readAllBytes(path);
        assertRefused(() -> read(Files.write(path, Arrays.copyOf(bytes, 1000)), options()), "cut short");
        bytes[100] ^= 1;
        assertRefused(() -> read(Files.write(path, bytes), options()), "column \"id\"", "checksum");
    }

    @ParameterizedTest
    @ValueSource(strings = {"snappy", "zstd", "types"})
    void reportsDamageAsBadData(String name) throws IOException {
        Path path = fixture(name);
        byte[] intact = Files.readAllBytes(path);
        Random random = new Random(3);
        int refusals = 0;
        for (int trial = 0; trial < 100; trial++) {
            byte[] bytes = intact.clone();
            bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
            Files.write(path, bytes);
            Throwable failure =
                    catchThrowable(() -> Dataset.open(path, options()).close());
            if (failure != null) {
                assertThat(failure).as("trial %d", trial).isInstanceOf(DataException.class);
                refusals++;
            }
        }
        assertThat(refusals).isPositive();
    }

    @Test
    void saysWhatToAddIfTheLibraryIsAbsent() throws Exception {
        URL[] classPath = Stream.of(Dataset.class, ParquetFormat.class, DirectBuffer.class)
                .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
                .toArray(URL[]::new);
        Path path = fixture("types");
        try (URLClassLoader bare = new URLClassLoader(classPath, ClassLoader.getPlatformClassLoader())) {
            Class<?> options = bare.loadClass(options().getClass().getName());
            Class<?> format = bare.loadClass(ParquetFormat.class.getName());
            Object parquet = format.getConstructor().newInstance();
            Object defaults = options.getMethod("defaults").invoke(null);
            assertThatThrownBy(
                            () -> format.getMethod("open", Path.class, options).invoke(parquet, path, defaults))
                    .cause()
                    .hasMessageContaining("blue.strategic.parquet:parquet-floor");
        }
    }

    private Path fixture(String name) throws IOException {
        Path path = folder.resolve(name);
        try (InputStream in = getClass().getResourceAsStream(name + ".parquet")) {
            Files.copy(in, path, StandardCopyOption.REPLACE_EXISTING);
        }
        return path;
    }
}
