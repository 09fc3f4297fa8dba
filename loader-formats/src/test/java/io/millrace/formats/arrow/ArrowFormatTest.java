package io.millrace.formats.arrow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.Dataset;
import io.millrace.ReadOptions;
import io.millrace.WriteOptions;
import io.millrace.formats.Contents;
import io.millrace.formats.Damaging;
import io.millrace.formats.Fixtures;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import io.millrace.source.Access;
import io.millrace.source.Spans;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The fixtures come from pyarrow, Polars and Hugging Face, through {@code write_fixtures.py} beside them. */
class ArrowFormatTest {
    private static final ReadOptions DEFAULTS = ReadOptions.defaults();

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "plain.arrow",
                "plain.arrows",
                "plain-legacy.arrows",
                "plain-lz4.feather",
                "plain-zstd.feather",
                "mixed.arrow",
                "mixed-lz4.arrows"
            })
    void givesWhatTheSameTableGivesAsParquet(String name) throws IOException {
        try (Dataset parquet = Dataset.open(fixture(name.substring(0, 5) + ".parquet"))) {
            for (Access access : Access.values()) {
                try (Dataset arrow = Dataset.open(fixture(name), DEFAULTS.withAccess(access))) {
                    assertSame(arrow, parquet);
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "mixed"})
    void makesOneTableWithFilesOfOtherFormats(String table) throws IOException {
        Path parquet = fixture(table + ".parquet");
        try (Dataset both = Dataset.open(List.of(fixture(table + ".arrow"), parquet), DEFAULTS);
                Dataset twice = Dataset.open(List.of(parquet, parquet), DEFAULTS)) {
            assertSame(both, twice);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"mixed.arrow", "layouts.arrow"})
    void importingEveryColumnAsTheOutputGivesTheSame(String name) throws IOException {
        try (Dataset joined = Dataset.open(fixture(name));
                Dataset whole = Dataset.open(
                        fixture(name), inPlace().withOutput(folder.resolve("a.mill"), WriteOptions.defaults()))) {
            assertSame(whole, joined);
            assertThat(whole.chunks()).hasSize(1);
        }
    }

    @Test
    void readsInPlaceWithoutCopying() throws IOException {
        try (Dataset data = Dataset.open(fixture("plain.arrow"), inPlace())) {
            assertThat(data.schema())
                    .hasToString(
                            "id uint64, half float16, real float32, flag bool, name text, blob bytes, at int64, day int32, took int64,"
                                    + " tokens uint16[*], even float64[2], frames int8[*,2], words text[*], point.x float64, point.y text");
            assertThat(Contents.records(data).get(2))
                    .hasToString(
                            "{id=18446744073709551615, half=2.0, real=3.0, flag=1, name=, blob=61, at=253402300799999,"
                                    + " day=19783, took=3, tokens=[65535], even=[5.0, 6.0], frames=[[3, 4], [5, 6]], words=[d], point.x=3.0, point.y=c}");
            for (String name : List.of("id", "name", "blob", "tokens", "frames", "point.x")) {
                Spans spans = Spans.of(data.schema().column(name));
                spans.loadRange(data.source(), data.schema().indexOf(name), 0, 3);
                assertThat(spans.hasCopies()).as(name).isFalse();
            }
        }
    }

    @Test
    void importsOnlyTheColumnsThatNeedIt() throws IOException {
        try (Dataset data = Dataset.open(fixture("mixed.arrow"), inPlace().withColumns("turns.role", "n"))) {
            assertThat(Contents.records(data))
                    .hasToString("[{turns.role=[user, bot], n=1}, {turns.role=[], n=2}, {turns.role=[user], n=3}]");
        }
        try (Dataset data = Dataset.open(fixture("mixed.arrow"))) {
            assertThat(data.chunks()).extracting(Dataset.Chunk::records).containsExactly(2L, 1L);
            assertThat(Contents.column(data, "big")).hasToString("[9007199254740993, NaN, -1]");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            layouts.arrow | view    | text        | [short, , more than twelve bytes]
            layouts.arrow | windows | int64[*]    | [[9], [7, 8, 9], []]
            layouts.arrow | runs    | text        | [a, a, b]
            layouts.arrow | labels  | text[*]     | [[x, y], [], [x]]
            layouts.arrow | pairs   | float64[*]  | [[2.5, 3.5], [2.5, 3.5], [1.5]]
            layouts.arrow | tensor  | int8[2,1]   | [[[0], [1]], [[2], [3]], [[4], [5]]]
            layouts.arrow | vector  | float64[3]  | [[1.0, 2.0, 3.0], [0.0, 0.0, 7.0], [0.0, 0.0, 0.0]]
            deltas.arrows | kind    | text        | [a, b, a, c]
            polars.ipc    | name    | text        | [a, a name of many more bytes]
            polars.ipc    | kind    | text        | [on, off]
            polars.ipc    | wide    | text        | [-1, 1267650600228229401496703205376]
            polars.ipc    | tokens  | int64[*]    | [[1], [2, 3]]
            """)
    void readsTheLayoutsThatOnlyArrowHas(String name, String column, String signature, String values)
            throws IOException {
        try (Dataset data = Dataset.open(fixture(name))) {
            assertThat(data.schema().column(column).signature()).isEqualTo(signature);
            assertThat(Contents.column(data, column)).hasToString(values);
        }
    }

    @Test
    void refusesAUnionOrAnIntervalUnlessItIsLeftOut() throws IOException {
        Path file = fixture("union.arrow");

        assertThatThrownBy(() -> Dataset.open(file)).hasMessageContainingAll("\"either\"", "unions", "drop");
        assertThatThrownBy(() -> Dataset.open(file, DEFAULTS.withSetting("drop", "either")))
                .hasMessageContainingAll("\"span\"", "intervals");
        assertThatThrownBy(() -> Dataset.open(file, DEFAULTS.withColumns("m")))
                .hasMessageContaining("its columns are either, span, n");
        try (Dataset data = Dataset.open(file, DEFAULTS.withSetting("drop", "either,span"))) {
            assertThat(Contents.records(data)).hasToString("[{n=1}, {n=2}]");
        }
    }

    @Test
    void readsAHuggingFaceFolderInPlaceAndWithoutItsCaches() throws IOException {
        Path saved = savedCopy();
        Files.copy(saved.resolve("data-00000-of-00002.arrow"), saved.resolve("cache-0123456789abcdef.arrow"));

        for (boolean listed : List.of(true, false)) {
            try (Dataset data = Dataset.open(saved, inPlace())) {
                assertThat(data.schema()).hasToString("text text, label int64, input_ids int32[*], grid uint8[2,1]");
                assertThat(data.schema().column("label").classes()).containsExactly("cat", "dog");
                assertThat(Contents.column(data, "input_ids")).hasToString("[[1, 2], [3, 4], [5]]");
            }
            assertThat(Files.deleteIfExists(saved.resolve("state.json"))).isEqualTo(listed);
        }
    }

    @Test
    void refusesAHuggingFaceFolderThatLacksAFileOrHoldsSeveralSplits() throws IOException {
        Path saved = savedCopy();
        Files.delete(saved.resolve("data-00001-of-00002.arrow"));
        assertThatThrownBy(() -> Dataset.open(saved)).hasMessageContaining("lists \"data-00001-of-00002.arrow\"");

        Files.delete(saved.resolve("state.json"));
        Files.writeString(saved.resolve("dataset_info.json"), "{\"splits\": {\"train\": {}, \"test\": {}}}");
        assertThatThrownBy(() -> Dataset.open(saved)).hasMessageContainingAll("[train, test]", "*-train*.arrow");
    }

    @Test
    void partsThatDisagreeALittleAreOneTableWithTheirPartitions() throws IOException {
        write("kind=0/a.arrow", Schema.of(Column.of("x", ElementType.INT8), Column.of("y", ElementType.INT8)), 1);
        write(
                "kind=1/a.arrow",
                Schema.of(
                        Column.of("y", ElementType.INT8),
                        Column.of("x", ElementType.FLOAT32),
                        Column.of("z", ElementType.INT8)),
                1);
        write("kind=2/a.arrow", Schema.of(Column.of("y", ElementType.TEXT)), 0);

        try (Dataset data = Dataset.open(folder)) {
            assertThat(data.schema()).hasToString("x float32, y int8, z float64, kind int64");
            assertThat(Contents.records(data))
                    .hasToString("[{x=7.0, y=7, z=NaN, kind=0}, {x=7.0, y=7, z=7.0, kind=1}]");
        }
    }

    @Test
    void takesTheShapesAndTheOrderOfAModel() throws IOException {
        Schema model =
                Schema.of(Column.of("even", ElementType.FLOAT32, Column.VARIABLE), Column.of("id", ElementType.UINT64));

        try (Dataset data = Dataset.open(
                fixture("plain.arrow"), inPlace().withSchemaLike(model).withSetting("columns", "id,even"))) {
            assertThat(data.schema()).isEqualTo(model);
        }
    }

    @Test
    void aBadRowLeavesEveryColumn() throws IOException {
        List<String> skipped = new ArrayList<>();
        ReadOptions options = DEFAULTS.withColumns("day", "tokens")
                .withType("tokens", ElementType.UINT8)
                .withSkipBad(skipped::add);

        try (Dataset data = Dataset.open(fixture("plain.arrow"), options)) {
            assertThat(Contents.records(data)).hasToString("[{day=0, tokens=[1, 2, 3]}, {day=-1, tokens=[]}]");
        }
        assertThat(skipped).singleElement().asString().contains("record 2", "65535");
    }

    @Test
    void refusesAVectorTooVastToMakeDense() {
        assertThatThrownBy(() -> Dataset.open(Fixtures.resource("fuzz/arrow/vast-vector")))
                .hasMessageContaining("past the limit of 1048576");
    }

    @Test
    void refusesStreamsThatWereJoined() throws IOException {
        Path file = Files.copy(fixture("plain.arrows"), folder.resolve("twice.arrows"));
        Files.write(file, Files.readAllBytes(file), StandardOpenOption.APPEND);

        assertThatThrownBy(() -> Dataset.open(file)).hasMessageContaining("several streams were joined");
    }

    @ParameterizedTest
    @ValueSource(strings = {"layouts.arrow", "mixed-lz4.arrows"})
    void damageGivesAnErrorOrValuesFromTheFile(String name) throws IOException {
        Path file = Files.copy(fixture(name), folder.resolve(name));

        assertThat(Damaging.reading(file).every(67).flipEachByte(0x81).refused())
                .isPositive();
    }

    private static void assertSame(Dataset actual, Dataset expected) throws IOException {
        assertThat(actual.schema()).isEqualTo(expected.schema());
        assertThat(Contents.records(actual)).isEqualTo(Contents.records(expected));
        for (Column column : expected.schema().columns()) {
            if (column.type().isNumeric()) {
                assertThat(actual.statistics(column.name()).missing())
                        .as(column.name())
                        .isEqualTo(expected.statistics(column.name()).missing());
            }
        }
    }

    /** Returns options that leave nowhere to import to. */
    private ReadOptions inPlace() {
        return DEFAULTS.withTemporaryFolder(folder.resolve("absent"));
    }

    private void write(String name, Schema schema, int records) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        Fixtures.write(
                folder.resolve(name),
                schema,
                records,
                (writer, id) -> schema.columns()
                        .forEach(column -> writer.column(column.name()).put(7)));
    }

    private Path savedCopy() throws IOException {
        try (Stream<Path> files = Files.list(fixture("saved"))) {
            for (Path file : files.toList()) {
                Files.copy(file, folder.resolve(file.getFileName()));
            }
        }
        return folder;
    }

    private static Path fixture(String name) {
        return Fixtures.resource("arrow/" + name);
    }
}
