package io.millrace;

import static io.millrace.schema.ElementType.FLOAT32;
import static io.millrace.schema.ElementType.INT32;
import static io.millrace.schema.ElementType.INT64;
import static io.millrace.schema.ElementType.INT8;
import static io.millrace.schema.ElementType.UINT16;
import static io.millrace.schema.ElementType.UINT8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import io.millrace.schema.Statistics;
import io.millrace.schema.TimeUnits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MissingIntegersTest {
    private static final long ID = (1L << 62) + 1;

    @TempDir
    Path folder;

    private int files;

    private Dataset write(Column column, Long... values) throws IOException {
        Path path = folder.resolve(files++ + ".mill");
        try (DatasetWriter writer = DatasetWriter.create(path, Schema.of(column))) {
            for (Long value : values) {
                if (value == null) {
                    writer.column(0).putMissing();
                } else {
                    writer.column(0).put(value);
                }
                writer.endRecord();
            }
            writer.commit();
        }
        return Dataset.open(path);
    }

    private Dataset write(ElementType type, Long... values) throws IOException {
        return write(Column.of("n", type), values);
    }

    private static List<Number> numbers(Dataset data) {
        return LongStream.range(0, data.size())
                .mapToObj(id -> data.record(id).value("n").getNumber(0))
                .toList();
    }

    private static List<Number> batch(Dataset data, Field field) throws IOException {
        try (Loader loader = Loader.builder(data)
                .batchSize(9)
                .shuffle(Shuffle.none())
                .field("x", field)
                .build()) {
            Tensor tensor = loader.epoch(0).iterator().next().tensor("x");
            return IntStream.range(0, tensor.count())
                    .mapToObj(tensor::getNumber)
                    .toList();
        }
    }

    @Test
    void keepsWideIdsExactAndKnowsTheMissingOne() throws IOException {
        try (Dataset data = write(INT64, ID, null, -5L)) {
            Value gap = data.record(1).value("n");
            float[] floats = new float[1];
            gap.copyTo(floats, 0);

            assertThat(numbers(data)).containsExactly(ID, Double.NaN, -5L);
            assertThat(gap.isMissing(0)).isTrue();
            assertThat(gap.getDouble(0)).isNaN();
            assertThat(floats[0]).isNaN();
            assertThatThrownBy(() -> gap.getLong(0)).hasMessageContaining("a missing value");
            assertThat(data.statistics("n"))
                    .extracting(Statistics::count, Statistics::min, Statistics::missing)
                    .containsExactly(2L, -5L, 1L);
            assertThat(data.slice(1, 3).statistics("n").sum()).isEqualTo(-5);
            assertThat(numbers(data.where("n<0"))).containsExactly(-5L);
            assertThat(numbers(data.where("n!=-5"))).containsExactly(ID);
        }
    }

    @Test
    void aFieldMustFillOrAllowThem() throws IOException {
        try (Dataset data = write(INT64, ID, null);
                Dataset small = write(UINT8, 1L, null, 3L)) {
            Standardizer moments = Standardizer.perFeature(small, "n");

            assertThatThrownBy(() -> batch(data, Field.int64("n"))).hasMessageContaining("1 missing values");
            assertThat(batch(data, Field.int64("n").fill(-1))).containsExactly(ID, -1L);
            assertThat(batch(data, Field.int64("n").allowMissing())).containsExactly(ID, Long.MIN_VALUE);
            assertThat(batch(small, Field.float32("n").allowMissing())).containsExactly(1.0, Double.NaN, 3.0);
            assertThat(batch(small, Field.float32("n").scale(2).fill(7))).containsExactly(2.0, 7.0, 6.0);
            assertThat(batch(small, Field.float32("n").fill(4).standardize(moments)))
                    .containsExactly(-1.0, 2.0, 1.0);
            assertThatThrownBy(() -> batch(small, Field.stored("n").fill(-1))).hasMessageContaining("does not fit");
        }
    }

    @Test
    void staysMissingInAnotherTypeAndInACopy() throws IOException {
        Path copy = folder.resolve("copy.mill");
        try (Dataset data = write(INT64, 7L, null)) {
            assertThat(numbers(data.withType("n", FLOAT32).withType("n", UINT16)))
                    .containsExactly(7L, Double.NaN);
            assertThat(numbers(data.fillMissing("n", 0))).containsExactly(7L, 0L);
            assertThat(numbers(data.allowMissing("n"))).containsExactly(7.0, Double.NaN);
            try (DatasetWriter writer = DatasetWriter.create(copy, Schema.of(Column.of("n", INT8)))) {
                writer.append(data);
                writer.column(0).put(data.record(1).value("n"));
                writer.endRecord();
                writer.append(new RecordBlock(2)
                        .put("n", ColumnValues.of(new int[] {999, 2}).withMissing(BitSet.valueOf(new long[] {1}))));
                writer.commit();
            }
        }
        try (Dataset data = Dataset.open(copy)) {
            assertThat(numbers(data)).containsExactly(7L, Double.NaN, Double.NaN, Double.NaN, 2L);
        }
    }

    @Test
    void neverTakesANumberForAMissingValue() throws IOException {
        assertThatThrownBy(() -> write(UINT8, 255L, null)).hasMessageContaining("also the number 255");
        try (Dataset full = write(UINT8, 255L);
                Dataset gaps = write(UINT8, (Long) null);
                Dataset wide = write(INT32, 255L, null)) {
            assertThat(numbers(full)).containsExactly(255L);
            assertThatThrownBy(() -> Dataset.concat(List.of(full, gaps))).hasMessageContaining("also the number 255");
            assertThatThrownBy(() -> numbers(wide.withType("n", UINT8))).hasMessageContaining("beside missing values");
        }
    }

    @Test
    void onlyAFileThatHasThemNeedsTheSecondVersion() throws IOException {
        write(INT64, 1L).close();
        write(INT64, (Long) null).close();

        assertThat(Files.readAllBytes(folder.resolve("0.mill"))[8]).isEqualTo((byte) 1);
        assertThat(Files.readAllBytes(folder.resolve("1.mill"))[8]).isEqualTo((byte) 2);
    }

    @Test
    void comparesTimesWithDates() throws IOException {
        long march = 1_709_251_200_000L;
        Column times = Column.of("n", INT64).withUnit(TimeUnits.instant(TimeUnit.MILLISECONDS));
        try (Dataset data = write(times, march - 1, march, null, march + 3_600_000);
                Dataset days =
                        write(Column.of("n", INT32).withUnit(TimeUnits.local(TimeUnit.DAYS)), 19_783L, 19_784L)) {
            assertThat(numbers(data.where("n<2024-03-01"))).containsExactly(march - 1);
            assertThat(numbers(data.where("n=2024-03-01T03:00+02:00"))).containsExactly(march + 3_600_000);
            assertThat(numbers(data.where("n>2024-03-01 00:00:00.0005"))).containsExactly(march + 3_600_000);
            assertThat(numbers(days.where("n>=2024-03-01T12:00"))).containsExactly(19_784L);
            assertThatThrownBy(() -> days.where("n>2024-03-01T12:00Z")).hasMessageContaining("no time zone");
            assertThatThrownBy(() -> days.where("n>2024-02-30")).hasMessageContaining("such as 2024-03-01");
        }
    }
}
