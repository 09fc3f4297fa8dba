package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.millrace.internal.order.AliasTable;
import io.millrace.internal.order.EvenBlocks;
import io.millrace.internal.order.Order;
import io.millrace.internal.order.SampledOrder;
import io.millrace.internal.order.WindowedOrder;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class SamplingTest {
    private static final Column WEIGHT = Column.of("w", ElementType.FLOAT64);

    @TempDir
    Path folder;

    static IntStream seeds() {
        return IntStream.range(0, 12);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void eachRecordComesAsOftenAsItsWeightSays(int seed) throws IOException {
        Random random = new Random(seed * 0x9e3779b97f4a7c15L);
        double[] weights = random.doubles(2 + random.nextInt(300))
                .map(u -> u < 0.2 ? 0 : seed % 3 == 0 ? Math.rint(2 * u) : Math.pow(u, 1 + seed) * 1e-9)
                .toArray();
        weights[random.nextInt(weights.length)] =
                2 * DoubleStream.of(weights).max().orElseThrow() + 1e-9;
        if (seed % 2 == 0) {
            Arrays.sort(weights);
        }
        int epochs = 400;
        long[] times = new long[weights.length];
        LoaderBuilder builder =
                Loader.builder(weighted(weights)).sampleBy("w").threads(1).seed(seed);
        try (Loader loader =
                builder.window(seed % 4 == 0 ? Extent.records(20) : Extent.ALL).build()) {
            for (int epoch = 0; epoch < epochs; epoch++) {
                List<Long> ids = Samples.flatIds(loader.epoch(epoch));
                assertThat(ids).hasSize(weights.length);
                ids.forEach(id -> times[id.intValue()]++);
            }
        }
        double mean = DoubleStream.of(weights).average().orElseThrow();
        for (int id = 0; id < weights.length; id++) {
            double expected = epochs * weights[id] / mean;
            double margin = weights[id] == 0 ? 0 : 2 + 4.5 * Math.sqrt(expected);
            assertThat((double) times[id]).as("record %d", id).isCloseTo(expected, within(margin));
        }
    }

    @Test
    void equalWeightsGiveThePlainShuffle() throws IOException {
        Dataset data = weighted(DoubleStream.generate(() -> 0.1).limit(40_000).toArray());
        try (Loader sampled = Loader.builder(data).sampleBy("w").build();
                Loader plain = Loader.builder(data).build()) {
            assertThat(Samples.flatIds(sampled.epoch(3))).isEqualTo(Samples.flatIds(plain.epoch(3)));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"TEXT", "INT64", "FLOAT32"})
    void balancedClassesGetEqualShares(ElementType type) throws IOException {
        Tables.Row row = (writer, id) -> {
            if (type == ElementType.TEXT) {
                writer.column("y").put("a rather long name " + classOf(id));
            } else {
                writer.column("y").put(classOf(id) - 1);
            }
        };
        try (Dataset data = Dataset.open(Tables.write(folder, 60_000, row, Column.of("y", type)));
                Loader loader = Loader.builder(data).balance("y").build()) {
            List<Long> ids = Samples.flatIds(loader.epoch(0));
            assertThat(ids.stream().collect(Collectors.groupingBy(SamplingTest::classOf, Collectors.counting())))
                    .hasSize(3)
                    .allSatisfy((label, count) -> assertThat(count).isBetween(19_500L, 20_500L));
            assertThat(ids.stream().filter(id -> classOf(id) == 0)).doesNotHaveDuplicates();
            assertThat(ids.stream().filter(id -> classOf(id) > 0).distinct()).hasSizeGreaterThan(5950);
        }
    }

    @Test
    void readingAheadNamesEveryRecordBeforeItComes() throws IOException {
        int size = 5000;
        AliasTable table = new AliasTable(size);
        for (int id = 0; id < size; id++) {
            table.put(id, id % 100 == 0 && id > size / 2 ? 1 : 0);
        }
        table.weigh(0, size, rare -> rare == 1 ? 2500.0 / 24 : 2500.0 / (size - 24));
        table.finish();
        Order order = new SampledOrder(new WindowedOrder(new EvenBlocks(size, 10, 1), 8, 2), table, 3);
        for (int from = 0; from < size; from += 500) {
            BitSet named = new BitSet();
            order.upcoming(
                    Math.max(0, from - 160), from + 500, 0, 1, (first, end) -> named.set((int) first, (int) end));
            assertThat(LongStream.range(from, from + 500).map(order::idAt)).allMatch(id -> named.get(id.intValue()));
            assertThat(named.cardinality()).isLessThan(1000);
        }
    }

    @Test
    void refusesWhatIsNoWeightOrClass() throws IOException {
        for (double bad : new double[] {-1, Double.NaN, Double.POSITIVE_INFINITY}) {
            assertThatThrownBy(Loader.builder(weighted(1, 2, bad)).sampleBy("w")::build)
                    .isInstanceOf(DataException.class)
                    .hasMessageContaining("column \"w\" of record 2 is");
        }
        assertThatThrownBy(Loader.builder(weighted(0, 0)).sampleBy("w")::build).hasMessageContaining("add up to 0");
        assertThatThrownBy(Loader.builder(weighted(1, 0.5)).balance("w")::build).hasMessageContaining("whole number");
        assertThatThrownBy(Loader.builder(Samples.sequences(folder, 3, 2)).balance("tokens")::build)
                .hasMessageContaining("one number or text");
        try (Loader loader = Loader.builder(weighted()).sampleBy("w").build()) {
            assertThat(loader.epoch(0)).isEmpty();
        }
    }

    @Test
    void aCheckpointKnowsHowRecordsWereSampled() throws IOException {
        Dataset data = weighted(1, 2, 2);
        try (Loader plain = Loader.builder(data).build();
                Loader sampled = Loader.builder(data).sampleBy("w").build()) {
            assertThatThrownBy(Loader.builder(data).balance("w").resume(plain.checkpoint())::build)
                    .hasMessageContaining("sampling was not set but is now balanced by w");
            assertThatThrownBy(Loader.builder(data).resume(sampled.checkpoint())::build)
                    .hasMessageContaining("sampling was weighted by w");
        }
    }

    private static int classOf(long id) {
        return id % 100 == 0 ? 2 : id % 10 == 0 ? 1 : 0;
    }

    private Dataset weighted(double... weights) throws IOException {
        return Dataset.open(Tables.write(
                folder, weights.length, (writer, id) -> writer.column("w").put(weights[id]), WEIGHT));
    }
}
