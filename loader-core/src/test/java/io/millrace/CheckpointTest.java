package io.millrace;

import static io.millrace.Samples.flatIds;
import static io.millrace.Samples.ids;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.internal.saved.SavedText;
import io.millrace.schema.DataException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CheckpointTest {
    @TempDir
    Path folder;

    @Test
    void resumesFromEveryStepWithTheRestOfTheUnbrokenRun() throws IOException {
        Dataset data = Samples.sequences(folder, 300, 6);
        for (LoaderBuilder builder : List.of(
                Loader.builder(data).batchSize(16),
                Loader.builder(data).maxSamples(100).poolSize(70),
                Loader.builder(data).pack(32).batchSize(3).poolSize(70).dropLast(true))) {
            try (Loader unbroken = builder.threads(4).build()) {
                List<List<Long>> all = ids(unbroken.epoch(0));
                for (Batch batch : unbroken.epoch(0)) {
                    int next = (int) batch.step() + 1;
                    try (Loader resumed = builder.resume(
                                    Checkpoint.parse(unbroken.checkpoint().toString()))
                            .build()) {
                        assertThat(ids(resumed.epoch(0))).isEqualTo(all.subList(next, all.size()));
                        assertThat(ids(resumed.epoch(0, next))).isEqualTo(all.subList(next, all.size()));
                    }
                }
            }
        }
    }

    @Test
    void aCheckpointAtAnEpochsEndStartsTheNextEpochWhole() throws IOException {
        LoaderBuilder builder = Loader.builder(Samples.sequences(folder, 4, 1)).batchSize(2);
        Loader loader = builder.build();
        Iterator<Batch> batches = loader.epoch(0).iterator();
        batches.next();
        batches.next();
        Checkpoint before = loader.checkpoint();
        assertThat(batches.hasNext()).isFalse();
        assertThat(loader.checkpoint()).isEqualTo(before);
        assertThat(before.epoch()).isOne();
        Loader resumed = builder.resume(before).build();
        assertThat(resumed.epoch(0)).isEmpty();
        assertThat(resumed.checkpoint()).isEqualTo(before);
        assertThat(ids(resumed.epoch(1))).hasSize(2).isEqualTo(ids(loader.epoch(1)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "epoch: 99999999999999999999",
                "lengths in pool: xyz",
                "shards: 9999999999",
                "shards:  2",
                "dataset 0: pass 0, drawn 99999999999999999999",
                "mix: 1..5 : 1 until the end"
            })
    void namesABadNumber(String line) throws IOException {
        Dataset data = Samples.sequences(folder, 50, 2);
        LoaderBuilder builder = Loader.builder(Mix.of(data.slice(0, 20), 1).and(data.slice(20, 50), 1));
        try (Loader loader = builder.build()) {
            String saved = loader.checkpoint().toString();
            List<String> lines =
                    new ArrayList<>(SavedText.parse("checkpoint", 2, saved).lines());
            lines.add(line);
            String changed = SavedText.format("checkpoint", 2, lines);
            assertThatThrownBy(() -> builder.resume(Checkpoint.parse(changed)).build())
                    .isExactlyInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining("the checkpoint has the bad number");
        }
    }

    @Test
    void refusesOtherDataOrOptionsSayingWhatDiffers() throws IOException {
        Dataset data = Samples.sequences(folder, 50, 2);
        Checkpoint saved = Loader.builder(data).seed(1).build().checkpoint();
        assertThatThrownBy(() -> Loader.builder(data)
                        .seed(2)
                        .dropLast(true)
                        .resume(saved)
                        .build())
                .hasMessageContainingAll("seed was 1 but is now 2", "drop last was false but is now true");
        assertThatThrownBy(() -> Loader.builder(Samples.sequences(folder, 50, 3))
                        .seed(1)
                        .resume(saved)
                        .build())
                .hasMessageContaining("data was 50 records with fingerprint");
        Dataset sameContentElsewhere = Samples.sequences(folder, 50, 2);
        assertThat(Loader.builder(sameContentElsewhere)
                        .seed(1)
                        .resume(saved)
                        .build()
                        .checkpoint())
                .isEqualTo(saved);
    }

    @Test
    void refusesAFileThatWasCutShortOrChangedButNotOneWithOtherLineEnds() throws IOException {
        Checkpoint saved =
                Loader.builder(Samples.sequences(folder, 5, 1)).build().checkpoint();
        Path path = folder.resolve("state");
        saved.save(path);
        String text = Files.readString(path);
        assertThat(Checkpoint.load(Files.writeString(path, text.replace("\n", "\r\n"))))
                .isEqualTo(saved);
        for (String damaged : List.of("", text.substring(0, 60), text.replace("step: 0", "step: 1"))) {
            assertThatThrownBy(() -> Checkpoint.load(Files.writeString(path, damaged)))
                    .isInstanceOf(DataException.class);
        }
    }

    @Test
    void resumesFromACheckpointOfVersionOne() throws Exception {
        Checkpoint frozen = Checkpoint.parse("""
                millrace checkpoint 1
                epoch: 2
                step: 1
                pool: 0
                batch in pool: 1
                data: 24 records with fingerprint afed5965ac3205fc
                seed: 7
                shuffle: true
                window: 4294967296B
                batch size: any
                drop last: false
                max samples: 20, bucketed
                pool size: 32768
                end 7220bfb2f3ec52e3
                """);
        try (Dataset data = Dataset.open(
                Path.of(getClass().getResource("/frozen/version1.mill").toURI()))) {
            LoaderBuilder builder = Loader.builder(data).seed(7).maxSamples(20);
            assertThat(ids(builder.resume(frozen).build().epoch(2)))
                    .hasToString(
                            "[[10], [9, 21], [6, 18], [7, 19], [8, 20], [16, 5, 17], [0, 11, 22, 23, 1, 12, 2, 13]]");
        }
    }

    @Test
    void afterAnAppendFinishesItsEpochOnTheShardsThatItBeganWith() throws IOException {
        Path shards = folder.resolve("shards");
        append(shards, 0, 40);
        List<Long> unbroken;
        List<Long> delivered = new ArrayList<>();
        Checkpoint saved;
        try (Dataset data = Dataset.open(shards);
                Loader loader = Loader.builder(data).batchSize(10).build()) {
            unbroken = flatIds(loader.epoch(0));
            delivered.addAll(
                    flatIds(loader.epoch(0).stream().limit(1).map(Batch::retain).toList()));
            saved = loader.checkpoint();
        }
        for (int round = 0; round < 3; round++) {
            append(shards, 40 + 5 * round, 5);
            try (Dataset data = Dataset.open(shards);
                    Loader loader =
                            Loader.builder(data).batchSize(10).resume(saved).build()) {
                delivered.addAll(flatIds(
                        loader.epoch(0).stream().limit(1).map(Batch::retain).toList()));
                saved = loader.checkpoint();
                assertThat(flatIds(loader.epoch(1))).hasSize(45 + 5 * round);
            }
        }
        assertThat(delivered).isEqualTo(unbroken);
    }

    private static void append(Path shards, int first, int count) throws IOException {
        try (DatasetWriter writer = DatasetFolder.append(shards, Samples.SEQUENCES, WriteOptions.defaults())) {
            for (int id = first; id < first + count; id++) {
                Samples.putSequence(writer, id, 2);
                writer.endRecord();
            }
            writer.commit();
        }
    }
}
