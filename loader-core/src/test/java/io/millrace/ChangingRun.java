package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.schema.ElementType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** A run that is drawn from a seed, and whose batch size, weights and data change at random steps. */
final class ChangingRun {
    static final int ROW = 12;
    static final int DATASETS = 3;
    static final int UNTIL = 500;

    enum Kind {
        SINGLE,
        ALL_SEEN,
        FIRST_RUNS_OUT,
        UNTIL
    }

    enum Grouping {
        FIXED,
        BUDGET,
        PACKED
    }

    /** The options of a stretch of the run, and its number of steps. */
    record Stretch(int batchSize, int maxSamples, int poolSize, List<Integer> weights, int shards, int steps) {}

    /** A record or a piece of one, as delivered. Its id is the one that it holds, which no append moves. */
    record Entry(long epoch, long id, int start, int length, long noise) {}

    /** A global batch. */
    record Delivered(long epoch, long step, Stretch stretch, List<Entry> entries, int rows, long overlong) {}

    final Kind kind;
    final Grouping grouping;
    final Overlong overlong;
    final boolean grows;
    final boolean sampled;
    final boolean balanced;
    final boolean byTokens;
    final boolean hasLanes;
    final List<Stretch> stretches = new ArrayList<>();

    private final int seed;
    private final boolean shuffled;
    private final Dataset folder;
    private final Dataset other;

    /** Takes a folder of so many shards, and other records with ids from 1,000 on. */
    ChangingRun(int seed, Dataset folder, int shards, Dataset other) {
        this.seed = seed;
        this.folder = folder;
        this.other = other;
        Random random = new Random(seed * 0x9e3779b97f4a7c15L);
        kind = Kind.values()[seed % 4];
        grouping = Grouping.values()[seed / 4 % 3];
        overlong = grouping == Grouping.PACKED && random.nextBoolean()
                ? Overlong.values()[1 + random.nextInt(2)]
                : Overlong.CUT;
        grows = random.nextInt(3) == 0;
        sampled = !grows && random.nextInt(3) == 0;
        balanced = sampled && random.nextBoolean();
        byTokens = random.nextInt(3) == 0;
        shuffled = random.nextInt(6) > 0;
        hasLanes = shuffled && random.nextBoolean();
        List<Integer> weights = List.of();
        for (int now = grows ? 2 : shards; stretches.size() < 7; now = Math.min(shards, now + random.nextInt(2))) {
            if (weights.isEmpty() || random.nextInt(3) > 0) {
                weights = random.ints(DATASETS, 1, 7).boxed().toList();
            }
            int poolSize = random.nextInt(4) == 0 ? 5000 : 16 + random.nextInt(150);
            int steps = random.nextInt(random.nextBoolean() ? 4 : 40);
            stretches.add(new Stretch(1 + random.nextInt(16), 20 + random.nextInt(60), poolSize, weights, now, steps));
        }
    }

    /** Returns the dataset of the mix that holds an id. */
    static int datasetOf(long id) {
        return id < 1000 ? 0 : id < 1023 ? 1 : 2;
    }

    List<Dataset> datasets(int shards) throws IOException {
        Dataset first = FrozenRuns.asOf(folder, shards);
        return kind == Kind.SINGLE ? List.of(first) : List.of(first, other.slice(0, 23), other.slice(23, other.size()));
    }

    /** Returns the first records that one dataset of the mix gives when it is drawn from alone. */
    List<Long> alone(int index, int records) throws IOException {
        List<Dataset> datasets = new ArrayList<>(Collections.nCopies(DATASETS, other.slice(0, 0)));
        datasets.set(index, datasets(last().shards()).get(index));
        LoaderBuilder builder = ordered(Loader.builder(mix(datasets, last()).until(records)));
        try (Loader loader = builder.field("id", Field.int64("id")).build()) {
            return loader.epoch(0).stream()
                    .flatMap(batch ->
                            LongStream.of(batch.tensor("id").toLongArray()).boxed())
                    .toList();
        }
    }

    Stretch last() {
        return stretches.get(stretches.size() - 1);
    }

    /**
     * Runs the stretches, the last of them to the end of an epoch and for at least so many more.
     *
     * @param breaks if given, also stops within stretches, and resumes on other ranks and threads
     */
    List<Delivered> run(List<Stretch> plan, int moreEpochs, @Nullable Random breaks) throws IOException {
        List<Delivered> batches = new ArrayList<>();
        Checkpoint saved = null;
        for (Stretch stretch : plan) {
            int left = stretch.steps();
            do {
                int steps = breaks == null ? left : Math.min(left, 1 + breaks.nextInt(20));
                saved = run(stretch, saved, steps, Long.MAX_VALUE, breaks, batches);
                left -= steps;
            } while (left > 0);
        }
        for (long end = saved.epoch() + 1 + moreEpochs;
                saved.epoch() < end || saved.step() > 0 || saved.toString().contains("before change"); ) {
            int steps = breaks == null ? Integer.MAX_VALUE : 1 + breaks.nextInt(150);
            saved = run(plan.get(plan.size() - 1), saved, steps, saved.epoch() + 1, breaks, batches);
        }
        return batches;
    }

