package io.millrace;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.millrace.ChangingRun.Delivered;
import io.millrace.ChangingRun.Entry;
import io.millrace.ChangingRun.Grouping;
import io.millrace.ChangingRun.Kind;
import io.millrace.ChangingRun.Stretch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Resumes under other batch sizes, weights, ranks and shards, and holds what comes against a naive model. */
class ChangingRunPropertyTest {
    private static final int[] SHARDS = {130, 40, 0, 60, 7};
    private static final int OTHERS = 190;

    private static Dataset folder;
    private static Dataset other;

    @BeforeAll
    static void write(@TempDir Path parent) throws IOException {
        Path path = parent.resolve("shards");
        int id = 0;
        for (int records : SHARDS) {
            try (DatasetWriter writer = DatasetFolder.append(path, Samples.SEQUENCES, WriteOptions.defaults())) {
                for (int end = id + records; id < end; id++) {
                    put(writer, id);
                    writer.endRecord();
                }
                writer.commit();
            }
        }
        folder = Dataset.open(path);
        other = Samples.of(parent, Samples.SEQUENCES, OTHERS, (writer, own) -> put(writer, 1000 + own));
    }

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("millrace.seeds", 36));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void noRecordIsRepeatedOrSkipped(int seed) throws IOException {
        ChangingRun run = new ChangingRun(seed, folder, SHARDS.length, other);
        int moreEpochs = run.grows ? 2 : 0;
        List<Delivered> batches = run.run(run.stretches, moreEpochs, null);
        assertThat(run.run(run.stretches, moreEpochs, new Random(seed))).isEqualTo(batches);
        assertThat(entries(batches).map(Entry::noise)).doesNotHaveDuplicates();
        checkSteps(run, batches);
        Collection<List<Delivered>> epochs = batches.stream()
                .collect(groupingBy(Delivered::epoch, TreeMap::new, Collectors.toList()))
                .values();
        for (List<Delivered> epoch : epochs) {
            checkEpoch(run, epoch);
        }
        if (run.kind == Kind.SINGLE && !run.grows) {
            checkSameAsUnchanged(run, batches);
        } else if (run.kind == Kind.FIRST_RUNS_OUT || run.kind == Kind.UNTIL) {
            checkCarriedOn(run, batches);
        }
    }

    /** Steps count on, and every batch has the size that is in force. */
    private static void checkSteps(ChangingRun run, List<Delivered> batches) {
        for (int i = 0; i < batches.size(); i++) {
            Delivered batch = batches.get(i);
            boolean first = i == 0 || batches.get(i - 1).epoch() != batch.epoch();
            assertThat(batch.step()).isEqualTo(first ? 0 : batches.get(i - 1).step() + 1);
            assertThat(batch.rows()).isBetween(1, batch.stretch().batchSize());
            boolean last = i + 1 == batches.size() || batches.get(i + 1).epoch() != batch.epoch();
            if (run.grouping == Grouping.FIXED && !last) {
                assertThat(batch.rows()).isEqualTo(batch.stretch().batchSize());
            } else if (run.grouping == Grouping.BUDGET && batch.rows() > 1) {
                assertThat(batch.entries().stream().mapToInt(Entry::length).sum())
                        .isLessThanOrEqualTo(batch.stretch().maxSamples());
            }
        }
    }

    private static void checkEpoch(ChangingRun run, List<Delivered> epoch) {
        List<Long> records = records(epoch);
        assertThat(sorted(entries(epoch)
                        .map(entry -> List.of(entry.id(), entry.start(), entry.length())
                                .toString())))
                .isEqualTo(sorted(records.stream().flatMap(id -> pieces(run, id))));
        long told = epoch.stream().mapToLong(Delivered::overlong).sum();
        if (run.overlong != Overlong.DROP) {
            assertThat(told)
                    .isEqualTo(
                            records.stream().filter(id -> isOverlong(run, id)).count());
        }
        List<Long> all = ids(run, epoch.get(0).stretch().shards()).boxed().toList();
        List<Long> kept = all.stream().filter(id -> isKept(run, id)).toList();
        if (run.kind == Kind.SINGLE && !run.sampled) {
            assertThat(sorted(records.stream())).isEqualTo(kept);
            assertThat(told)
                    .isEqualTo(all.stream().filter(id -> isOverlong(run, id)).count());
        } else if (run.kind == Kind.ALL_SEEN && !run.sampled) {
            assertThat(new TreeSet<>(records)).containsExactlyElementsOf(kept);
        } else if (run.kind == Kind.UNTIL) {
            assertThat(records.size() + (run.overlong == Overlong.DROP ? told : 0))
                    .isEqualTo(ChangingRun.UNTIL);
        }
        if (run.kind != Kind.SINGLE && (run.grouping != Grouping.PACKED || run.overlong == Overlong.TRUNCATE)) {
            checkShares(run, epoch);
        }
    }

    /** From the last change of weights to the epoch's end, each dataset has its share. */
    private static void checkShares(ChangingRun run, List<Delivered> epoch) {
        Stretch last = epoch.get(epoch.size() - 1).stretch();
        int from = epoch.size();
        while (from > 0 && epoch.get(from - 1).stretch().weights().equals(last.weights())) {
            from--;
        }
        // Weights may also have changed at a resume that delivered nothing here.
        int since = run.stretches.indexOf(epoch.get(from).stretch());
        int until = Math.min(run.stretches.indexOf(last) + 2, run.stretches.size());
        if (run.stretches.subList(since, until).stream()
                        .anyMatch(own -> !own.weights().equals(last.weights()))
                && (run.kind != Kind.UNTIL || since + 1 < until - 1)) {
            return;
        }
        List<Long> records = records(epoch.subList(from, epoch.size()));
        double[] shares = IntStream.range(0, ChangingRun.DATASETS)
                .mapToDouble(dataset -> last.weights().get(dataset)
                        / (run.byTokens
                                ? meanSamples(
                                        run, dataset, epoch.get(0).stretch().shards())
                                : 1))
                .toArray();
        for (int dataset = 0; dataset < ChangingRun.DATASETS; dataset++) {
            double expected =
                    records.size() * shares[dataset] / DoubleStream.of(shares).sum();
            // A pass's tokens are counted as a whole number, which their mean under sampling is not.
            assertThat((double) of(dataset, records).size())
                    .isCloseTo(expected, within(2 + (run.sampled ? expected / 200 : 0)));
        }
    }

    /** Returns the samples that a draw from a dataset delivers on average. */
    private static double meanSamples(ChangingRun run, int dataset, int shards) {
        List<Long> ids = of(dataset, ids(run, shards).boxed().toList());
        Map<Long, Long> classSizes = ids.stream().collect(groupingBy(id -> id % 10, counting()));
        double samples = 0;
        double weights = 0;
        for (long id : ids) {
            double weight =
                    run.balanced ? 1.0 / classSizes.getOrDefault(id % 10, 0L) : run.sampled ? (double) (id % 10) : 1;
            samples +=
                    weight * (run.grouping == Grouping.PACKED ? Math.min(length(id) + 1, ChangingRun.ROW) : length(id));
            weights += weight;
        }
        return samples / weights;
    }

    /** Other batch sizes give the same pieces with the same random numbers, and fixed ones also in the same order. */
    private static void checkSameAsUnchanged(ChangingRun run, List<Delivered> batches) throws IOException {
        Stretch single = new Stretch(1, 1, 50, List.of(), SHARDS.length, 0);
        int moreEpochs = (int) batches.get(batches.size() - 1).epoch();
        List<Entry> unchanged =
                entries(run.run(List.of(single), moreEpochs, null)).toList();
        assertThat(new HashSet<>(entries(batches).toList())).isEqualTo(new HashSet<>(unchanged));
        for (int i = 0, at = 0;
                run.grouping == Grouping.FIXED && i < batches.size();
                at += batches.get(i++).rows()) {
            assertThat(batches.get(i).entries())
                    .containsExactlyInAnyOrderElementsOf(
                            unchanged.subList(at, at + batches.get(i).rows()));
        }
    }

    /** Each dataset has given the start of what it gives alone. After appends, its passes still come out even. */
    private static void checkCarriedOn(ChangingRun run, List<Delivered> batches) throws IOException {
        for (int dataset = 0; dataset < ChangingRun.DATASETS; dataset++) {
            List<Long> given = of(dataset, records(batches));
            if (dataset > 0 || !run.grows) {
                Stream<Long> alone = run.alone(dataset, 3 * given.size() + 100).stream();
                assertThat(sorted(given.stream()))
                        .isEqualTo(sorted(alone.filter(id -> isKept(run, id)).limit(given.size())));
                continue;
            }
            Map<Long, Long> times = given.stream().collect(groupingBy(id -> id, counting()));
            for (int shard = 0, first = 0; shard < SHARDS.length; first += SHARDS[shard++]) {
                LongSummaryStatistics counts = LongStream.range(first, first + SHARDS[shard])
                        .filter(id -> isKept(run, id))
                        .map(id -> times.getOrDefault(id, 0L))
                        .summaryStatistics();
                assertThat(counts.getMax() - 1)
                        .isLessThanOrEqualTo(counts.getCount() == 0 ? Long.MAX_VALUE : counts.getMin());
            }
        }
    }

    private static void put(DatasetWriter writer, int id) {
        writer.column("id").put(id);
        writer.column("label").put(id % 10);
        writer.column("tokens").put(Samples.tokens(id, length(id)));
    }

    /** A long run of overlong records leaves whole pools empty, when they are dropped and nothing is shuffled. */
    private static int length(long id) {
        return id < 20 || (id >= 180 && id < 1000)
                ? 30
                : (int) (5 * Math.exp(0.8 * new Random(id * 7919).nextGaussian()));
    }

    private static boolean isOverlong(ChangingRun run, long id) {
        return run.grouping == Grouping.PACKED && length(id) + 1 > ChangingRun.ROW;
    }

    private static boolean isKept(ChangingRun run, long id) {
        return run.overlong != Overlong.DROP || !isOverlong(run, id);
    }

    private static Stream<String> pieces(ChangingRun run, long id) {
        if (run.grouping != Grouping.PACKED) {
            return Stream.of(List.of(id, 0, length(id)).toString());
        }
        int samples = run.overlong == Overlong.CUT ? length(id) + 1 : Math.min(length(id) + 1, ChangingRun.ROW);
        return IntStream.iterate(0, start -> start < samples, start -> start + ChangingRun.ROW)
                .mapToObj(start -> List.of(id, start, Math.min(ChangingRun.ROW, samples - start))
                        .toString());
    }

    private static LongStream ids(ChangingRun run, int shards) {
        LongStream first =
                LongStream.range(0, IntStream.of(SHARDS).limit(shards).sum());
        return run.kind == Kind.SINGLE ? first : LongStream.concat(first, LongStream.range(1000, 1000 + OTHERS));
    }

    private static Stream<Entry> entries(List<Delivered> batches) {
        return batches.stream().flatMap(batch -> batch.entries().stream());
    }

    private static List<Long> records(List<Delivered> batches) {
        return entries(batches)
                .filter(entry -> entry.start() == 0)
                .map(Entry::id)
                .toList();
    }

    private static List<Long> of(int dataset, List<Long> ids) {
        return ids.stream().filter(id -> ChangingRun.datasetOf(id) == dataset).toList();
    }

    private static <T> List<T> sorted(Stream<T> values) {
        return values.sorted().toList();
    }
}
