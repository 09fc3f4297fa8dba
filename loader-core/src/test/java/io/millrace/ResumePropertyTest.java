package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.schema.ElementType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Draws combinations of features, and breaks their runs at random steps. */
class ResumePropertyTest {
    private static final int EPOCHS = 3;
    private static final int RESUMES = 5;

    private static Path shards;

    @BeforeAll
    static void write(@TempDir Path folder) throws IOException {
        shards = folder;
        int id = 0;
        for (int records : new int[] {0, 170, 0, 3, 227, 0}) {
            try (DatasetWriter writer = DatasetFolder.append(
                    shards, Samples.SEQUENCES, WriteOptions.defaults().withChunkBytes(900))) {
                for (int end = id + records; id < end; id++) {
                    Samples.putSequence(writer, id, 5);
                    writer.endRecord();
                }
                writer.commit();
            }
        }
    }

    static IntStream seeds() {
        return IntStream.range(0, 100);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void chainedResumesUnderOtherWorldsGiveTheUnbrokenRunsGlobalBatches(int seed) throws IOException {
        try (Dataset data = Dataset.open(shards)) {
            List<List<String>> unbroken = new ArrayList<>();
            run(draw(data, new Random(seed * 0x9e3779b97f4a7c15L)), 1, Integer.MAX_VALUE, unbroken);
            assertThat(unbroken).isNotEmpty();

            Random breaks = new Random(-seed);
            List<List<String>> broken = new ArrayList<>();
            String saved = null;
            for (int leg = 0; leg <= RESUMES; leg++) {
                LoaderBuilder builder =
                        draw(data, new Random(seed * 0x9e3779b97f4a7c15L)).threads(1 + breaks.nextInt(4));
                if (saved != null) {
                    builder.resume(Checkpoint.parse(saved));
                }
                int steps = leg == RESUMES ? Integer.MAX_VALUE : breaks.nextInt(unbroken.size() / 3 + 1);
                saved = run(builder, 1 + breaks.nextInt(5), steps, broken).toString();
            }
            assertThat(broken).isEqualTo(unbroken);
        }
    }

    private static LoaderBuilder draw(Dataset whole, Random random) throws IOException {
        Dataset data =
                switch (random.nextInt(5)) {
                    case 0 -> whole.where("label<7");
                    case 1 -> whole.filter(record -> record.value("tokens").count() % 3 > 0);
                    case 2 -> whole.take(random.longs(300, 0, whole.size()).toArray());
                    default -> whole;
                };
        data = switch (random.nextInt(7)) {
            case 0 -> data.split(0.2, 3).train();
            case 1 -> data.splitBy("id", 0.2, 3).train();
            case 2 -> data.fold(1, 4, 3).train();
            case 3 -> data.foldBy("id", 0, 2, 3).validation();
            default -> data;
        };
        Dataset few = whole.slice(5, 25);
        boolean windows = random.nextInt(6) == 0;
        Windows clips = Windows.of("tokens", 4).withinRecords();
        data = windows ? data.windows(clips) : data;
        Mix mix = Mix.of(data, 3).and(windows ? few.windows(clips) : few, 1);
        int drawing = random.nextInt(5);
        mix = drawing == 0 && !windows ? mix.byTokens() : mix;
        LoaderBuilder builder =
                switch (random.nextInt(4)) {
                    case 0 -> Loader.builder(mix);
                    case 1 -> Loader.builder(mix.untilFirstRunsOut());
                    default -> Loader.builder(data);
                };
        if (drawing == 1) {
            builder.sampleBy("label");
        } else if (drawing == 2) {
            builder.balance("label");
        }
        builder.seed(random.nextLong()).batchSize(1 + random.nextInt(12)).dropLast(random.nextBoolean());
        switch (random.nextInt(4)) {
            case 0 -> builder.window(Extent.records(128)).block(Extent.records(1 + random.nextInt(9)));
            case 1 -> builder.window(Extent.chunks(3));
            default -> builder.shuffle(random.nextInt(4) > 0);
        }
        builder.poolSize(30 + random.nextInt(100)).truncate(random.nextBoolean() ? 9 : 1000);
        switch (windows ? 2 : random.nextInt(3)) {
            case 0 -> builder.maxSamples(40).bucketing(random.nextBoolean());
            case 1 -> builder.pack(16, -1).overlong(Overlong.values()[random.nextInt(3)]);
            default -> builder.lengthOf("tokens");
        }
        if (!windows) {
            builder.field("positions", Field.positions("tokens")).field("segments", Field.segmentIds("tokens"));
        }
        return builder.field(
                        "tokens",
                        windows ? Field.int64("tokens") : Field.int64("tokens").pad())
                .field("label", Field.oneHot("label"))
                .field("noise", Field.zeros(ElementType.FLOAT32))
                .transform(
                        (batch, record, noise) -> batch.tensor("noise").floats().put(record, noise.nextFloat()));
    }

    /** Runs every rank for up to so many steps, adds the global batches, and returns the ranks' common checkpoint. */
    private static Checkpoint run(LoaderBuilder builder, int worldSize, int steps, List<List<String>> batches)
            throws IOException {
        List<List<List<String>>> ranks = new ArrayList<>();
        List<Checkpoint> checkpoints = new ArrayList<>();
        for (int rank = 0; rank < worldSize; rank++) {
            List<List<String>> own = new ArrayList<>();
            try (Loader loader = builder.rank(rank, worldSize).build()) {
                for (int epoch = 0; epoch < EPOCHS && own.size() < steps; epoch++) {
                    loader.epoch(epoch).stream().limit(steps - own.size()).forEach(batch -> own.add(describe(batch)));
                }
                checkpoints.add(loader.checkpoint());
            }
            ranks.add(own);
        }
        assertThat(checkpoints).containsOnly(checkpoints.get(0));
        assertThat(ranks).extracting(List::size).containsOnly(ranks.get(0).size());
        IntStream.range(0, ranks.get(0).size())
                .forEach(step -> batches.add(ranks.stream()
                        .flatMap(own -> own.get(step).stream())
                        .sorted()
                        .toList()));
        return checkpoints.get(0);
    }

    /** Describes each record by all of its elements, padding aside, and by its step's global counts. */
    private static List<String> describe(Batch batch) {
        return IntStream.range(0, batch.size())
                .mapToObj(record -> Stream.concat(
                                Stream.of(
                                        batch.epoch(),
                                        batch.step(),
                                        batch.globalSize(),
                                        batch.globalSamples(),
                                        batch.id(record)),
                                batch.tensors().stream().map(tensor -> elements(tensor, record)))
                        .toList()
                        .toString())
                .toList();
    }

    private static String elements(Tensor tensor, int record) {
        byte[] bytes = new byte[tensor.count(record) * tensor.type().bytes()];
        tensor.bytes().get(tensor.offset(record) * tensor.type().bytes(), bytes);
        return Arrays.toString(bytes);
    }
}
