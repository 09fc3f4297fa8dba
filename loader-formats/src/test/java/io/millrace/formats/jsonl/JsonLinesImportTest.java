package io.millrace.formats.jsonl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.millrace.formats.internal.table.TableTests;
import io.millrace.schema.ElementType;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonLinesImportTest extends TableTests {
    @Test
    void readsNumbersBoolsTextAndNestedObjects() throws IOException {
        Imported table =
                json("{'n':1,'x':1,'b':true,'s':'12','o':null}\n{'s':'é','o':{'k':'v'},'b':false,'x':0.1,'n':2}");
        assertThat(table.types()).isEqualTo("n int64, x float64, b bool, s text, o.k text");
        assertThat(table.records().get(0).values()).containsExactly(1L, 1.0, 1L, "12", "");
        assertThat(table.records().get(1).values()).containsExactly(2L, 0.1, 0L, "é", "v");
    }

    @Test
    void fixesTheAxesWhoseLengthsAllAgree() throws IOException {
        Imported table = json("{'f':[1,2],'v':[1],'m':[],'w':['a']}\n{'f':[3,4.5],'v':[],'m':[[1,2]],'w':['b','c']}");
        assertThat(table.types()).isEqualTo("f float64[2], v int64[*], m int64[*,2], w text[*]");
        assertThat(table.column("m")).containsExactly(List.of(), List.of(List.of(1L, 2L)));
        assertThat(table.column("w")).containsExactly(List.of("a"), List.of("b", "c"));
    }

    @Test
    void findsAKeyOrALengthThatAppearsLate() throws IOException {
        Imported table = json("{'x':[1,2]}\n".repeat(100_000) + "{'x':[3],'late':7}\n{'x':[]}");
        assertThat(table.types()).isEqualTo("x int64[*], late float64");
        assertThat(table.column("late")).endsWith(Double.NaN, 7.0, Double.NaN);
        assertThat(table.missing()).isEqualTo(Map.of("late", 100_001L));
    }

    @Test
    void neverTurnsAMissingValueIntoZero() throws IOException {
        Imported table = json("{'f':[1,null],'v':[1],'n':NaN}\n{'v':null,'n':'Infinity'}\n{'f':[3,4],'v':[2,3],'n':1}");
        assertThat(table.column("f"))
                .containsExactly(List.of(1.0, Double.NaN), List.of(Double.NaN, Double.NaN), List.of(3.0, 4.0));
        assertThat(table.column("v")).containsExactly(List.of(1L), List.of(), List.of(2L, 3L));
        assertThat(table.column("n")).containsExactly(Double.NaN, Double.POSITIVE_INFINITY, 1.0);
        assertThat(table.missing()).isEqualTo(Map.of("f", 3L, "n", 1L));
        assertThat(json("{'id':9007199254740993}\n{}").column("id")).containsExactly(9007199254740993L, Double.NaN);
    }

    @Test
    void keepsMixedValuesAndObjectsInListsAsText() throws IOException {
        Imported table = json("{'x':1.50,'o':[{'a':[1.50]}]}\n{'x':'b','o':[]}");
        assertThat(table.column("x")).containsExactly("1.50", "b");
        assertThat(table.column("o")).containsExactly(List.of("{\"a\":[1.50]}"), List.of());
    }

    @Test
    void readsStringsAsNumbersOnRequest() throws IOException {
        Path path = write("table.jsonl", "{\"x\": \"12\"}");
        assertThat(read(path, options().withType("x", ElementType.INT8)).column("x"))
                .containsExactly(12L);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read(path, options().withType("y", ElementType.INT8)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"\ufeff{\"x\":1}\r\n\r\n{\"x\":2}", "[\n {\"x\": 1},\n {\"x\": 2}\n]"})
    void readsOtherLayoutsWhateverTheName(String text) throws IOException {
        assertThat(read(write("table.gz", text), options()).column("x")).containsExactly(1L, 2L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"[[1],[2,3]]", "[[1],2]", "[[1,2],[[3],[4]]]", "[1.50]", "[null,[\"a\"]]"})
    void keepsTheElementsOfWhatIsNoArrayAsJson(String value) throws IOException {
        Imported table = json("{'x':[[1]]}\n{'x':" + value + "}");
        assertThat(table.column("x").get(0)).isEqualTo(List.of("[1]"));
        assertThat(table.column("x").get(1).toString().replace(" ", "")).isEqualTo(value);
    }

    @Test
    void findsTheRecordsWithinADocument() throws IOException {
        Path wrapped = write("a.json", "{\"v\": [1], \"data\": [\n{\"n\": 1},\n{\"n\": 2}], \"end\": {\"n\": 3}}");
        Path pandas = write("b.json", "{\"q\":{\"0\":\"a\",\"1\":\"b\"},\"n\":{\"0\":1,\"1\":2}}");

        assertRefused(() -> read(wrapped, options()), "field=data", "orient=records");
        assertRefused(() -> read(pandas, options()), "orient=columns");
        assertThat(read(wrapped, options("field=data")).column("n")).containsExactly(1L, 2L);
        assertThat(read(wrapped, options("orient=records")).records()).hasSize(1);
        assertThat(read(pandas, options("orient=columns")).records())
                .containsExactly(Map.of("q", "a", "n", 1L), Map.of("q", "b", "n", 2L));
    }

    @ParameterizedTest
    @ValueSource(strings = {"[|,|]", "[\n|,\n|\n]\n", "||", "|\r\n|"})
    void cutsALargeFileOfAnyLayoutBetweenItsRecords(String layout) throws IOException {
        String[] around = layout.split("\\|", -1);
        String text = IntStream.range(0, 60_000)
                .mapToObj(n -> "{\n 'n': " + n + ",\n 's': '}\\'],{', 'o': [\n{}\n]\n}")
                .collect(Collectors.joining(around[1], around[0], around[2]));

        assertThat(json(text).column("n"))
                .isEqualTo(LongStream.range(0, 60_000).boxed().toList());
        assertRefused(
                () -> json(text.substring(0, text.lastIndexOf('}') + (around[0].isEmpty() ? 0 : 1))), "cut short");
    }

    @Test
    void skipsLinesThatAreNoRecordsWithoutATrace() throws IOException {
        Path path =
                write("a.jsonl", "{\"x\":1}\n{\"x\":\"a\",\"junk\":[[1,\n{\"x\":2}\nnull\n}\n{\"x\":[3]}\n{\"x\":4}");
        List<String> skipped = new ArrayList<>();

        assertThat(read(path, options().withSkipBad(skipped::add)).records())
                .containsExactly(Map.of("x", 1L), Map.of("x", 2L), Map.of("x", 4L));
        assertThat(skipped)
                .extracting(fault -> fault.replaceAll(".*line (\\d).*", "$1"))
                .containsExactly("2", "4", "6");
    }

    @ParameterizedTest
    @ValueSource(strings = {"1", "[['\\ud800']]", "[],'x':[]"})
    void refusesAValueThatFitsNoShapeByLineAndColumn(String value) throws IOException {
        String text = "{'x':[[1]],'y':1}\n{'y':2,'x':" + value + "}";
        assertRefused(() -> json(text), "line 2, column \"x\"", "setting drop");
        assertThat(json(text, "drop=x").column("y")).containsExactly(1L, 2L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"{'x':1,}", "{'x':[1", "{'x':", "{'x':1,", "{'x':[{'a':1,", "3", "[1]", "// a note"})
    void refusesALineThatIsNoObject(String line) {
        assertRefused(() -> json("{'x':[1]}\n" + line), "line 2");
    }

    @Test
    void refusesBytesThatAreNotUtf8ByTheirLine() throws IOException {
        Path path = Files.writeString(folder.resolve("a.jsonl"), "{}\n{\"x\":\"é\"}", StandardCharsets.ISO_8859_1);
        assertRefused(() -> read(path, options()), "line 2", "UTF-8");
    }

    private Imported json(String singleQuoted, String... settings) throws IOException {
        return read(write("table.jsonl", singleQuoted.replace('\'', '"')), options(settings));
    }
}
