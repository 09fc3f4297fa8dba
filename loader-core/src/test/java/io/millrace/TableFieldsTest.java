package io.millrace;

import static io.millrace.schema.Column.VARIABLE;
import static io.millrace.schema.ElementType.FLOAT32;
import static io.millrace.schema.ElementType.FLOAT64;
import static io.millrace.schema.ElementType.INT16;
import static io.millrace.schema.ElementType.INT32;
import static io.millrace.schema.ElementType.INT64;
import static io.millrace.schema.ElementType.TEXT;
import static io.millrace.schema.ElementType.UINT64;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.millrace.internal.hash.KeyHash;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TableFieldsTest {
    private static final long[] IDS = {30, -4, 30, 7, 0, 30, 7, 100};
    private static final int MISSING = 4;

    @TempDir
    Path folder;

    @Test
    void numbersAnIdAlikeWhetherItIsStoredAsAnIntegerAFloatOrText() throws IOException {
        Dataset data = ids();
        Categories fitted = Categories.fit(data, "int");
        assertThat(fitted.names()).containsExactly("", "-4", "7", "30", "100");
        assertThat(Categories.fit(data, "float").names()).isEqualTo(fitted.names());
        fitted.save(folder.resolve("ids.txt"));
        for (String column : List.of("int", "float", "text")) {
            assertThat(all(data, Field.category(column, Categories.load(folder.resolve("ids.txt"))))
                            .toLongArray())
                    .containsExactly(3, 1, 3, 2, 0, 3, 2, 4);
            assertThat(all(data, Field.isMissing(column).as(INT32)).toIntArray())
                    .containsExactly(0, 0, 0, 0, 1, 0, 0, 0);
        }
    }

    @Test
    void keepsFrequentCategoriesAndGivesTheRestTheUnknownSlot() throws IOException {
        Dataset data = ids();
        assertThat(Categories.fitAtLeast(data, "text", 2).names()).containsExactly("30", "7");
        assertThat(all(data, Field.category("int", Categories.fitAtLeast(data, "int", 2)))
                        .toLongArray())
                .containsExactly(1, 2, 1, 0, 2, 1, 0, 2);
        assertThat(Categories.fitMostFrequent(data, "int", 4).names()).containsExactly("30", "7", "", "-4");
        assertThat(Categories.fitMostFrequent(data, "text", 1).size()).isEqualTo(2);
    }

    @Test
    void countsAcrossTheRangesOfAParallelPassAndSortsUnsignedNumbers() throws IOException {
        Dataset data = Dataset.open(Tables.write(
                folder,
                300_000,
                (writer, id) -> {
                    writer.column("n").put(id % 100_000 == 0 ? -1 : id);
                    writer.column("t").put(id % 100_000 == 0 ? "thrice" : "t" + id % 200_000);
                },
                Column.of("n", INT32),
                Column.of("t", TEXT)));
        assertThat(Categories.fitAtLeast(data, "n", 3).names()).containsExactly("-1");
        assertThat(Categories.fitAtLeast(data, "t", 3).names()).containsExactly("thrice");
        Dataset large = Dataset.open(Tables.write(
                folder, 2, (writer, id) -> writer.column("n").put(id == 0 ? 0x1p63 : 5), Column.of("n", UINT64)));
        assertThat(Categories.fit(large, "n").names()).containsExactly("5", "9223372036854775808");
        assertThat(all(large, Field.category("n", Categories.fit(large, "n"))).toLongArray())
                .containsExactly(1, 0);
    }

    @Test
    void refusesUnseenNumbersAndFractions() throws IOException {
        assertThatThrownBy(() -> all(ids(), Field.category("int", Categories.of(List.of("30", "-04")))))
                .hasMessageContaining("of record 1 holds -4, which is none of the categories");
        assertThatThrownBy(() -> Categories.fit(numbers(FLOAT32, 1, 2.5), "x")).hasMessageContaining("holds 2.5");
    }

    @Test
    void hashesAsTheFormatsPageSays() throws IOException {
        long seven = Long.remainderUnsigned(0x915F11BBBFB2963DL, 1_000_003);
        assertThat(all(numbers(INT16, 7), Field.hashed("x", 1_000_003)).toLongArray())
                .containsExactly(seven);
        Dataset data = ids();
        long[] buckets = all(data, Field.hashed("int", 1_000_003)).toLongArray();
        assertThat(all(data, Field.hashed("float", 1_000_003)).toLongArray()).isEqualTo(buckets);
        assertThat(buckets[3]).isEqualTo(seven);
        Dataset word = Dataset.open(
                Tables.write(folder, 1, (writer, id) -> writer.column("x").put("mill"), Column.of("x", TEXT)));
        assertThat(all(word, Field.hashed("x", 1000)).toLongArray())
                .containsExactly(Long.remainderUnsigned(0xC40DF09A97C8CA29L, 1000));
    }

    @Test
    void hashesEveryColumnOfAWideTableForAnyNumberOfBuckets() throws IOException {
        long[] keys = new Random(2).longs(3000).toArray();
        Dataset data = Dataset.open(Tables.write(
                folder, keys.length, (writer, id) -> writer.column("x").put(keys[id]), Column.of("x", INT64)));
        for (int buckets : new int[] {1, 2, 1000, 1 << 20, Integer.MAX_VALUE}) {
            Field field = Field.join(Field.hashed("x", buckets), Field.int64("id"), Field.hashed("id", 7));
            long[] expected = IntStream.range(0, keys.length)
                    .boxed()
                    .flatMapToLong(id -> LongStream.of(
                            Long.remainderUnsigned(KeyHash.of(keys[id]), buckets),
                            id,
                            Long.remainderUnsigned(KeyHash.of(id), 7)))
                    .toArray();
            assertThat(all(data, field).toLongArray()).isEqualTo(expected);
        }
    }

    @Test
    void makesOneVectorOfAList() throws IOException {
        int[][] lists = {{2, 0, 2}, {}, {1}};
        Dataset data = Dataset.open(Tables.write(
                folder, 3, (writer, id) -> writer.column("x").put(lists[id]), Column.of("x", INT32, VARIABLE)));
        Tensor plain = all(data, Field.oneHot("x").multiHot());
        assertThat(plain.shape()).containsExactly(3, 3);
        assertThat(plain.toFloatArray()).containsExactly(1, 0, 1, 0, 0, 0, 0, 1, 0);
        Field known = Field.category("x", Categories.of(List.of("2")).withUnknownSlot())
                .multiHot();
        assertThat(all(data, Field.join(known, Field.float32("id"))).toFloatArray())
                .containsExactly(1, 1, 0, 0, 0, 1, 0, 1, 2);
        assertThat(all(data, Field.hashed("x", 1).multiHot()).toFloatArray()).containsExactly(1, 0, 1);
        assertThatThrownBy(() -> Field.float32("x").multiHot()).hasMessageContaining("multi-hot");
    }

    @Test
    void takesLog1pToWithinFourUnitsInTheLastPlace() throws IOException {
        Random random = new Random(1);
        double[] values = DoubleStream.concat(
                        DoubleStream.of(
                                0, Double.MIN_VALUE, Double.MAX_VALUE, Math.nextUp(-1.0), Double.POSITIVE_INFINITY),
                        random.doubles(20_000, -0.5, 1).map(x -> x < 0 ? 8 * x * x * x : Math.pow(10, 80 * x - 40)))
                .toArray();
        double[] logs =
                all(numbers(FLOAT64, values), Field.float64("x").log1p()).toDoubleArray();
        for (int i = 0; i < values.length; i++) {
            double expected = StrictMath.log1p(values[i]);
            assertThat(logs[i])
                    .as("log1p(%s)", values[i])
                    .isCloseTo(expected, within(Math.min(1, 4 * Math.ulp(expected))));
        }
    }

    @Test
    void takesLog1pInItsPlaceAmongTheSteps() throws IOException {
        float two = (float) Math.log(2);
        for (ElementType type : List.of(INT16, INT64, FLOAT32)) {
            Dataset data = numbers(type, 1, Double.NaN, -2);
            assertThat(all(data, Field.float32("x").fill(1).log1p(0).scale(2)).toFloatArray())
                    .containsExactly(2 * two, 2 * two, 0);
            assertThat(all(
                                    data,
                                    Field.join(
                                            Field.float32("x").log1p(0).fill(5),
                                            Field.float32("x").fill(5)))
                            .toFloatArray())
                    .containsExactly(two, 1, 5, 5, 0, -2);
            assertThatThrownBy(() -> all(data, Field.float32("x").log1p().fill(0)))
                    .hasMessageContaining("of record 2 holds -2")
                    .hasMessageContaining("log1p needs more than -1");
        }
        assertThatThrownBy(() -> Field.float32("x").scale(2).log1p()).hasMessageContaining("before scaling");
        assertThatThrownBy(() -> all(numbers(INT32, 1), Field.stored("x").log1p()))
                .hasMessageContaining("a float type");
    }

    private static Tensor all(Dataset data, Field field) throws IOException {
        try (Loader loader = Loader.builder(data).field("f", field).build()) {
            return loader.batch(LongStream.range(0, data.size()).toArray()).tensor("f");
        }
    }

    /** NaN stands for a missing value. */
    private Dataset numbers(ElementType type, double... values) throws IOException {
        Tables.Row row = (writer, id) -> {
            if (Double.isNaN(values[id])) {
                writer.column("x").putMissing();
            } else {
                writer.column("x").put(values[id]);
            }
        };
        return Dataset.open(Tables.write(folder, values.length, row, Column.of("x", type)));
    }

    private Dataset ids() throws IOException {
        Tables.Row row = (writer, id) -> {
            if (id == MISSING) {
                Stream.of("int", "float", "text")
                        .forEach(column -> writer.column(column).putMissing());
            } else {
                writer.column("int").put(IDS[id]);
                writer.column("float").put(IDS[id]);
                writer.column("text").put(Long.toString(IDS[id]));
            }
        };
        return Dataset.open(Tables.write(
                folder,
                IDS.length,
                row,
                Column.of("int", INT32),
                Column.of("float", FLOAT32),
                Column.of("text", TEXT)));
    }
}
