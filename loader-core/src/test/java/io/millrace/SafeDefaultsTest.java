package io.millrace;

import static io.millrace.schema.Column.VARIABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Settings that could give wrong values in silence give the right ones, or are refused. */
class SafeDefaultsTest {
    @TempDir
    Path folder;

    private Dataset data;

    @BeforeEach
    void write() throws IOException {
        data = Dataset.open(Tables.write(
                folder,
                200,
                (writer, id) -> {
                    writer.column("tokens").put(new float[] {7, 8, 9});
                    writer.column("pairs").put(new int[] {1, 2, 3, 4, 5, 6});
                    writer.column("loss").put(new int[] {1, 0, 1});
                    writer.column("words").put(List.of("a", "b", "a"));
                    writer.column("price").put(id == 1 ? Double.NaN : 2.5);
                    writer.column("price").markMissing();
                },
                Column.of("tokens", ElementType.FLOAT32, VARIABLE),
                Column.of("pairs", ElementType.INT32, VARIABLE, 2),
                Column.of("loss", ElementType.BOOL, VARIABLE),
                Column.of("words", ElementType.TEXT, VARIABLE),
                Column.of("price", ElementType.FLOAT32)));
    }

    @Test
    void aRareDatasetGetsItsShareOverEpochs() throws IOException {
        assertThat(drawn(mix(0.996, 0.004).until(100), 200))
                .hasSize(20_000)
                .filteredOn(id -> id >= 100)
                .hasSize(80)
                .doesNotHaveDuplicates();
        assertThat(drawn(mix(0.985, 0.015).until(100), 200))
                .hasSize(20_000)
                .filteredOn(id -> id >= 100)
                .hasSize(300);
        assertThat(drawn(mix(0.999, 0.001).untilFirstRunsOut(), 200))
                .hasSize(20_020)
                .filteredOn(id -> id >= 100)
                .hasSize(20)
                .doesNotHaveDuplicates();
    }

    @Test
    void theSeparatorGoesOnlyToTheTokenColumn() throws IOException {
        LoaderBuilder builder = Loader.builder(data.slice(0, 1))
                .pack(4, 50_256)
                .field("tokens", Field.int64("tokens"))
                .field("loss", Field.stored("loss"))
                .field("pairs", Field.int64("pairs").channelsFirst())
                .field("words", Field.category("words", Categories.fit(data, "words")));
        assertRefused(builder, "lengthOf");
        Batch batch = first(builder.lengthOf("tokens"));
        assertThat(batch.tensor("tokens").toLongArray()).containsExactly(7, 8, 9, 50_256);
        assertThat(batch.tensor("loss").getNumber(3).intValue()).isOne();
        assertThat(batch.tensor("words").toLongArray()).containsExactly(0, 1, 0, -1);
        assertThat(first(builder.lengthOf("words")).tensor("words").toLongArray())
                .containsExactly(0, 1, 0, 50_256);
        assertThat(first(builder.lengthOf("pairs")).tensor("pairs").toLongArray())
                .containsExactly(1, 3, 5, 50_256, 2, 4, 6, 50_256);
        assertRefused(loader(Field.of(ElementType.FLOAT16, "tokens")).pack(4, 50_257), "separator 50257");
    }

    @Test
    void aPieceKnowsWhereItStartsInItsRecord() throws IOException {
        Batch batch = first(Loader.builder(data.slice(0, 1)).pack(2));
        assertThat(IntStream.range(0, batch.size()).map(batch::pieceStart)).containsExactlyInAnyOrder(0, 2);
        assertThat(first(Loader.builder(data)).pieceStart(3)).isZero();
    }

    @Test
    void aLossyTypeMustBeAskedFor() throws IOException {
        Field joined =
                Field.join(Field.lengths("tokens"), Field.float32("price").fill(0));
        assertRefused(loader(joined), "cannot hold every float32");
        assertThat(first(loader(joined.as(ElementType.FLOAT32))).tensor("x").toFloatArray())
                .startsWith(3, 2.5f);
        Field scaled = Field.stored("id").scale(0.5);
        assertRefused(loader(scaled), "as()");
        assertThat(first(loader(scaled.as(ElementType.FLOAT32))).tensor("x").toFloatArray())
                .startsWith(0, 0.5f);
    }

    @Test
    void settingsThatCannotWorkAreRefused() {
        assertRefused(loader(Field.of(ElementType.FLOAT16, "price").fill(-1e9)), "does not fit float16");
        assertRefused(loader(Field.int64("id").padTo(4)), "does not vary");
        assertRefused(Loader.builder(data).lengthOf("id"), "has no axes");
        assertRefused(Loader.builder(data).pack(4).batchSize(8).poolSize(7), "at least the batch size");
        assertThatThrownBy(() -> first(loader(Field.stored("words").padTo(2)).truncate(2)))
                .hasMessageContaining("never cut");
    }

    @Test
    void aFailedBatchEndsItsLoopAndKeepsTheCheckpoint() throws IOException {
        try (Loader loader =
                loader(Field.of(ElementType.INT8, "id")).batchSize(100).build()) {
            Iterator<Batch> loop = loader.epoch(0).iterator();
            loop.next();
            Throwable failure = catchThrowable(loop::next);
            assertThat(failure).isInstanceOf(UncheckedIOException.class);
            assertThatIllegalStateException().isThrownBy(loop::hasNext).withCause(failure);
            assertThatIllegalStateException().isThrownBy(loop::next).withCause(failure);
            assertThat(loader.checkpoint().step()).isEqualTo(1);
        }
    }

    @Test
    void aCopiedMissingValueStaysMissing() throws IOException {
        Path copy = Tables.write(
                folder,
                3,
                (writer, id) -> writer.column("price").put(data.record(id).value("price")),
                Column.of("price", ElementType.FLOAT64));
        assertThat(Dataset.open(copy).statistics("price").missing()).isEqualTo(1);
    }

    @Test
    void textMustBeValidUnicode() throws IOException {
        String pair = Character.toString(0x1F600);
        Path path = Tables.write(
                folder,
                1,
                (writer, id) -> {
                    ColumnWriter text = writer.column("text");
                    assertThatThrownBy(() -> text.put("a" + pair.charAt(0))).hasMessageContaining("pair at index 1");
                    assertThatThrownBy(() -> text.put(pair + pair.charAt(1))).hasMessageContaining("pair at index 2");
                    assertThatThrownBy(() -> text.put(new byte[] {'a', -1})).hasMessageContaining("UTF-8 at byte 1");
                    text.put(pair);
                },
                Column.of("text", ElementType.TEXT));
        assertThat(Dataset.open(path).record(0).value("text").getText(0)).isEqualTo(pair);
    }

    private Mix mix(double common, double rare) {
        return Mix.of(data.slice(0, 100), common).and(data.slice(100, 200), rare);
    }

    private LoaderBuilder loader(Field field) {
        return Loader.builder(data).shuffle(false).field("x", field);
    }

    private static List<Long> drawn(Mix mix, int epochs) throws IOException {
        List<Long> ids = new ArrayList<>();
        try (Loader loader = Loader.builder(mix).build()) {
            for (int epoch = 0; epoch < epochs; epoch++) {
                ids.addAll(Samples.flatIds(loader.epoch(epoch)));
            }
        }
        return ids;
    }

    private static Batch first(LoaderBuilder builder) throws IOException {
        try (Loader loader = builder.build()) {
            return loader.epoch(0).iterator().next().retain();
        }
    }

    private static void assertRefused(LoaderBuilder builder, String message) {
        assertThatIllegalArgumentException().isThrownBy(builder::build).withMessageContaining(message);
    }
}
