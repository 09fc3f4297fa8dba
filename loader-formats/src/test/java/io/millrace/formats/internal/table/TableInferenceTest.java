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
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableInferenceTest extends TableTests {
    private static final int MANY = 20_000;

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
        Imported table = csv("a,b\n" + plain + ",2\n" + plain.repeat(10) + "3,x\n", options());
        assertThat(table.types()).isEqualTo("a float64, b text");
        assertThat(table.column("b")).hasSize(11 * MANY / 2 + 2).startsWith("1.50");
        assertThat(table.missing()).isEqualTo(Map.of("a", 1L));
        assertThat(table.schema().column("b").attributes())
                .containsEntry("firstText", Attribute.of("line 110003: \"x\""));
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
    void refusesALargeIntegerBesideAMissingValueOrAFloat() {
        String start = "id,y\n9007199254740993,0\n" + "1,0\n".repeat(MANY);
        assertRefused(() -> csv(start + ",0\n", options()), "line 2,", "\"id\"", "missing value at line 20003", "text");
        assertRefused(() -> csv(start + "0.5,0\n", options()), "line 2,", "\"0.5\" at line 20003");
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
    @CsvSource({"256, uint8", "1.5, int32", "NA, int32", "cat, float32", "1e39, float32", "9007199254740993.0, int64"})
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
        assertRefused(() -> csv("n,x\n2,3\n,4\n", like), "line 3, column \"n\"", "missing");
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
                "x\n" + "123456789\n".repeat(MANY),
                options().withProgress((task, done, total) -> shares.add((double) done / total)));
        assertThat(shares).hasSizeGreaterThan(2).isSorted().endsWith(1.0);
    }

    private Imported csv(String text, ReadOptions options) throws IOException {
        return read(write("table.csv", text), options);
    }
}
