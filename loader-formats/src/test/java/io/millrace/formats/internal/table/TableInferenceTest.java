package io.millrace.formats.internal.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.millrace.ReadOptions;
import io.millrace.schema.Attribute;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableInferenceTest extends TableTests {
    private static final int MANY = 200_000;

    @ParameterizedTest
    @CsvSource({
        "2, int64, 2",
        "-9223372036854775808, int64, -9223372036854775808",
        "18446744073709551615, uint64, 18446744073709551615",
        "18446744073709551616, text, 18446744073709551616",
        "0.1234567890123, float64, 0.1234567890123",
        "-inf, float64, -Infinity",
        "1e999, text, 1e999",
        "1e-999, text, 1e-999",
        "01234, text, 01234",
        "NA, float64, NaN",
        "true, text, true",
        "1.5f, text, 1.5f",
        "0x10, text, 0x10"
    })
    void keepsAnOddValueWhereverItStands(String odd, String type, String value) throws IOException {
        for (int row : new int[] {0, MANY}) {
            Imported table = csv("x\n" + "1\n".repeat(row) + odd + "\n" + "1\n".repeat(MANY - row), options());
            assertThat(table.types()).isEqualTo("x " + type);
            assertThat(table.records()).hasSize(MANY + 1);
            assertThat(table.column("x").get(row)).hasToString(value);
        }
    }

    @Test
    void changesItsMindSeveralTimes() throws IOException {
        String plain = "1,1.50\n".repeat(MANY / 2);
        Imported table = csv("a,b\n" + plain + ",2\n" + plain.repeat(2) + "3,x\n", options());
        assertThat(table.types()).isEqualTo("a float64, b text");
        assertThat(table.column("b")).hasSize(3 * MANY / 2 + 2).startsWith("1.50");
        assertThat(table.missing()).isEqualTo(Map.of("a", 1L));
        assertThat(table.schema().column("b").attributes())
                .containsEntry("firstText", Attribute.of("line 300003: \"x\""));
    }

    @Test
    void readsFloatsAsTheNearestDouble() throws IOException {
        Random random = new Random(1);
        List<String> literals = new ArrayList<>();
        for (int i = 0; i < 5000; i++) {
            literals.add(new BigDecimal(new BigInteger(1 + random.nextInt(80), random), 1 + random.nextInt(25))
                    .toPlainString());
            literals.add(Double.toString(random.nextGaussian() * Math.pow(10, random.nextInt(600) - 300)));
        }
        assertThat(csv("x\n" + String.join("\n", literals), options()).column("x"))
                .isEqualTo(literals.stream().map(Double::valueOf).toList());
    }

    @Test
    void keepsALargeIntegerExactBesideAMissingValue() throws IOException {
        Imported table = csv("id,y\n9007199254740993,0\n" + "1,0\n".repeat(MANY) + ",0\n", options());
        assertThat(table.types()).isEqualTo("id int64, y int64");
        assertThat(table.column("id")).startsWith(9007199254740993L).endsWith(1L, Double.NaN);
        assertThat(table.missing()).isEqualTo(Map.of("id", 1L));
    }

    @Test
    void findsANumberLongAfterNothingButMarkers() throws IOException {
        assertThat(csv("x,y\n" + "NA,a\n".repeat(MANY) + "7,a\n", options()).column("x"))
                .endsWith(Double.NaN, 7.0);
    }

    @Test
    void namesTheCellThatTurnsNumbersIntoText() {
        assertThat(warnings(() -> csv("x,y\n1,a\n#DIV/0!,b\n3,c\n", options())))
                .singleElement()
                .asString()
                .contains("line 3, column \"x\"", "#DIV/0!");
    }

    @Test
    void readsTimestampsOnRequest() throws IOException {
        ReadOptions times = options().withTimestamp("t");
        Imported local = csv("t,y\n2024-03-01,1\n,1\n2024-03-01 00:00:01.5,1\n9999-12-31T00:00,1\n", times);
        Imported zoned = csv("t\n1970-01-01T01:00:00.000000007+01:00\n1969-12-31T23:59:59Z\n", times);

        assertThat(local.schema().column("t").unit()).contains("microseconds since 1970-01-01");
        assertThat(local.column("t"))
                .containsExactly(1_709_251_200_000_000L, Double.NaN, 1_709_251_201_500_000L, 253_402_214_400_000_000L);
        assertThat(zoned.schema().column("t").unit()).contains("nanoseconds since 1970-01-01 UTC");
        assertThat(zoned.column("t")).containsExactly(7L, -1_000_000_000L);
        assertThat(csv("t\n1970-01-02\n", options().withSchemaLike(local.schema()))
                        .column("t"))
                .containsExactly(86_400_000_000L);
        assertRefused(() -> csv("t\n1970-01-02T00:00Z\n", options().withSchemaLike(local.schema())), "unit");
        assertRefused(
                () -> csv("t\n2024-03-01\n2024-03-01T00:00Z\n", times),
                "line 2",
                "line 3",
                "2024-03-01T00:00Z",
                "time zone");
        assertRefused(() -> csv("t\n01/03/2024\n2024\n", times), "2 faults", "line 2", "line 3", "ISO 8601");
    }

    @Test
    void readsEverySpellingOfATimeAsJavaDoes() throws IOException {
        ReadOptions times = options().withTimestamp("t");
        for (String offset : List.of("Z", "z", "+01", "-0930", "+05:45")) {
            for (String time : List.of("23:59", "23:59:58", "23:59:58.1", "23:59:58.123456")) {
                Instant expected =
                        LocalDateTime.parse("1904-02-29T" + time).toInstant(ZoneOffset.of(offset.replace('z', 'Z')));

                assertThat(csv("t\n1904-02-29 " + time + offset + "\n", times).column("t"))
                        .containsExactly(expected.getEpochSecond() * 1_000_000 + expected.getNano() / 1000);
            }
        }
        for (String wrong : List.of(
                "2023-02-29",
                "2024-3-01",
                "99x4-03-01",
                "2024-03-01T10:00:5",
                "2024-03-01T",
                "2024-03-01T24:00",
                "2024-03-01Z",
                "2024-03-01T10:00:00.1234567891",
                "2024-03-01T10:00+25")) {
            assertRefused(() -> csv("t\n" + wrong + "\n", times), "line 2", "ISO 8601");
        }
    }

    @Test
    void namesBothRowsOfAColumnWithAGapAndTheReservedNumber() throws IOException {
        ReadOptions bytes = options().withType("b", ElementType.UINT8);

        assertRefused(
                () -> csv("a,b\n1,\n" + "1,7\n".repeat(100_000) + "1,255\n", bytes),
                "table.csv, line 100003",
                "line 2 has one");
        assertRefused(() -> csv("a,b\n1,-9223372036854775808\n5,\n", options()), "table.csv, line 2", "line 3 has one");
        assertRefused(() -> csv("a,b\n1,18446744073709551615\n5,\n", options()), "table.csv, line 2", "uint64");
        assertThat(csv("a,b\n1,255\n5,0\n", bytes).column("b")).containsExactly(255L, 0L);
    }

    @Test
    void keepsTheMarkersBeforeALateWordAsTheyWereWritten() throws IOException {
        List<Object> texts = csv(
                        "a,b\n1,NA\n1,nan\n" + "1, NA\n".repeat(100_000) + "1,word\n1,007\n", options("trim=false"))
                .column("b");

        assertThat(texts).hasSize(100_004).startsWith("NA", "nan", " NA").endsWith(" NA", "word", "007");
    }

    @Test
    void listsAllBadRowsOrSkipsThem() throws IOException {
        String text = "a,b\n1,1\na,b\n2\n" + "3,3\n".repeat(MANY) + "300,4\n5,\"5\n6,6\n";
        ReadOptions typed = options().withType("a", ElementType.UINT8);
        List<String> skipped = new ArrayList<>();

        assertRefused(() -> csv(text, typed), "4 faults", "line 3:", "line 4:", "line 200005,", "line 200006:");
        Imported table = csv(text, typed.withSkipBad(skipped::add));
        assertThat(table.types()).isEqualTo("a uint8, b int64");
        assertThat(table.column("b")).hasSize(MANY + 2).startsWith(1L, 3L).endsWith(3L, 6L);
        assertThat(skipped).hasSize(4).last().asString().contains("line 200006", "quote");
        assertRefused(() -> csv("a,b\n1,1\n" + "1,2\n1,2\n1\n".repeat(MANY), options()), "more than 20 faults");
    }

    @Test
    void namesEachOfVeryManySkippedRowsOnce() throws IOException {
        List<String> skipped = new ArrayList<>();
        ReadOptions skipping = options().withType("a", ElementType.INT8).withSkipBad(skipped::add);

        assertThat(csv("a\n" + "1\n999\n".repeat(3000), skipping).records()).hasSize(3000);
        assertThat(skipped).hasSize(3000).doesNotHaveDuplicates();
    }

    @Test
    void readsOnlyTheChosenColumns() throws IOException {
        assertThat(csv("a;b;c\n1;1.234,5;x\n", options().withColumns("c", "a")).types())
                .isEqualTo("c text, a int64");
    }

    @Test
    void refusesALargeIntegerBesideAFloat() {
        String start = "id,y\n9007199254740993,0\n" + "1,0\n".repeat(MANY);

        assertRefused(() -> csv(start + "0.5,0\n", options()), "line 2,", "\"0.5\" at line 200003");
        assertRefused(() -> csv("x\n-1\n18446744073709551615\n", options()), "line 2,", "uint64");
        assertThat(folder.toFile().list()).containsExactly("table.csv");
    }

    @Test
    void keepsALargeIntegerBesideAMissingValueIfLaterTextMakesTheColumnText() throws IOException {
        Imported table = csv("id,y\n9007199254740993,0\n,0\n" + "1,0\n".repeat(MANY) + "A7,0\n", options());
        assertThat(table.column("id")).startsWith("9007199254740993", "").endsWith("A7");
    }

    @Test
    void countsMissingNumbersAndLeavesTextAsItIs() throws IOException {
        Imported table = csv("n,b,country,none\n1,true,NA,\n,,DE,\nnan,FALSE,,\n", options());
        assertThat(table.types()).isEqualTo("n float64, b float64, country text, none float64");
        assertThat(table.column("b")).containsExactly(1.0, Double.NaN, 0.0);
        assertThat(table.column("country")).containsExactly("NA", "DE", "");
        assertThat(table.missing()).isEqualTo(Map.of("n", 2L, "b", 1L, "none", 3L));
        assertThat(csv("x\n-999\n1\n-\n", options("missing=-999,-")).missing()).isEqualTo(Map.of("x", 2L));
    }

    @Test
    void usesTheTypesThatAreAskedFor() throws IOException {
        ReadOptions options = options("floats=float32", "integers=uint8")
                .withType("zip", ElementType.INT32)
                .withType("code", ElementType.TEXT);
        Imported table = csv("zip,code,f,i\n01234,1.50,0.1,255\n", options);
        assertThat(table.types()).isEqualTo("zip int32, code text, f float32, i uint8");
        assertThat(table.records().get(0).values()).containsExactly(1234L, "1.50", (double) 0.1f, 255L);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> csv("a,b\n1,2\n", options))
                .withMessageContainingAll("no column \"zip\"", "a, b");
    }

    @ParameterizedTest
    @CsvSource({"256, uint8", "1.5, int32", "NA, bool", "cat, float32", "1e39, float32", "9007199254740993.0, int64"})
    void refusesAValueThatDoesNotFitTheTypeAskedFor(String value, String type) {
        ReadOptions options = options().withType("x", ElementType.parse(type));
        assertRefused(() -> csv("x\n1\n" + value + "\n", options), "line 3, column \"x\"", type);
    }

    @Test
    void encodesATestFileAsItsTrainingFile() throws IOException {
        Schema training = csv("zip,x,n,label\n01234,0.5,1,cat\n", options()).schema();
        ReadOptions like = options().withSchemaLike(training);
        Imported test = csv("n,x,zip\n2,3,98765\n", like);
        assertThat(test.types()).isEqualTo("zip text, x float64, n int64");
        assertThat(test.records().get(0).values()).containsExactly("98765", 3.0, 2L);
        Imported gaps = csv("n,x\n2,NA\nNA,4\n", like);
        assertThat(gaps.types()).isEqualTo("x float64, n int64");
        assertThat(gaps.missing()).isEqualTo(Map.of("n", 1L, "x", 1L));
        assertRefused(() -> csv("p,q\n1,2\n", like), "none of the columns");
    }

    @Test
    void takesShapesFromTheTrainingFileToo() throws IOException {
        Path path = write("test.jsonl", "{\"x\": [1, 2]}\n");
        Schema variable = Schema.of(Column.of("x", ElementType.INT16, Column.VARIABLE));
        assertThat(read(path, options().withSchemaLike(variable)).schema()).isEqualTo(variable);
        Schema fixed = Schema.of(Column.of("x", ElementType.INT16, 3));
        assertRefused(() -> read(path, options().withSchemaLike(fixed)), "line 1, column \"x\"", "[2]", "int16[3]");
    }

    @Test
    void reportsProgressUpToTheWholeFile() throws IOException {
        List<Double> shares = new ArrayList<>();
        csv(
                "x\n" + "123456789\n".repeat(3 * MANY),
                options().withProgress((task, done, total) -> shares.add((double) done / total)));
        assertThat(shares).hasSizeGreaterThan(2).isSorted().endsWith(1.0);
    }

    private Imported csv(String text, ReadOptions options) throws IOException {
        return read(write("table.csv", text), options);
    }
}
