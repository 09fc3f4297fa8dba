package io.millrace.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.millrace.bench.WindowAccuracy.Order;
import io.millrace.cli.demo.FashionMnist;
import java.io.IOException;
import java.nio.file.Path;
import java.util.DoubleSummaryStatistics;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class WindowAccuracyTest {
    @Test
    @Tag("slow")
    void aWindowOfATenthLearnsSortedDataAsWellAsAFullShuffle() throws IOException {
        String folder = System.getProperty("millrace.fashion", "");
        assumeFalse(folder.isEmpty(), "-Dmillrace.fashion is not set");
        Map<Order, DoubleSummaryStatistics> percent = WindowAccuracy.measure(FashionMnist.in(Path.of(folder)));
        double windowed = percent.get(Order.WINDOW).getAverage();
        assertThat(windowed).isCloseTo(percent.get(Order.FULL).getAverage(), within(0.5));
        assertThat(percent.get(Order.SLIDING).getAverage()).isLessThan(windowed - 5);
    }

    @Test
    void aSlidingBufferDeliversEachRecordOnceAndNoneBeforeItIsRead() {
        long[] ids = WindowAccuracy.slidingOrder(1000, 100, new Random(1));
        assertThat(ids).containsExactlyInAnyOrder(LongStream.range(0, 1000).toArray());
        assertThat(IntStream.range(0, 1000)
                        .mapToLong(position -> ids[position] - position)
                        .max())
                .hasValue(99);
    }
}
