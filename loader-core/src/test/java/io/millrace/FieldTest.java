package io.millrace;

import static io.millrace.Samples.numbers;
import static io.millrace.Samples.tensor;
import static io.millrace.schema.Column.VARIABLE;
import static io.millrace.schema.ElementType.FLOAT32;
import static io.millrace.schema.ElementType.FLOAT64;
import static io.millrace.schema.ElementType.INT32;
import static io.millrace.schema.ElementType.TEXT;
import static io.millrace.schema.ElementType.UINT8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("kernels")
class FieldTest {
    @TempDir
    Path folder;

    @Test
    void scalesImagesIntoAnAlignedNativeBuffer() throws IOException {
        Dataset data = Samples.column(folder, Column.of("image", UINT8, 2, 2), of(0, 51, 128, 255), of(1, 2, 3, 4));
        Tensor x = tensor(data, Field.float32("image").scale(1f / 255));
        assertThat(x.shape()).containsExactly(2, 2, 2);
        assertThat(x.toFloatArray()).startsWith(0, 51 * (1f / 255), 128 * (1f / 255), 1, 1f / 255);
        assertThat(x.bytes().alignmentOffset(0, 64)).isZero();
        assertThat(x.bytes().order()).isEqualTo(ByteOrder.nativeOrder());
        assertThatThrownBy(x::longs).hasMessageContaining("is float32");
    }

    @Test
    void joinsColumnsInTheOrderGivenWithOneHotAmongThem() throws IOException {
        Schema schema = Schema.of(
                Column.of("a", FLOAT32),
                Column.of("b", FLOAT32, 2),
                Column.of("group", UINT8),
                Column.of("c", FLOAT64));
        Dataset data = Samples.of(folder, schema, 2, (writer, id) -> {
            writer.column("a").put(id + 0.5);
            writer.column("b").put(of(10 + id, 20 + id));
            writer.column("group").put(2 * id);
            writer.column("c").put(-id - 1);
        });
        Tensor row = tensor(data, Field.join(Field.float64("c", "a", "b"), Field.oneHot("group"), Field.int32("a")));
        assertThat(row.shape()).containsExactly(2, 8);
        assertThat(row.toDoubleArray()).containsExactly(-1, .5, 10, 20, 1, 0, 0, .5, -2, 1.5, 11, 21, 0, 0, 1, 1.5);
        assertThat(row.offset(1, 4)).isEqualTo(15);
        assertThat(row.shape(1, 3)).containsExactly(3);
    }

    @Test
    void namesTheRecordAndColumnOfAValueThatDoesNotFit() throws IOException {
        Schema schema = Schema.of(Column.of("a", FLOAT32), Column.of("b", FLOAT32));
        Dataset data = Samples.of(folder, schema, 9, (writer, id) -> {
            writer.column("a").put(-1.9);
            writer.column("b").put(id == 7 ? Double.NaN : 1.9);
        });
        assertThat(tensor(data.slice(0, 1), Field.int32("a", "b")).toIntArray()).containsExactly(-1, 1);
        assertThatThrownBy(() -> tensor(data, Field.int32("a", "b")))
                .isInstanceOf(DataException.class)
                .hasMessageContainingAll("column \"b\" of record 7", "NaN", "int32");
        assertThatThrownBy(() -> tensor(data, Field.int32("lable"))).hasMessageContainingAll("\"lable\"", "a, b");
    }

    @Test
    void oneHotPutsAValueAtItsOwnPositionUnlessARangeIsChosen() throws IOException {
        Dataset data = Samples.column(folder, Column.of("y", INT32, 1), of(2), of(3));
        assertThat(numbers(tensor(data, Field.oneHot("y")))).containsExactly(0, 0, 1, 0, 0, 0, 0, 1);
        assertThat(numbers(tensor(data, Field.oneHotObserved("y")))).containsExactly(1, 0, 0, 1);
        assertThat(numbers(tensor(data, Field.oneHot("y", 1, 3).as(INT32)))).containsExactly(0, 1, 0, 0, 0, 1);
        assertThat(tensor(data.slice(0, 1), Field.oneHot("y")).shape()).containsExactly(1, 4);
        assertThatThrownBy(() -> tensor(data, Field.oneHot("y", 0, 2))).hasMessageContainingAll("record 1", "0 to 2");
        Dataset negative = Samples.column(folder, Column.of("y", INT32), of(-3), of(4));
        assertThatThrownBy(() -> tensor(negative, Field.oneHot("y"))).hasMessageContaining("give the one-hot range");
    }

    @Test
    void packsVariableValuesWithCountsOffsetsAndShapes() throws IOException {
        Tensor x = tensor(grids(), Field.join(Field.int32("grid"), Field.int32("tail")));
        assertThat(x.toIntArray()).containsExactly(1, 2, 3, 0, 1, 1, 2, 3, 4, 2);
        assertThat(IntStream.range(0, 3).map(x::count)).containsExactly(4, 1, 5);
        assertThat(IntStream.range(0, 3).map(x::offset)).containsExactly(0, 4, 5);
        assertThat(x.shape(2, 0)).containsExactly(2, 2);
        assertThat(x.offset(2, 1)).isEqualTo(9);
    }

