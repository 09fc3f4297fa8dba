package io.millrace.internal.order;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.source.RangeIndex;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WindowedOrderTest {
    @Test
    void visitsEveryRecordOnceWhateverTheSizesAndTheWayOfAsking() {
        Random random = new Random(1);
        for (int trial = 0; trial < 400; trial++) {
            int size = 1 + random.nextInt(trial % 2 == 0 ? 100 : 20_000);
            long[] starts = LongStream.concat(LongStream.of(0, size), random.longs(random.nextInt(200), 0, size))
                    .sorted()
                    .toArray();
            Blocks blocks = trial % 3 == 0
                    ? new ChunkBlocks(RangeIndex.of(starts), trial)
                    : new EvenBlocks(size, 1 + random.nextInt(Math.min(size, 300)), trial);
            Order order = new WindowedOrder(blocks, 1 + random.nextInt(150), trial);
            long[] ids = new long[size];
            order.fill(0, 1, size, ids);
            Order other = order.fork();
            for (int position : random.ints(50, 0, size).toArray()) {
                assertThat(other.idAt(position)).as("trial %d", trial).isEqualTo(ids[position]);
            }
            Arrays.sort(ids);
            assertThat(Arrays.equals(ids, LongStream.range(0, size).toArray()))
                    .as("trial %d", trial)
                    .isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 64, 200})
    void hasNoMoreBlocksOpenThanTheWindowHolds(int window) {
        Order order = new WindowedOrder(new EvenBlocks(64_000, 50, 1), window, 2);
        Map<Long, Integer> taken = new HashMap<>();
        int most = 0;
        for (int position = 0; position < order.size(); position++) {
            taken.merge(order.idAt(position) / 50, 1, (before, one) -> before == 49 ? null : before + 1);
            most = Math.max(most, taken.size());
        }
        assertThat(most).isBetween(window * 3 / 4, window);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 8, 64})
    void aRankTouchesAboutItsShareOfTheBlocksAndIsToldOfThemInTime(int worldSize) {
        Order order = new WindowedOrder(new EvenBlocks(500_003, 100, 1), 256, 2);
        int rank = worldSize - 1;
        BitSet blocks = new BitSet();
        BitSet named = new BitSet();
        for (int from = 0; from < order.size(); from += 1000) {
            int to = (int) Math.min(order.size(), from + 1000);
            order.upcoming(from, to, rank, worldSize, (first, end) -> named.set((int) first, (int) end));
            for (int position = from + Math.floorMod(rank - from, worldSize); position < to; position += worldSize) {
                int id = (int) order.idAt(position);
                assertThat(named.get(id)).isTrue();
                blocks.set(id / 100);
            }
        }
        assertThat(blocks.cardinality()).isLessThan(5001 / worldSize + 2 * 64 / worldSize + 1);
        assertThat(named.cardinality()).isLessThanOrEqualTo(500_003 / worldSize + 1);
    }

    @Test
    void batchesOfSortedDataAreNearlyAsDiverseAsUnderAFullShuffle() {
        Order order = new WindowedOrder(new EvenBlocks(60_000, 83, 5), 72, 6);
        long classes = 0;
        for (int first = 0; first < 60_000 - 64; first += 64) {
            classes += LongStream.range(first, first + 64)
                    .map(p -> order.idAt(p) / 6000)
                    .distinct()
                    .count();
        }
        assertThat(classes / (60_000.0 / 64)).isGreaterThan(9.8);
    }

    @Test
    void seeksAnywhereInTenBillionRecords() {
        long size = 10_000_000_007L;
        Order order = new WindowedOrder(new EvenBlocks(size, 8000, 1), 4096, 2);
        long[] ids = new long[5000];
        order.fill(size - ids.length, 1, ids.length, ids);
        assertThat(LongStream.of(ids)
                        .filter(id -> id >= 0 && id < size)
                        .distinct()
                        .count())
                .isEqualTo(5000);
        assertThat(order.fork().idAt(size - 1)).isEqualTo(ids[4999]);
    }
}
