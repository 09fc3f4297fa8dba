package io.millrace;

import static io.millrace.Samples.flatIds;
import static io.millrace.Samples.ids;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.schema.ElementType;
import io.millrace.source.Access;
import java.io.IOException;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LoaderTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 8})
    void deliversEveryRecordOnceWithItsOwnValuesInTheCursorsOrder(int threads) throws IOException {
        Dataset data = Samples.sequences(folder, 5003, 5);
        try (Loader loader = Loader.builder(data)
                .batchSize(10)
                .seed(3)
                .threads(threads)
                .field("id", Field.int64("id"))
                .build()) {
            Cursor cursor = data.cursor(Shuffle.seed(3), 1);
            for (Batch batch : loader.epoch(1)) {
                assertThat(batch.tensor("id").toLongArray()).isEqualTo(batch.ids());
                for (Cursor own = batch.records(); own.next(); ) {
                    assertThat(cursor.next()).isTrue();
                    assertThat(own.value("id").getLong(0)).isEqualTo(cursor.id());
                }
            }
            assertThat(cursor.next()).isFalse();
            assertThat(loader.metrics().records()).isEqualTo(5003);
            assertThat(loader.metrics().bytes()).isEqualTo(5003 * 8);
            if (threads == 1) { // Other threads may always be ahead.
                assertThat(loader.metrics().waited()).isPositive();
            }
            assertThat(flatIds(loader.epoch(2))).isNotEqualTo(flatIds(loader.epoch(1)));
        }
    }

    @Test
    void keepsTheShortLastBatchUnlessAskedToDropIt() throws IOException {
        LoaderBuilder builder =
                Loader.builder(Samples.sequences(folder, 5, 1)).batchSize(2).shuffle(false);
        assertThat(ids(builder.build().epoch(0))).containsExactly(List.of(0L, 1L), List.of(2L, 3L), List.of(4L));
        assertThat(ids(builder.dropLast(true).build().epoch(0))).hasSize(2);
        assertThat(builder.batchSize(6).build().epoch(0)).isEmpty();
        assertThat(Loader.builder(Samples.sequences(folder, 0, 1)).build().epoch(0))
                .isEmpty();
    }

    @Test
    void ranksTakeTheSameStepsAndTogetherMakeEachGlobalBatch() throws IOException {
        for (int records : new int[] {1, 3, 17, 64}) {
            Dataset data = Samples.sequences(folder, records, 4);
            for (int batchSize : new int[] {1, 5, 16}) {
                LoaderBuilder builder =
                        Loader.builder(data).batchSize(batchSize).threads(1);
                List<Long> order = flatIds(builder.build().epoch(0));
                List<Long> samples = builder.build().epoch(0).stream()
                        .map(Batch::globalSamples)
                        .toList();
                for (int world : new int[] {2, 3, 8}) {
                    for (int rank = 0; rank < world; rank++) {
                        Batches batches = builder.rank(rank, world)
                                .field(
                                        "t" + rank + "/" + world,
                                        Field.int32("tokens").pad())
                                .build()
                                .epoch(0);
                        List<List<Long>> expected = new ArrayList<>();
                        samples.forEach(step -> expected.add(new ArrayList<>()));
                        for (int position = rank; position < records; position += world) {
                            expected.get(position / batchSize).add(order.get(position));
                        }
                        assertThat(ids(batches)).isEqualTo(expected);
                        assertThat(batches.stream().map(Batch::globalSamples)).isEqualTo(samples);
                        assertThat(batches.stream().mapToInt(Batch::globalSize).sum())
                                .isEqualTo(records);
                    }
                }
            }
        }
    }

    @Test
    void readsAListOfIdsWhateverTheShuffle() throws IOException {
        Loader loader = Loader.builder(Samples.sequences(folder, 9, 1))
                .seed(5)
                .rank(1, 2)
                .field("id", Field.int32("id"))
                .build();
        assertThat(loader.batch(2, 1, 0, 2).tensor("id").toIntArray()).containsExactly(2, 1, 0, 2);
        assertThatThrownBy(() -> loader.batch(9)).hasMessageContaining("no record 9");
        assertThatThrownBy(() -> loader.batch(0).tensor("x")).hasMessageContainingAll("\"x\"", "[id]");
    }

    @Test
    void aRetainedBatchStaysIntactAndAnyOtherExpires() throws IOException {
        Batch kept;
        try (Loader loader = Loader.builder(Samples.sequences(folder, 3000, 1))
                .batchSize(3)
                .prefetchBytes(1)
                .field("id", Field.int64("id"))
                .build()) {
            List<Batch> all = loader.epoch(0).stream().map(Batch::retain).toList();
            all.subList(1, 500).forEach(Batch::release);
            List<Batch> borrowed = loader.epoch(1).stream().parallel().toList();
            assertThatThrownBy(() -> borrowed.get(0).tensor("id")).hasMessageContaining("retain()");
            assertThatThrownBy(() -> all.get(1).release()).hasMessageContaining("not retained");
            assertThat(all.subList(500, 1000).stream()
                            .flatMap(batch -> LongStream.of(batch.tensor("id").toLongArray())
                                    .boxed()))
                    .isEqualTo(flatIds(loader.epoch(0, 500)));
            kept = all.get(0);
        }
        assertThat(kept.tensor("id").toLongArray()).isEqualTo(kept.ids()).hasSize(3);
    }

    @Test
    void aWorkersErrorReachesTheConsumerAfterTheBatchesBeforeIt() throws IOException {
        try (Loader loader = Loader.builder(Samples.sequences(folder, 2000, 1))
                .batchSize(1)
                .threads(4)
                .transform((batch, record, random) -> {
                    if (batch.epoch() == 0 && batch.step() == 1500) {
                        throw new ArithmeticException("boom");
                    }
                })
                .build()) {
            List<Long> steps = new ArrayList<>();
            assertThatThrownBy(() -> loader.epoch(0).forEach(batch -> steps.add(batch.step())))
                    .hasMessage("boom");
            assertThat(steps).hasSize(1500);
            assertThat(loader.checkpoint().step()).isEqualTo(1500);
            assertThat(loader.epoch(1).stream().count()).isEqualTo(2000);
        }
    }

    @Test
    void aTransformsRandomNumbersFollowSeedEpochAndRecordAlone() throws IOException {
        LoaderBuilder builder = Loader.builder(Samples.sequences(folder, 500, 1))
                .field("noise", Field.zeros(ElementType.INT64))
                .transform(
                        (batch, record, random) -> batch.tensor("noise").longs().put(record, random.nextLong()));
        Map<Long, Long> alone = noise(builder.threads(1).batchSize(7), 0);
        assertThat(alone.values()).hasSize(500).doesNotHaveDuplicates();
        assertThat(noise(builder.threads(8).batchSize(3), 0)).isEqualTo(alone);
        assertThat(noise(builder, 1).values()).doesNotContainAnyElementsOf(alone.values());
        assertThat(noise(builder.seed(1), 0).values()).doesNotContainAnyElementsOf(alone.values());
    }

    @Test
    void leavingLoopsEarlyKeepsThreadsAndMemoryLevel() throws IOException {
        var direct = ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                .filter(pool -> pool.getName().equals("direct"))
                .findFirst()
                .orElseThrow();
        Dataset data = Samples.sequences(folder, 200, 1);
        long before = direct.getMemoryUsed();
        List<Thread> threads = new ArrayList<>();
        try (Loader loader = Loader.builder(data)
                .batchSize(16)
                .threads(3)
                .field("x", Field.zeros(ElementType.FLOAT32, 1024))
                .transform((batch, record, random) -> note(threads))
                .build()) {
            Iterator<Batch> first = loader.epoch(0).iterator();
            for (int epoch = 0; epoch < 10_000; epoch++) {
                assertThat(loader.epoch(epoch).iterator().next().step()).isZero();
            }
            assertThatThrownBy(first::next).hasMessageContaining("one loop at a time");
            assertThat(direct.getMemoryUsed() - before).isLessThan(32 << 20);
        }
        threads.remove(Thread.currentThread());
        assertThat(threads).hasSizeBetween(1, 2).noneMatch(Thread::isAlive);
    }

    @Test
    void everyAccessGivesTheSameBatches() throws IOException {
        Path path = EveryKind.write(folder.resolve("all.mill"), 300, 4096);
        List<List<Object>> results = new ArrayList<>();
        for (Access access : Access.values()) {
            try (Dataset data = Dataset.open(path, ReadOptions.defaults().withAccess(access))) {
                LoaderBuilder builder = Loader.builder(data).batchSize(32);
                data.schema().columns().forEach(column -> builder.field(column.name(), Field.stored(column.name())));
                results.add(builder.build().epoch(0).stream()
                        .flatMap(batch -> batch.retain().tensors().stream())
                        .<Object>map(Tensor::bytes)
                        .toList());
            }
        }
        assertThat(results).allMatch(results.get(0)::equals);
    }

    @Test
    void refusesUseAfterClose() throws IOException {
        Dataset data = Samples.sequences(folder, 100, 1);
        Loader loader =
                Loader.builder(data).batchSize(1).field("id", Field.int32("id")).build();
        Iterator<Batch> batches = loader.epoch(0).iterator();
        data.close();
        assertThatThrownBy(batches::next).hasMessageContaining(".mill is closed");
        loader.close();
        assertThatThrownBy(batches::next).hasMessage("the loader is closed");
    }

    private static synchronized void note(List<Thread> threads) {
        if (!threads.contains(Thread.currentThread())) {
            threads.add(Thread.currentThread());
        }
    }

    private static Map<Long, Long> noise(LoaderBuilder builder, int epoch) throws IOException {
        Map<Long, Long> noise = new HashMap<>();
        try (Loader loader = builder.build()) {
            for (Batch batch : loader.epoch(epoch)) {
                for (int record = 0; record < batch.size(); record++) {
                    noise.put(batch.id(record), batch.tensor("noise").longs().get(record));
                }
            }
        }
        return noise;
    }
}