    @Test
    void padsEveryVariableAxis() throws IOException {
        Tensor x = tensor(grids(), Field.int64("grid").pad(-1));
        assertThat(x.shape()).containsExactly(3, 2, 3);
        assertThat(x.toLongArray()).containsExactly(1, 2, 3, -1, -1, -1, -1, -1, -1, -1, -1, -1, 1, 2, -1, 3, 4, -1);
        assertThat(IntStream.range(0, 3).map(x::count)).containsExactly(3, 0, 4);
        assertThatThrownBy(() -> tensor(grids(), Field.of(UINT8, "grid").pad(-1)))
                .hasMessageContaining("-1");
    }

    @Test
    void givesLengthsAndMasksAndTruncatesOnlyOnRequest() throws IOException {
        Dataset data = Samples.column(folder, Column.of("t", INT32, VARIABLE), of(1, 2, 3, 4), of(), of(5));
        LoaderBuilder builder = Loader.builder(data)
                .field("t", Field.int32("t").padTo(3))
                .field("n", Field.lengths("t"))
                .field("mask", Field.mask("t").padTo(3));
        assertThatThrownBy(() -> builder.build().batch(0)).hasMessageContainingAll("record 0", "length 4");
        Batch batch = builder.truncate(2).build().batch(0, 1, 2);
        assertThat(batch.tensor("t").toIntArray()).containsExactly(1, 2, 0, 0, 0, 0, 5, 0, 0);
        assertThat(batch.tensor("n").toLongArray()).containsExactly(2, 0, 1);
        assertThat(numbers(batch.tensor("mask"))).containsExactly(1, 1, 0, 0, 0, 0, 1, 0, 0);
        assertThat(batch.globalSamples()).isEqualTo(3);
    }

    @Test
    void movesChannelsFirstWhileStandardizingAndPadding() throws IOException {
        Dataset data =
                Samples.column(folder, Column.of("image", UINT8, VARIABLE, 1, 2), of(0, 10, 2, 30, 0, 10), of(2, 30));
        Standardizer fitted = Standardizer.perChannel(data, "image");
        assertThat(fitted.means("image")).containsExactly(1.0, 20.0);
        Tensor x = tensor(
                data, Field.float32("image").standardize(fitted).channelsFirst().pad(9));
        assertThat(x.shape()).containsExactly(2, 2, 3, 1);
        assertThat(numbers(x)).containsExactly(of(-1, 1, -1, -1, 1, -1, 1, 9, 9, 1, 9, 9), within(1e-6));
    }

    @Test
    void transposesImagesLargerThanATile() throws IOException {
        int pixels = 70 * 71;
        double[] values =
                IntStream.range(0, pixels * 3).mapToDouble(i -> i * 7 % 251).toArray();
        Dataset data = Samples.column(folder, Column.of("image", UINT8, 70, 71, 3), values);
        assertThat(numbers(tensor(data, Field.float32("image").channelsFirst())))
                .isEqualTo(IntStream.range(0, pixels * 3)
                        .mapToDouble(i -> values[i % pixels * 3 + i / pixels])
                        .toArray());
    }

    @Test
    void standardizesStablyWithWhatWasFittedElsewhereAndSaved() throws IOException {
        Schema schema = Schema.of(Column.of("a", FLOAT32), Column.of("b", FLOAT32), Column.of("c", FLOAT32));
        Dataset train = Samples.of(folder, schema, 4, (writer, id) -> {
            writer.column("a").put(16_000_000 + id % 2);
            writer.column("b").put(id % 2 * 4);
            writer.column("c").put(7);
        });
        Standardizer.perFeature(train, "a", "b", "c").save(folder.resolve("fit"));
        Field field = Field.float32("a", "b", "c").standardize(Standardizer.load(folder.resolve("fit")));
        assertThat(numbers(tensor(train.slice(1, 2), field))).containsExactly(1, 1, 0);
        assertThat(numbers(tensor(train.slice(0, 1), field.scale(2).as(FLOAT64))))
                .containsExactly(-2, -2, 0);
        Dataset wider = Samples.column(folder, Column.of("a", FLOAT32, 2), of(1, 2));
        Field misfit = Field.float32("a").standardize(Standardizer.perFeature(train, "a"));
        assertThatThrownBy(() -> tensor(wider, misfit)).hasMessageContaining("fitted on 1");
    }

    @Test
    void refusesMissingValuesUnlessTheyAreFilledOrAllowed() throws IOException {
        Dataset data = Samples.of(folder, Schema.of(Column.of("x", FLOAT32)), 3, (writer, id) -> {
            if (id == 1) {
                writer.column("x").putMissing();
            } else {
                writer.column("x").put(id + 2);
            }
        });
        Field x = Field.float32("x");
        Standardizer fitted = Standardizer.perFeature(data, "x");
        assertThatThrownBy(() -> tensor(data, x)).hasMessageContaining("1 missing values");
        assertThat(numbers(tensor(data.slice(2, 3), x))).containsExactly(4);
        assertThat(numbers(tensor(data, x.allowMissing()))[1]).isNaN();
        assertThat(numbers(tensor(data, x.fill(5).scale(2)))).containsExactly(4, 10, 8);
        assertThat(numbers(tensor(data, x.scale(2).fill(5).as(INT32)))).containsExactly(4, 5, 8);
        assertThat(numbers(tensor(data, x.standardize(fitted).fill(0)))).containsExactly(-1, 0, 1);
        assertThat(numbers(tensor(data, x.fill(0).standardize(fitted)))).containsExactly(-1, -3, 1);
    }

