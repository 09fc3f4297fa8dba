package io.millrace;

import static io.millrace.Samples.flatIds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MixTest {
    private Dataset data;

    @BeforeEach
    void write(@TempDir Path folder) throws IOException {
        data = Samples.sequences(folder, 60_000, 0);
    }

    @Test
    void drawsByWeightThroughoutAndDeliversEachPassWhole() throws IOException {
        Mix mix = Mix.of(data.slice(0, 100), 2).and(data.slice(100, 3100), 3).and(data.slice(3100, 3600), 1);
        Loader loader = Loader.builder(mix)
                .batchSize(120)
                .field("id", Field.int64("id"))
                .build();
        for (Batch batch : loader.epoch(0)) {
            assertThat(batch.tensor("id").toLongArray()).isEqualTo(batch.ids());
            assertThat(LongStream.of(batch.ids()).filter(id -> id < 100).count())
                    .isBetween(38L, 42L);
        }
        List<Long> ids = flatIds(loader.epoch(1));
        assertThat(ids).hasSize(6000);
        assertThat(ids.stream().distinct().count()).isEqualTo(3600);
        List<Long> small = ids.stream().filter(id -> id < 100).toList();
        for (int pass = 0; pass < 20; pass++) {
            assertThat(small.subList(100 * pass, 100 * pass + 100)).doesNotHaveDuplicates();
        }
        assertThat(small.subList(0, 100)).isNotEqualTo(small.subList(100, 200));
    }

    @Test
    void aLargeSourceCarriesOnInTheNextEpochWhenTheFirstRunsOut() throws IOException {
        Loader loader = Loader.builder(
                        Mix.of(data.slice(0, 10), 1).and(data.slice(10, 40), 1).untilFirstRunsOut())
                .build();
        List<Long> ids = new ArrayList<>();
        for (int epoch = 0; epoch < 3; epoch++) {
            assertThat(flatIds(loader.epoch(epoch))).hasSize(20).doesNotHaveDuplicates();
            ids.addAll(flatIds(loader.epoch(epoch)));
        }
        assertThat(ids.stream().filter(id -> id >= 10)).hasSize(30).doesNotHaveDuplicates();
    }

    @Test
    void extremeWeightsAndEmptySourcesStayWithinTheirSources() throws IOException {
        Dataset empty = data.slice(0, 0);
        Mix mix = Mix.of(empty, 5)
                .and(data.slice(0, 2), 0.001)
                .and(empty, 1)
                .and(data.slice(2, 5), 0.999)
                .and(empty, 1);
        List<Long> ids = flatIds(Loader.builder(mix).build().epoch(0));
        assertThat(ids).hasSize(2000).containsOnly(0L, 1L, 2L, 3L, 4L);
        assertThat(ids.stream().filter(id -> id < 2)).containsExactlyInAnyOrder(0L, 1L);
        assertThat(flatIds(Loader.builder(mix.until(777)).build().epoch(0))).hasSize(777);
        assertThat(Loader.builder(Mix.of(empty, 1)).build().epoch(0)).isEmpty();
        assertThatThrownBy(
                        () -> Loader.builder(Mix.of(data, 1e-12).and(data, 1)).build())
                .hasMessageContaining("until()");
    }

    @Test
    void aRankOfAWindowedMixKeepsToItsOwnBlocks() throws IOException {
        LoaderBuilder builder = Loader.builder(
                        Mix.of(data.slice(0, 20_010), 20_010).and(data.slice(20_010, 60_000), 39_990))
                .window(Extent.records(1280))
                .block(Extent.records(10));
        assertThat(flatIds(builder.build().epoch(0)).stream().distinct().count())
                .isEqualTo(60_000);
        List<Long> own = flatIds(builder.rank(3, 4).build().epoch(0));
        assertThat(own.stream().map(id -> id / 10).distinct().count()).isBetween(1500L, 1560L);
        assertThat(own.stream().filter(id -> id < 20_010).count()).isBetween(4980L, 5020L);
    }
}
