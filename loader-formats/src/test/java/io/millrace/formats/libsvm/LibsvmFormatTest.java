package io.millrace.formats.libsvm;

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
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LibsvmFormatTest {
    private static final ReadOptions DEFAULTS = ReadOptions.defaults();

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1,3 1:0.5 4:1/2,5 2:0.25/0,1 3:2       | label int64[*], features sparse float64[*,5] | [[1, 3], [2, 5], [0, 1]] | 1:0.5 4:1.0/2:0.25/3:2.0
            +1 0:1e-3  2:-.5 /-1/                  | label int64, features sparse float64[*,3]    | [1, -1]                  | 0:0.001 2:-0.5/
            //# a, b/2.5 7:nan 1:-inf # c 9:1//3   | label float64, features sparse float64[*,8]  | [2.5, 3.0]               | 7:NaN 1:-Infinity/
            1 1:1/ 2:1                             | label int64[*], features sparse float64[*,3] | [[1], []]                | 1:1.0/2:1.0
            """)
    void readsLabelsAndFeaturesAsTheyAreWritten(String text, String schema, String labels, String features)
            throws IOException {
        for (String ending : List.of("\n", "\r\n")) {
            byte[] bytes = text.replace("/", ending).getBytes(StandardCharsets.UTF_8);
            for (Path file : List.of(
                    Files.write(folder.resolve("a9a"), bytes), Fixtures.gzip(folder.resolve("a.txt.gz"), bytes))) {
                try (Dataset data = Dataset.open(file)) {
                    assertThat(data.schema()).hasToString(schema);
                    assertThat(Contents.column(data, "label")).hasToString(labels);
                    assertThat(features(data)).isEqualTo(features);
                }
            }
        }
    }

    @Test
    void keepsQueryIds() throws IOException {
        try (Dataset data = Dataset.open(write("a.svm", "3 qid:9007199254740993 1:1\n2 1:1\n1 qid:2\n"))) {
            assertThat(Contents.column(data, "qid")).hasToString("[9007199254740993, NaN, 2]");
        }
    }

    @Test
    void filesOfManyPiecesAreOneDataset() throws IOException {
        Path first = write("a.svm", "1 1:0.5 2:0.25\n".repeat(40_000) + "0 3:1\n");

        try (Dataset data = Dataset.open(List.of(first, write("b.svm", "0.5 9:2")), DEFAULTS)) {
            assertThat(data.schema()).hasToString("label float64, features sparse float64[*,10]");
            assertThat(features(data.slice(39_999, data.size()))).isEqualTo("1:0.5 2:0.25/3:1.0/9:2.0");
        }
    }

    @Test
    void takesTheDimensionFromASettingOrAModel() throws IOException {
        Path file = write("a.svm", "1 1:0.5 3:1\n");
        Schema model = Schema.of(
                Column.of("label", ElementType.UINT8, Column.VARIABLE),
                Column.sparse("features", ElementType.FLOAT32, 7));

        try (Dataset shifted =
                        Dataset.open(file, DEFAULTS.withSetting("base", "1").withSetting("dimension", "3"));
                Dataset alike = Dataset.open(file, DEFAULTS.withSchemaLike(model))) {
            assertThat(features(shifted)).isEqualTo("0:0.5 2:1.0");
            assertThat(alike.schema()).isEqualTo(model);
        }
        assertThatThrownBy(() -> Dataset.open(file, DEFAULTS.withSetting("dimension", "3")))
                .hasMessageContaining("\"3:1\" is outside the features from 0 to 2");
    }

    @Test
    void listsEveryBadLineOrLeavesThemOutOfTypesAndRecords() throws IOException {
        Path file = write(
                "a.svm",
                "1 1:1\n0.5,2 99:1 x\ncat 1:1\n1 2:1e999\n1 2:1,5\n1 4294967297:1\n9007199254740993 1:1\n1 2:\n0 2:2\n");
        List<String> skipped = new ArrayList<>();

        assertThatThrownBy(() -> Dataset.open(file))
                .hasMessageContainingAll(
                        "7 faults", "line 2: \"x\" is no feature", "line 3: \"cat\" is no label", "line 8");
        try (Dataset data = Dataset.open(file, DEFAULTS.withSkipBad(skipped::add))) {
            assertThat(data.schema()).hasToString("label int64, features sparse float64[*,3]");
            assertThat(features(data)).isEqualTo("1:1.0/2:2.0");
        }
        assertThat(skipped).hasSize(7);
    }

    private Path write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    private static String features(Dataset data) {
        return LongStream.range(0, data.size())
                .mapToObj(id -> data.record(id).value("features"))
                .map(value -> IntStream.range(0, value.count())
                        .mapToObj(entry -> value.sparseIndex(entry) + ":" + value.getDouble(entry))
                        .collect(Collectors.joining(" ")))
                .collect(Collectors.joining("/"));
    }
}
