package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What {@link ChangingRunPropertyTest} leaves out: refusals, the tokens that are delivered, and the size of checkpoints. */
class ChangedOptionsTest {
    private Dataset chats;
    private Dataset documents;

    @BeforeEach
    void write(@TempDir Path folder) throws IOException {
        chats = Samples.sequences(folder, 4000, 4);
        documents = Samples.sequences(folder, 500, 100);
    }

    @Test
    void otherWeightsAreRefusedUnlessAskedForAndOtherRulesAlways() throws IOException {
        Checkpoint saved = after(Loader.builder(mix(1)).pack(64).batchSize(4), 2);
        assertThatThrownBy(Loader.builder(mix(3)).pack(64).resume(saved)::build)
                .hasMessageContainingAll("1 : 1", "1 : 3", "resumeWithNewWeights");
        assertThatThrownBy(Loader.builder(mix(3).until(9)).pack(64).resumeWithNewWeights(saved)::build)
                .hasMessageContaining("until 9 records");
        assertThatThrownBy(Loader.builder(mix(1)).pack(32).resume(saved)::build)
                .hasMessageContaining("packing was rows of 64 but is now rows of 32");
        assertThatThrownBy(
                        Loader.builder(mix(1)).pack(64).overlong(Overlong.DROP).resume(saved)::build)
                .hasMessageContaining("overlong records was not set but is now drop");
    }

    @ParameterizedTest
    @EnumSource
    void weightsByTokensHoldForWhatIsDeliveredAlsoAfterAChange(Overlong rule) throws IOException {
        Checkpoint saved =
                after(Loader.builder(mix(1)).pack(128, -1).overlong(rule).batchSize(4), 3);
        LoaderBuilder builder =
                Loader.builder(mix(3).byTokens()).pack(128, -1).overlong(rule).batchSize(8);
        try (Loader loader = builder.field("x", Field.int32("tokens"))
                .resumeWithNewWeights(saved)
                .build()) {
            double[] tokens = new double[2];
            for (Batch batch : loader.epoch(0)) {
                for (int i = 0; i < batch.size(); i++) {
                    tokens[batch.id(i) < chats.size() ? 0 : 1] +=
                            batch.tensor("x").count(i);
                }
            }
            assertThat(tokens[1] / (tokens[0] + tokens[1])).isCloseTo(0.75, within(0.02));
        }
    }

    @Test
    void aCheckpointForgetsChangesOnceTheirRecordsHaveCome() throws IOException {
        Checkpoint saved = after(Loader.builder(mix(1)).maxSamples(400).poolSize(60), 1);
        for (int change = 1; change <= 20; change++) {
            LoaderBuilder builder =
                    Loader.builder(mix(1 + change % 2)).maxSamples(400 + change).poolSize(60);
            saved = after(builder.resumeWithNewWeights(saved), 60);
            assertThat(saved.toString()).contains("changed at").hasSizeLessThan(800);
        }
    }

    @Test
    void aChangedEpochSkipsAheadButNotBack() throws IOException {
        Checkpoint saved = after(Loader.builder(chats).batchSize(100), 10);
        try (Loader loader = Loader.builder(chats).batchSize(700).resume(saved).build()) {
            assertThat(loader.steps(0)).isEqualTo(15);
            assertThat(loader.steps(1)).isEqualTo(6);
            assertThat(Samples.ids(loader.epoch(0, 12)))
                    .isEqualTo(Samples.ids(loader.epoch(0)).subList(2, 5));
            assertThatThrownBy(() -> loader.epoch(0, 9)).hasMessageContaining("cannot go back to step 9");
        }
    }

    @Test
    void droppingTheLastBatchLeavesNoShortOneAtAChange() throws IOException {
        LoaderBuilder builder = Loader.builder(chats).pack(32).poolSize(300).dropLast(true);
        Checkpoint saved = after(builder.batchSize(2), 19);
        try (Loader loader = builder.batchSize(15).resume(saved).build()) {
            assertThat(loader.epoch(0).stream().map(Batch::rows)).isNotEmpty().containsOnly(15);
        }
    }

    @Test
    void truncatedRecordsEndWithNoSeparatorAndFillWholeBatches() throws IOException {
        LoaderBuilder builder = Loader.builder(
                        Mix.of(documents.where("id<9"), 1).until(70_000))
                .pack(3, -1)
                .batchSize(1000)
                .field("x", Field.int64("tokens"));
        try (Loader loader = builder.overlong(Overlong.TRUNCATE).build()) {
            for (Batch batch : loader.epoch(0)) {
                assertThat(batch.tensor("x").toLongArray())
                        .hasSize(3000)
                        .startsWith(batch.id(0) * 1000 + 1, batch.id(0) * 1000 + 2, batch.id(0) * 1000 + 3);
            }
            assertThat(loader.metrics().overlong()).isEqualTo(70_000);
        }
        assertThatThrownBy(builder.overlong(Overlong.DROP)::build).hasMessageContaining("all would be dropped");
        assertThatThrownBy(Loader.builder(chats).overlong(Overlong.DROP)::build).hasMessageContaining("only packing");
    }

    private Mix mix(double weightOfDocuments) {
        return Mix.of(chats, 1).and(documents, weightOfDocuments);
    }

    private static Checkpoint after(LoaderBuilder builder, int steps) throws IOException {
        try (Loader loader = builder.build()) {
            loader.epoch(0).stream().limit(steps).forEach(Batch::size);
            return Checkpoint.parse(loader.checkpoint().toString());
        }
    }
}
