package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Resumes what releases have stored. Each checkpoint was taken in epoch 1, when the folder had two shards. */
class FrozenCheckpointTest {
    @ParameterizedTest
    @CsvFileSource(resources = {"/frozen/checkpoints1/batches.csv", "/frozen/checkpoints2/batches.csv"})
    void finishesItsEpochAsItBeganItThroughFurtherCheckpoints(int version, String name, String hash) throws Exception {
        try (Dataset folder = Dataset.open(frozen("sequences"))) {
            for (int shards : new int[] {2, 3}) {
                LoaderBuilder builder = FrozenRuns.builder(name, FrozenRuns.asOf(folder, shards));
                List<String> rest = new ArrayList<>();
                for (Checkpoint saved = load(version, name); saved.epoch() == 1; ) {
                    try (Loader loader = builder.resume(saved).build()) {
                        loader.epoch(1).stream()
                                .limit(3)
                                .map(FrozenRuns::describe)
                                .forEach(rest::add);
                        saved = Checkpoint.parse(loader.checkpoint().toString());
                    }
                }
                assertThat(FrozenRuns.hash(rest)).as("%d shards", shards).isEqualTo(hash);
            }
        }
    }

    @ParameterizedTest
    @CsvFileSource(resources = {"/frozen/checkpoints1/batches.csv", "/frozen/checkpoints2/batches.csv"})
    void deliversTheSameRecordsUnderOtherBatchSizes(int version, String name) throws Exception {
        try (Dataset folder = Dataset.open(frozen("sequences"))) {
            LoaderBuilder builder = FrozenRuns.builder(name, folder).rank(0, 1);
            Checkpoint saved = load(version, name);
            List<Long> unchanged;
            try (Loader loader = builder.resume(saved).build()) {
                unchanged = Samples.flatIds(loader.epoch(1));
            }
            List<Long> changed = new ArrayList<>();
            for (int batchSize = 1; saved.epoch() == 1; batchSize++) {
                try (Loader loader = builder.batchSize(batchSize).resume(saved).build()) {
                    loader.epoch(1).stream()
                            .limit(2)
                            .flatMapToLong(batch -> LongStream.of(batch.ids()))
                            .forEach(changed::add);
                    saved = Checkpoint.parse(loader.checkpoint().toString());
                }
            }
            assertThat(changed).isNotEmpty().containsExactlyInAnyOrderElementsOf(unchanged);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "bucketed", "in-order", "packed", "mixed", "until", "first-out", "filtered"})
    void laterEpochsAreThoseOfANewRun(String name) throws Exception {
        try (Dataset folder = Dataset.open(frozen("sequences"))) {
            LoaderBuilder builder = FrozenRuns.builder(name, FrozenRuns.asOf(folder, 2));
            try (Loader fresh = builder.build();
                    Loader resumed = builder.resume(load(1, name)).build()) {
                assertThat(resumed.epoch(2).stream().map(FrozenRuns::describe).toList())
                        .isNotEmpty()
                        .isEqualTo(fresh.epoch(2).stream()
                                .map(FrozenRuns::describe)
                                .toList());
                assertThat(resumed.checkpoint()).isEqualTo(fresh.checkpoint());
            }
        }
    }

    @Test
    void aPassThatBeganInTheFirstDatasetsOrderEndsInIt() throws Exception {
        try (Dataset folder = Dataset.open(frozen("sequences"))) {
            LoaderBuilder builder = FrozenRuns.builder("own-shuffles", FrozenRuns.asOf(folder, 2))
                    .rank(0, 1);
            Checkpoint saved = load(1, "own-shuffles");
            List<Long> drawn = new ArrayList<>();
            for (int epoch = 1; epoch < 5; epoch++) {
                try (Loader loader = builder.resume(saved).build()) {
                    Samples.flatIds(loader.epoch(epoch)).stream()
                            .filter(id -> id >= 20)
                            .forEach(id -> drawn.add(id - 20));
                    saved = Checkpoint.parse(loader.checkpoint().toString());
                }
            }
            int end = drawn.indexOf(199L) + 1;
            assertThat(drawn.subList(0, end))
                    .isEqualTo(LongStream.range(drawn.get(0), 200).boxed().toList());
            List<Long> next = drawn.subList(end, drawn.size());
            assertThat(next)
                    .doesNotHaveDuplicates()
                    .isNotEqualTo(next.stream().sorted().toList());
        }
    }

    private static Checkpoint load(int version, String name) throws IOException, URISyntaxException {
        return Checkpoint.load(frozen("checkpoints" + version + "/" + name + ".txt"));
    }

    private static Path frozen(String name) throws URISyntaxException {
        return Path.of(FrozenCheckpointTest.class.getResource("/frozen/" + name).toURI());
    }
}
