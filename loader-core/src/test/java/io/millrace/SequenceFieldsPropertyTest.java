package io.millrace;

import static io.millrace.schema.Column.VARIABLE;
import static io.millrace.schema.ElementType.BOOL;
import static io.millrace.schema.ElementType.FLOAT32;
import static io.millrace.schema.ElementType.INT16;
import static io.millrace.schema.ElementType.INT64;
import static io.millrace.schema.ElementType.UINT16;
import static io.millrace.schema.ElementType.UINT8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.source.Access;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Labels, their global count and random excerpts, over ranks and resumes, against a model that goes token by token. */
class SequenceFieldsPropertyTest {
    private static final int SEPARATOR = 7;
    private static final long IGNORED = -100;

    @TempDir
    Path folder;

    private int[][] tokens = {};
    private int[][] masks = {};

    @Test
    void labelsAndTheirCountAreTheSameOnAnyRanksAndAfterResuming() throws IOException {
        for (int seed = 0; seed < 80; seed++) {
            Random random = new Random(seed);
            Dataset data = draw(random);
            int kind = random.nextInt(4);
            int truncation = random.nextBoolean() ? Integer.MAX_VALUE : 1 + random.nextInt(100);
            boolean masked = random.nextInt(4) > 0;
            boolean left = kind < 2 && random.nextBoolean();
            Field labels = masked ? Field.nextTokens("tokens", "trained") : Field.nextTokens("tokens");
            int rowLength = 8 + random.nextInt(200);
            LoaderBuilder builder = Loader.builder(data)
                    .seed(seed)
                    .batchSize(1 + random.nextInt(9))
                    .lengthOf("tokens")
                    .truncate(truncation)
                    .threads(1 + random.nextInt(3))
                    .field("y", left ? labels.padLeft().padToMultiple(8) : labels);
            Overlong overlong = Overlong.values()[kind < 2 ? 0 : random.nextInt(3)];
            builder.overlong(overlong);
            // The samples of each record that are still to come.
            Map<Integer, Integer> due = new HashMap<>();
            for (int id = 0; id < tokens.length; id++) {
                int samples = Math.min(tokens[id].length, truncation) + (kind == 3 ? 1 : 0);
                if (overlong != Overlong.DROP || samples <= rowLength) {
                    due.put(id, overlong == Overlong.TRUNCATE ? Math.min(samples, rowLength) : samples);
                }
            }
            switch (kind) {
                case 1 -> builder.maxSamples(400).poolSize(16);
                case 2 -> builder.pack(rowLength).poolSize(16);
                case 3 -> builder.pack(rowLength, SEPARATOR).poolSize(16);
                default -> {}
            }
            String name = "seed " + seed;
            ResumedRanks.run(builder, random, parts -> {
                long trained = 0;
                for (Batch batch : parts) {
                    Tensor y = batch.tensor("y");
                    long[] expected = new long[y.count()];
                    Arrays.fill(expected, IGNORED);
                    for (int entry = 0; entry < batch.size(); entry++) {
                        int id = (int) batch.id(entry);
                        int kept = Math.min(tokens[id].length, truncation);
                        int start = batch.pieceStart(entry);
                        int length = kind < 2 ? kept : Math.min(rowLength, kept + kind - 2 - start);
                        assertThat(due).as(name).containsKey(id);
                        due.compute(id, (key, samples) -> samples == length ? null : samples - length);
                        int offset = kind >= 2 ? y.offset(entry) : entry * y.size(1) + (left ? y.size(1) - length : 0);
                        for (int i = 0; i + 1 < length; i++) {
                            expected[offset + i] = label(id, start + i + 1, kept, masked);
                        }
                    }
                    assertThat(y.toLongArray()).as(name).isEqualTo(expected);
                    trained += Arrays.stream(expected)
                            .filter(label -> label != IGNORED)
                            .count();
                }
                for (Batch batch : parts) {
                    assertThat(batch.globalTrained("y")).as(name).isEqualTo(trained);
                }
            });
            assertThat(due).as(name).isEmpty();
        }
    }

