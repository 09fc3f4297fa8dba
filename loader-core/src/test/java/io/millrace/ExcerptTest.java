package io.millrace;

import static io.millrace.schema.ElementType.INT16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import io.millrace.source.Access;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ExcerptTest {
    @TempDir
    Path folder;

    @Test
    void startsEverywhereEquallyOftenAndElsewhereInEachEpoch() throws IOException {
        Loader loader = Loader.builder(series(4000, 6, 2))
                .batchSize(4000)
                .shuffle(false)
                .field("x", Field.int32("x").randomExcerpt(3))
                .build();
        int[] first = starts(loader, 0);
        int[] second = starts(loader, 1);
        for (int start : new int[] {0, 1, 2, 3}) {
            assertThat(Arrays.stream(first).filter(drawn -> drawn == start).count())
                    .isBetween(900L, 1100L);
        }
        assertThat(IntStream.range(0, 4000).filter(i -> first[i] == second[i]).count())
                .isBetween(900L, 1100L);
    }

    @Test
    void takesWholeSamplesOfAColumnOfAFixedShape() throws IOException {
        Loader loader = Loader.builder(series(1, 6, 2))
                .truncate(1)
                .field("x", Field.int32("x").centerExcerpt(2))
                .field("planes", Field.float32("x").centerExcerpt(2).channelsFirst())
                .build();
        Batch batch = loader.batch(0);
        assertThat(loader.schema().column("x").shape()).containsExactly(2, 2);
        assertThat(batch.tensor("x").toIntArray()).containsExactly(4, 5, 6, 7);
        assertThat(batch.tensor("x").excerptStart(0)).isEqualTo(2);
        assertThat(batch.tensor("planes").toFloatArray()).containsExactly(4, 6, 5, 7);
    }

    @Test
    void refusesWhatHasNoSamplesAndAStandardizerOfWholeValues() throws IOException {
        Dataset data = series(2, 6, 2);
        assertThatThrownBy(() -> Loader.builder(data)
                        .field("x", Field.int64("id").randomExcerpt(2))
                        .build())
                .hasMessageContaining("no samples for an excerpt");
        Field standardized = Field.float32("x")
                .standardize(Standardizer.perFeature(data, "x"))
                .randomExcerpt(2);
        assertThatThrownBy(() -> Loader.builder(data).field("x", standardized).build())
                .hasMessageContaining("fitted on 12");
    }

    @ParameterizedTest
    @EnumSource(names = {"MAPPED", "POSITIONAL"})
    void readsNothingOfAClipButItsExcerpts(Access access) throws IOException {
        int[] values = IntStream.range(0, 200_000).toArray();
        Path path = Tables.write(
                folder,
                1,
                (writer, id) -> writer.column("x").put(values),
                Column.of("x", ElementType.INT32, Column.VARIABLE));
        byte[] bytes = Files.readAllBytes(path);
        bytes[bytes.length / 4] ^= 1;
        bytes[bytes.length * 3 / 4] ^= 1;
        Dataset damaged =
                Dataset.open(Files.write(path, bytes), ReadOptions.defaults().withAccess(access));
        LoaderBuilder builder = Loader.builder(damaged)
                .field("short", Field.int32("x").centerExcerpt(2))
                .field("long", Field.int32("x").centerExcerpt(20_000));

        Batch batch = builder.build().batch(0);

        assertThat(batch.tensor("short").toIntArray()).containsExactly(99_999, 100_000);
        assertThat(batch.tensor("long").toIntArray()).isEqualTo(Arrays.copyOfRange(values, 90_000, 110_000));
        assertThatThrownBy(() -> builder.field("longer", Field.int32("x").centerExcerpt(150_000))
                        .build()
                        .batch(0))
                .isInstanceOf(DataException.class);
    }

    private static int[] starts(Loader loader, long epoch) {
        Batch batch = loader.epoch(epoch).iterator().next();
        return IntStream.range(0, batch.size())
                .map(batch.tensor("x")::excerptStart)
                .toArray();
    }

    private Dataset series(int records, int length, int channels) throws IOException {
        int[] values = IntStream.range(0, length * channels).toArray();
        return Dataset.open(Tables.write(
                folder,
                records,
                (writer, id) -> writer.column("x").put(values),
                Column.of("x", INT16, length, channels)));
    }
}
