package io.millrace;

import static io.millrace.schema.Column.VARIABLE;
import static io.millrace.schema.ElementType.BOOL;
import static io.millrace.schema.ElementType.INT16;
import static io.millrace.schema.ElementType.INT32;
import static io.millrace.schema.ElementType.INT64;
import static io.millrace.schema.ElementType.TEXT;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.schema.Column;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Three whole training jobs, none of which needs a transform or a second file. */
class EverydayJobsTest {
    private static final int END = 2;

    @TempDir
    Path folder;

    @Test
    void packedFineTuningWithALossMaskResumesOnOtherRanksWithOtherWeights() throws IOException {
        Dataset chats = conversations(1500, 1_000_000, 20);
        Dataset documents = conversations(1500, 2_000_000, 50);
        List<Long> trained = new ArrayList<>();

        List<Loader> before = new ArrayList<>();
        for (int rank = 0; rank < 2; rank++) {
            before.add(
                    fineTuning(Mix.of(chats, 1).and(documents, 1)).rank(rank, 2).build());
        }
        train(before, 20, trained);
        Checkpoint saved = before.get(0).checkpoint();
        int earlier = trained.size();

        List<Loader> after = new ArrayList<>();
        for (int rank = 0; rank < 3; rank++) {
            after.add(fineTuning(Mix.of(chats, 4).and(documents, 1))
                    .rank(rank, 3)
                    .resumeWithNewWeights(saved)
                    .build());
        }
        train(after, 20, trained);

        List<Long> words = trained.stream().filter(label -> label != END).toList();
        assertThat(shareOfChats(trained.subList(0, earlier))).isBetween(0.45, 0.55);
        assertThat(shareOfChats(trained.subList(earlier, trained.size()))).isBetween(0.7, 0.85);
        assertThat(words).doesNotHaveDuplicates().allMatch(token -> token % 100 >= 5, "none is of a prompt");
        assertThat(trained.size() - words.size())
                .as("each answer ends in a trained separator")
                .isEqualTo(words.stream().map(token -> token / 100).distinct().count());
        Stream.concat(before.stream(), after.stream()).forEach(Loader::close);
    }

    @Test
    void aClickTableWithMissingValuesHashedIdsAndASplitByUser() throws IOException {
        Dataset clicks = clicks();
        Dataset.Split split = clicks.splitBy("user", 0.2, 7);
        Categories sites = Categories.fitAtLeast(split.train(), "site", 10);
        Field numbers = Field.join(Field.float32("views").fill(0).log1p(0), Field.isMissing("views"));
        Field ids = Field.join(Field.hashed("user", 1 << 30), Field.category("site", sites));

        List<Set<Long>> users = new ArrayList<>();
        long records = 0;
        for (Dataset side : List.of(split.train(), split.validation())) {
            Set<Long> seen = new HashSet<>();
            try (Loader loader = Loader.builder(side)
                    .field("numbers", numbers)
                    .field("ids", ids)
                    .field("row", Field.int32("id"))
                    .build()) {
                for (Batch batch : loader.epoch(0)) {
                    for (int i = 0; i < batch.size(); i++, records++) {
                        int row = batch.tensor("row").ints().get(i);
                        float views = row % 7 == 0 ? 0 : (float) Math.log1p(Math.max(0, row % 50 - 2));
                        assertThat(batch.tensor("numbers").floats().get(2 * i)).isEqualTo(views);
                        assertThat(batch.tensor("numbers").floats().get(2 * i + 1))
                                .isEqualTo(row % 7 == 0 ? 1 : 0);
                        assertThat(batch.tensor("ids").longs().get(2 * i + 1)).isEqualTo(row % 11 == 0 ? 3 : row % 3);
                        seen.add(batch.tensor("ids").longs().get(2 * i));
                    }
                }
            }
            users.add(seen);
        }
        assertThat(records).isEqualTo(clicks.size());
        assertThat(users.get(0))
                .doesNotContainAnyElementsOf(users.get(1))
                .hasSize(200 - users.get(1).size());
    }