    /** Runs every rank for some steps, adds the global batches, and returns the ranks' common checkpoint. */
    private Checkpoint run(
            Stretch stretch,
            @Nullable Checkpoint saved,
            int steps,
            long endEpoch,
            @Nullable Random breaks,
            List<Delivered> batches)
            throws IOException {
        int worldSize = breaks == null ? 1 : 1 + breaks.nextInt(3);
        LoaderBuilder builder = builder(stretch).threads(breaks == null ? 1 : 1 + breaks.nextInt(3));
        if (saved != null) {
            builder.resumeWithNewWeights(Checkpoint.parse(saved.toString()));
        }
        List<List<Delivered>> ranks = new ArrayList<>();
        Set<Checkpoint> checkpoints = new HashSet<>();
        for (int rank = 0; rank < worldSize; rank++) {
            try (Loader loader = builder.rank(rank, worldSize).build()) {
                ranks.add(take(loader, stretch, steps, endEpoch));
                checkpoints.add(loader.checkpoint());
            }
        }
        assertThat(checkpoints).hasSize(1);
        for (int step = 0; step < ranks.get(0).size(); step++) {
            List<Entry> entries = new ArrayList<>();
            int rows = 0;
            for (List<Delivered> own : ranks) {
                entries.addAll(own.get(step).entries());
                rows += own.get(step).rows();
            }
            entries.sort(Comparator.comparingLong(Entry::noise));
            Delivered first = ranks.get(0).get(step);
            batches.add(new Delivered(first.epoch(), first.step(), stretch, entries, rows, first.overlong()));
        }
        return checkpoints.iterator().next();
    }

    private List<Delivered> take(Loader loader, Stretch stretch, int steps, long endEpoch) throws IOException {
        List<Delivered> taken = new ArrayList<>();
        long counted = 0;
        while (taken.size() < steps && loader.checkpoint().epoch() < endEpoch) {
            long epoch = loader.checkpoint().epoch();
            long stepsInEpoch = loader.steps(epoch);
            for (Iterator<Batch> batches = loader.epoch(epoch).iterator();
                    taken.size() < steps && batches.hasNext(); ) {
                Batch batch = batches.next();
                assertThat(batches.hasNext()).isEqualTo(batch.step() + 1 < stepsInEpoch);
                List<Entry> entries = IntStream.range(0, batch.size())
                        .mapToObj(i -> new Entry(
                                epoch,
                                batch.tensor("id").getNumber(i).longValue(),
                                batch.pieceStart(i),
                                batch.tensor("tokens").count(i),
                                batch.tensor("noise").getNumber(i).longValue()))
                        .toList();
                long total = loader.metrics().overlong();
                taken.add(new Delivered(epoch, batch.step(), stretch, entries, batch.rows(), total - counted));
                counted = total;
            }
        }
        return taken;
    }

    private LoaderBuilder builder(Stretch stretch) throws IOException {
        List<Dataset> datasets = datasets(stretch.shards());
        LoaderBuilder builder =
                switch (kind) {
                    case SINGLE -> Loader.builder(datasets.get(0));
                    case ALL_SEEN -> Loader.builder(mix(datasets, stretch));
                    case FIRST_RUNS_OUT -> Loader.builder(mix(datasets, stretch).untilFirstRunsOut());
                    case UNTIL -> Loader.builder(mix(datasets, stretch).until(UNTIL));
                };
        ordered(builder).batchSize(stretch.batchSize()).poolSize(stretch.poolSize());
        if (grouping == Grouping.BUDGET) {
            builder.maxSamples(stretch.maxSamples()).bucketing(seed % 5 > 0);
        } else if (grouping == Grouping.PACKED) {
            builder.pack(ROW, -1).overlong(overlong);
        }
        return builder.field("id", Field.int64("id"))
                .field("tokens", Field.int64("tokens"))
                .field("noise", Field.zeros(ElementType.INT64))
                .transform(
                        (batch, record, random) -> batch.tensor("noise").longs().put(record, random.nextLong()));
    }

    private LoaderBuilder ordered(LoaderBuilder builder) {
        if (balanced) {
            builder.balance("label");
        } else if (sampled) {
            builder.sampleBy("label");
        }
        builder.seed(seed).shuffle(shuffled);
        return hasLanes ? builder.window(Extent.records(128)).block(Extent.records(2)) : builder;
    }

    private Mix mix(List<Dataset> datasets, Stretch stretch) {
        Mix mix = Mix.of(datasets.get(0), stretch.weights().get(0) / 7.0);
        for (int i = 1; i < DATASETS; i++) {
            mix = mix.and(datasets.get(i), stretch.weights().get(i) / 7.0);
        }
        return byTokens ? mix.byTokens() : mix;
    }
}