    @Test
    void excerptsAreTheSameOnAnyRanksAndAfterResuming() throws IOException {
        for (int seed = 0; seed < 30; seed++) {
            Random random = new Random(seed);
            Dataset data = draw(random);
            int length = 1 + random.nextInt(90);
            LoaderBuilder builder = Loader.builder(data)
                    .seed(seed)
                    .batchSize(1 + random.nextInt(9))
                    .field("x", Field.int32("tokens").randomExcerpt(length))
                    .field("joined", Field.int32("tokens", "trained").randomExcerpt(length))
                    .field("middle", Field.int32("tokens").centerExcerpt(length));
            if (random.nextBoolean()) {
                builder.maxSamples(400).poolSize(16);
            }
            Map<Long, Integer> starts = new HashMap<>();
            try (Loader alone = builder.build()) {
                for (Batch batch : alone.epoch(0)) {
                    IntStream.range(0, batch.size())
                            .forEach(i ->
                                    starts.put(batch.id(i), batch.tensor("x").excerptStart(i)));
                }
            }
            String name = "seed " + seed;
            ResumedRanks.run(builder, random, parts -> {
                for (Batch batch : parts) {
                    for (int entry = 0; entry < batch.size(); entry++) {
                        int id = (int) batch.id(entry);
                        int start = Objects.requireNonNull(starts.remove(batch.id(entry)));
                        int spare = Math.max(0, tokens[id].length - length);
                        assertThat(start).as(name).isBetween(0, spare);
                        int[] expected = Arrays.copyOfRange(tokens[id], start, start + length);
                        assertThat(row(batch, "x", entry)).as(name).isEqualTo(expected);
                        assertThat(row(batch, "joined", entry))
                                .as(name)
                                .startsWith(expected)
                                .endsWith(Arrays.copyOfRange(masks[id], start, start + length));
                        assertThat(row(batch, "middle", entry))
                                .as(name)
                                .isEqualTo(Arrays.copyOfRange(tokens[id], spare / 2, spare / 2 + length));
                    }
                }
            });
            assertThat(starts).as(name).isEmpty();
        }
    }

    private long label(int id, int sample, int kept, boolean masked) {
        if (sample == kept) {
            return kept == tokens[id].length && (!masked || masks[id][kept - 1] != 0) ? SEPARATOR : IGNORED;
        }
        return !masked || masks[id][sample] != 0 ? tokens[id][sample] : IGNORED;
    }

    private static int[] row(Batch batch, String field, int entry) {
        int width = batch.tensor(field).size(1);
        return Arrays.copyOfRange(batch.tensor(field).toIntArray(), entry * width, (entry + 1) * width);
    }

    private Dataset draw(Random random) throws IOException {
        tokens = new int[20 + random.nextInt(40)][];
        masks = new int[tokens.length][];
        for (int id = 0; id < tokens.length; id++) {
            tokens[id] = random.ints(random.nextInt(random.nextBoolean() ? 4 : 260), 10, 60_000)
                    .toArray();
            masks[id] = new int[tokens[id].length];
            int stretch = 1 + random.nextInt(100);
            for (int i = 0, value = random.nextInt(2); i < masks[id].length; i++) {
                value = random.nextInt(stretch) == 0 ? 1 - value : value;
                masks[id][i] = value;
            }
        }
        ElementType maskType = List.of(BOOL, UINT8, INT16, FLOAT32, INT64).get(random.nextInt(5));
        Path path = Tables.write(
                folder,
                tokens.length,
                (writer, id) -> {
                    writer.column("tokens").put(tokens[id]);
                    writer.column("trained").put(masks[id]);
                },
                Column.of("tokens", random.nextBoolean() ? UINT16 : INT64, VARIABLE),
                Column.of("trained", maskType, VARIABLE));
        return Dataset.open(
                path, ReadOptions.defaults().withAccess(random.nextBoolean() ? Access.MAPPED : Access.POSITIONAL));
    }
}