    @Test
    void spokenWordsWithRandomCrops() throws IOException {
        Set<Integer> starts = new HashSet<>();
        try (Dataset clips = clips();
                Loader loader = Loader.builder(clips)
                        .batchSize(16)
                        .field("x", Field.float32("audio").randomExcerpt(12_000).scale(1.0 / 32_768))
                        .field("length", Field.lengths("audio").randomExcerpt(12_000))
                        .field("y", Field.oneHot("word", Categories.fit(clips, "word")))
                        .build()) {
            for (Batch batch : loader.epoch(0)) {
                Tensor x = batch.tensor("x");
                assertThat(x.shape()).containsExactly(16, 12_000);
                for (int i = 0; i < batch.size(); i++) {
                    int start = x.excerptStart(i);
                    int length = Math.min(12_000, clipLength(batch.id(i)));
                    float[] expected = new float[12_000];
                    for (int sample = 0; sample < length; sample++) {
                        expected[sample] = (start + sample) / 32_768f;
                    }
                    float[] crop = new float[12_000];
                    x.floats().get(x.offset(i), crop);
                    assertThat(crop).isEqualTo(expected);
                    assertThat(batch.tensor("length").longs().get(i)).isEqualTo(length);
                    starts.add(start);
                }
            }
        }
        assertThat(starts).hasSizeGreaterThan(40);
    }

    private static LoaderBuilder fineTuning(Mix mix) {
        return Loader.builder(mix.untilFirstRunsOut())
                .poolSize(64)
                .pack(128, END)
                .lengthOf("tokens")
                .batchSize(4)
                .field("tokens", Field.int64("tokens"))
                .field("positions", Field.positions("tokens"))
                .field("labels", Field.nextTokens("tokens", "answer"));
    }

    /** Goes by the first token of each answer. */
    private static double shareOfChats(List<Long> labels) {
        return labels.stream()
                .filter(token -> token % 100 == 5)
                .mapToInt(token -> token < 2_000_000 ? 1 : 0)
                .average()
                .orElseThrow();
    }

    /** Takes some steps on all ranks, and notes every label that is trained. */
    private static void train(List<Loader> ranks, int steps, List<Long> trained) {
        List<Iterator<Batch>> loops =
                ranks.stream().map(loader -> loader.epoch(0).iterator()).toList();
        for (int step = 0; step < steps; step++) {
            List<Batch> parts = loops.stream().map(Iterator::next).toList();
            List<Long> labels = parts.stream()
                    .flatMapToLong(part -> Arrays.stream(part.tensor("labels").toLongArray()))
                    .filter(label -> label != -100)
                    .boxed()
                    .toList();
            assertThat(parts).allMatch(part -> part.globalTrained("labels") == labels.size());
            trained.addAll(labels);
        }
    }

    /** No token comes twice. A record has a prompt of five tokens, and then its answer. */
    private Dataset conversations(int records, int firstToken, int longest) throws IOException {
        Tables.Row row = (writer, id) -> {
            int length = 6 + id % longest;
            writer.column("tokens")
                    .put(IntStream.range(0, length)
                            .map(i -> firstToken + 100 * id + i)
                            .toArray());
            writer.column("answer")
                    .put(IntStream.range(0, length).map(i -> i < 5 ? 0 : 1).toArray());
        };
        return Dataset.open(Tables.write(
                folder, records, row, Column.of("tokens", INT32, VARIABLE), Column.of("answer", BOOL, VARIABLE)));
    }

    private Dataset clicks() throws IOException {
        Tables.Row row = (writer, id) -> {
            writer.column("user").put((1L << 60) + id % 200);
            writer.column("site").put(id % 11 == 0 ? "rare " + id : "site " + id % 3);
            if (id % 7 == 0) {
                writer.column("views").putMissing();
            } else {
                writer.column("views").put(id % 50 - 2);
            }
        };
        return Dataset.open(Tables.write(
                folder, 3000, row, Column.of("user", INT64), Column.of("site", TEXT), Column.of("views", INT32)));
    }

    private Dataset clips() throws IOException {
        Tables.Row row = (writer, id) -> {
            writer.column("audio").put(IntStream.range(0, clipLength(id)).toArray());
            writer.column("word").put(id % 2 == 0 ? "yes" : "no");
        };
        return Dataset.open(
                Tables.write(folder, 64, row, Column.of("audio", INT16, VARIABLE), Column.of("word", TEXT)));
    }

    /** Most clips last a second at 16 kHz. */
    private static int clipLength(long id) {
        return id % 8 == 0 ? 9000 : 16_000;
    }
}
