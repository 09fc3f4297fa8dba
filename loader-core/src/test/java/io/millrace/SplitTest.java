package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SplitTest {
    @TempDir
    Path folder;

    private Dataset numbered(int records) throws IOException {
        return Dataset.open(Tables.write(folder, records, (writer, id) -> {}));
    }

    @ParameterizedTest
    @ValueSource(doubles = {1e-20, 0.001, 0.1, 0.3, 0.4999, 0.5, 0.51, 0.9, 0.9999})
    void partsAreDisjointExhaustiveInFileOrderAndOfTheRightSize(double fraction) throws IOException {
        try (Dataset all = numbered(1000)) {
            for (int records : new int[] {0, 1, 2, 7, 333, 1000}) {
                Dataset.Split split = all.slice(0, records).split(fraction, records);
                long[] train = Tables.ids(split.train());
                long[] validation = Tables.ids(split.validation());

                assertThat(train).isSorted();
                assertThat(validation).isSorted();
                assertThat(LongStream.concat(LongStream.of(train), LongStream.of(validation))
                                .sorted()
                                .toArray())
                        .isEqualTo(LongStream.range(0, records).toArray());
                assertThat((double) validation.length).isCloseTo(fraction * records, within(1.0));
                assertThat(split.train().chunks().stream()
                                .mapToLong(Dataset.Chunk::records)
                                .sum())
                        .isEqualTo(train.length);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(doubles = {0.1, 0.3, 0.45, 0.62})
    void everyRecordHasTheSameChance(double fraction) throws IOException {
        int seeds = 20_000;
        int[] drawn = new int[13];
        try (Dataset all = numbered(drawn.length)) {
            for (int seed = 0; seed < seeds; seed++) {
                for (long id : Tables.ids(all.split(fraction, seed).validation())) {
                    drawn[(int) id]++;
                }
            }
        }
        double deviation = Math.sqrt(seeds * fraction * (1 - fraction));
        assertThat(IntStream.of(drawn).asDoubleStream())
                .allSatisfy(count -> assertThat(count).isCloseTo(seeds * fraction, within(4 * deviation)));
    }

    @Test
    void aRecordKeepsItsSideAsTheDatasetGrowsAndInEveryRelease() throws IOException {
        try (Dataset all = numbered(100)) {
            long[] early = Tables.ids(all.slice(0, 50).split(0.1, 42).validation());

            assertThat(Tables.ids(all.split(0.1, 42).validation()))
                    .startsWith(early)
                    .hasSize(10);
            assertThat(early).containsExactly(8, 19, 26, 30, 49);
        }
    }

    @Test
    void aPartHasItsOwnStatisticsButItsFilesOneHotWidth() throws IOException {
        try (Dataset all = numbered(20)) {
            Dataset part = all.split(0.1, 42).validation();
            assertThat(part.statistics("id").count()).isEqualTo(2);
            try (Loader loader = Loader.builder(part.slice(0, 1))
                    .field("y", Field.oneHot("id"))
                    .build()) {
                for (Batch batch : loader.epoch(0)) {
                    assertThat(batch.tensor("y").shape()).containsExactly(1, 20);
                }
            }
        }
    }
}
