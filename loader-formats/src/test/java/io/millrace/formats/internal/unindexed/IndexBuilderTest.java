package io.millrace.formats.internal.unindexed;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.formats.internal.UniqueNames;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class IndexBuilderTest {
    private static final int RECORDS = 50_000;

    @Test
    void keepsNothingPerRecordWhileRecordsAreRegular() {
        assertThat(checked(record -> 7, record -> record % 1000 == 0 ? 999 : 32))
                .isInstanceOf(RunIndex.class);
    }

    @Test
    void keepsEarlierRecordsWhenALateOneDiffers() {
        assertThat(checked(record -> record == 40_000 ? 8 : 7, record -> 32)).isInstanceOf(TableIndex.class);
    }

    @Test
    void tabulatesUnevenPositionsPastFourGibibytes() {
        assertThat(checked(record -> 7, record -> 200_000 + record % 7)).isInstanceOf(TableIndex.class);
    }

    @Test
    void neverGivesTwoColumnsOneName() {
        UniqueNames names = new UniqueNames();
        assertThat(Stream.of("x", "x#2", "x", "x", "x#3", "", "").map(names::next))
                .containsExactly("x", "x#2", "x#3", "x#4", "x#3#2", "", "#2");
    }

    private static ValueIndex checked(IntUnaryOperator size, IntUnaryOperator step) {
        IndexBuilder builder = new IndexBuilder(1);
        long[] positions = new long[RECORDS];
        long position = 0;
        for (int record = 0; record < RECORDS; record++) {
            position += step.applyAsInt(record);
            positions[record] = position;
            builder.add(position, new int[] {size.applyAsInt(record)});
        }
        ValueIndex index = builder.build();
        assertThat(IntStream.range(0, RECORDS))
                .allMatch(record -> index.position(record) == positions[record]
                        && index.size(record, 0) == size.applyAsInt(record));
        return index;
    }
}