    @Test
    void anUnseenCategoryIsAnErrorUnlessItHasASlot() throws IOException {
        List<String> texts = List.of("dog", "a\\n\ncat", "", "dog", "émeu");
        Dataset data = Samples.of(
                folder,
                Schema.of(Column.of("kind", TEXT)),
                5,
                (writer, id) -> writer.column(0).put(texts.get(id)));
        Categories fitted = Categories.fit(data.slice(0, 4), "kind");
        assertThatThrownBy(() -> tensor(data, Field.category("kind", fitted)))
                .hasMessageContainingAll("record 4", "émeu");
        fitted.withUnknownSlot().save(folder.resolve("kinds"));
        Categories loaded = Categories.load(folder.resolve("kinds"));
        assertThat(tensor(data, Field.category("kind", loaded)).toLongArray()).containsExactly(2, 1, 0, 2, 3);
        assertThat(numbers(tensor(data.slice(4, 5), Field.oneHot("kind", loaded))))
                .containsExactly(0, 0, 0, 1);
        assertThat(numbers(tensor(data.slice(2, 4), Field.stored("kind")))).containsExactly('d', 'o', 'g');
    }

    @Test
    void deliversSparseSamplesAsCsrOrDense() throws IOException {
        Dataset data = Samples.of(folder, Schema.of(Column.sparse("s", FLOAT64, 4)), 2, (writer, id) -> {
            if (id == 0) {
                writer.column(0).putSparse(new int[] {2, 0}, new int[] {0, 3}, of(1, 2));
            } else {
                writer.column(0).putSparse(new int[] {3}, new int[] {2, 1, 2}, of(3, 4, 5));
            }
        });
        Tensor csr = tensor(data, Field.float32("s"));
        assertThat(csr.shape()).containsExactly(3, 4);
        assertThat(csr.toFloatArray()).containsExactly(1, 2, 3, 4, 5);
        assertThat(csr.indices()).isEqualTo(IntBuffer.wrap(new int[] {0, 3, 2, 1, 2}));
        assertThat(csr.sampleOffsets()).isEqualTo(IntBuffer.wrap(new int[] {0, 2, 2, 5}));
        assertThat(numbers(tensor(data, Field.int32("s").dense()))).containsExactly(1, 0, 0, 2, 0, 0, 0, 0, 0, 4, 8, 0);
        assertThat(tensor(data, Field.float32("s").pad()).shape()).containsExactly(2, 2, 4);
    }

    @Test
    void refusesADenseFormThatIsTooLargeBeforeAllocating() throws IOException {
        Schema schema = Schema.of(Column.sparse("s", FLOAT32, Integer.MAX_VALUE));
        Dataset data = Samples.of(
                folder, schema, 1, (writer, id) -> writer.column(0).putSparse(new int[] {1}, new int[] {7}, of(1)));
        assertThat(tensor(data, Field.float32("s")).count()).isOne();
        assertThatThrownBy(() -> tensor(data, Field.float32("s").dense())).hasMessageContaining("limit of 2 GiB");
    }

    @Test
    void writesIntoTheCallersOwnArrayOrBuffer() throws IOException {
        Dataset data = Samples.column(folder, Column.of("t", ElementType.INT64, VARIABLE), of(1, 2), of(3));
        FieldReader reader =
                Loader.builder(data).field("t", Field.int64("t").pad(7)).build().reader("t");
        long[] array = new long[5];
        assertThat(reader.read(new long[] {1, 0}, array)).isEqualTo(4);
        assertThat(array).containsExactly(3, 7, 1, 2, 0);
        ByteBuffer buffer =
                ByteBuffer.allocate(19).order(ByteOrder.nativeOrder()).position(3);
        reader.read(new long[] {0}, buffer);
        assertThat(buffer.getLong(11)).isEqualTo(2);
        assertThatThrownBy(() -> reader.read(new long[] {0, 0, 0}, array)).hasMessageContaining("room for 5");
        assertThatThrownBy(() -> reader.read(new long[] {0}, new float[9])).hasMessageContaining("is int64");
    }

    private Dataset grids() throws IOException {
        Schema schema = Schema.of(Column.of("grid", INT32, VARIABLE, VARIABLE), Column.of("tail", UINT8));
        int[][] shapes = {{1, 3}, {0, 2}, {2, 2}};
        return Samples.of(folder, schema, 3, (writer, id) -> {
            writer.column("grid").put(Samples.tokens(0, shapes[id][0] * shapes[id][1]), shapes[id]);
            writer.column("tail").put(id);
        });
    }

    private static double[] of(double... values) {
        return values;
    }
}
