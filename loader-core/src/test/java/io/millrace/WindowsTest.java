package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import io.millrace.source.Access;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class WindowsTest {
    @TempDir
    Path folder;

    private int next;

    private int[] take(int count) {
        next += count;
        return IntStream.range(next - count, next).toArray();
    }

    /** Checks windows over the stream 0, 1, 2 and so on, in which a step has {@code width} numbers. */
    private static void check(Dataset windows, int total, int width, int length, int stride, int shift)
            throws IOException {
        assertThat(windows.size())
                .isEqualTo(
                        IntStream.iterate(0, start -> start + length + shift <= total / width, start -> start + stride)
                                .count());
        assertThat(windows.chunks().stream().mapToLong(Dataset.Chunk::records).sum())
                .isEqualTo(windows.size());
        windows.source().readAhead(0, windows.size());
        int[] values = new int[length * width];
        for (Cursor cursor = windows.cursor(Shuffle.seed(1), 0); cursor.next(); ) {
            for (int column = 0; column < 2; column++) {
                int first = ((int) cursor.id() * stride + column * shift) * width;
                cursor.value(column).copyTo(values, 0);
                assertThat(values)
                        .isEqualTo(IntStream.range(first, first + values.length).toArray());
            }
        }
    }

    @ParameterizedTest
    @EnumSource(Access.class)
    void runAcrossRecordsOfAnyLength(Access access) throws IOException {
        Random random = new Random(1);
        Path path = Tables.write(
                folder,
                300,
                (writer, id) -> writer.column("x").put(take(2 * Math.max(0, random.nextInt(60) - 20))),
                Column.of("x", ElementType.INT32, Column.VARIABLE, 2));
        try (Dataset data = Dataset.open(path, ReadOptions.defaults().withAccess(access))) {
            for (int[] cut :
                    new int[][] {{1, 1, 1}, {8, 8, 1}, {50, 7, 50}, {3, 100, 2}, {next / 2 - 1, 1, 1}, {next, 1, 1}}) {
                Windows windows = Windows.of("x", cut[0]).withStride(cut[1]).withTargets("y", cut[2]);
                check(data.windows(windows), next, 2, cut[0], cut[1], cut[2]);
            }
        }
    }

    @Test
    void runAcrossChunksAndFilesOnceTheyAreVerified() throws IOException {
        try (Dataset first = Dataset.open(tokens("first.mill"));
                Dataset second = Dataset.open(tokens("second.mill"))) {
            Dataset both = Dataset.concat(List.of(first, second));
            Windows windows = Windows.of("x", 100).withStride(37).withTargets("y", 1);
            for (int pass = 0; pass < 2; pass++) {
                check(both.windows(windows), next, 1, 100, 37, 1);
                check(both.slice(0, 3001).windows(windows), 3001 * 9, 1, 100, 37, 1);
            }
        }
    }

    @Test
    void aWindowNeverShowsADamagedPage() throws IOException {
        Path path = tokens("damaged.mill");
        byte[] bytes = Files.readAllBytes(path);
        bytes[30_000] ^= 1;
        Files.write(path, bytes);
        try (Dataset data = Dataset.open(path)) {
            assertThatThrownBy(() -> Tables.values(data.windows(Windows.of("x", 10_000)), "x"))
                    .hasMessageContaining("checksum");
        }
    }

    /** Writes 2,000 records of 9 numbers, in chunks of three pages. */
    private Path tokens(String name) throws IOException {
        Path path = folder.resolve(name);
        Schema schema = Schema.of(Column.of("x", ElementType.INT32, Column.VARIABLE));
        try (DatasetWriter writer =
                DatasetWriter.create(path, schema, WriteOptions.defaults().withChunkBytes(48 << 10))) {
            for (int record = 0; record < 2000; record++) {
                writer.column("x").put(take(9));
                writer.endRecord();
            }
            writer.commit();
        }
        return path;
    }

    @Test
    void aFixedColumnIsATimeSeriesUnlessCutAlongItsAxis() throws IOException {
        Path path = Tables.write(
                folder, 6000, (writer, id) -> writer.column("x").put(take(3)), Column.of("x", ElementType.UINT16, 3));
        try (Dataset data = Dataset.open(path)) {
            Dataset series = data.windows(Windows.of("x", 5000).withStride(300).withTargets("y", 4));
            assertThat(series.schema()).hasToString("x uint16[5000,3], y uint16[5000,3]");
            check(series, next, 3, 5000, 300, 4);
            check(
                    data.select("x")
                            .windows(Windows.of("x", 10).alongFirstAxis().withTargets("y", 1)),
                    next,
                    1,
                    10,
                    10,
                    1);
            assertThat(data.slice(0, 0).windows(Windows.of("x", 2)).chunks()).isEmpty();
        }
    }

    @Test
    void aWindowWithinARecordIsShownInPlace() throws IOException {
        Path path = Tables.write(
                folder,
                2,
                (writer, id) -> writer.column("x").put(take(100)),
                Column.of("x", ElementType.INT32, Column.VARIABLE));
        try (Dataset data = Dataset.open(path)) {
            long record = data.record(1).value("x").asDirectBuffer().addressOffset();

            assertThat(data.windows(Windows.of("x", 10))
                            .record(12)
                            .value("x")
                            .asDirectBuffer()
                            .addressOffset())
                    .isEqualTo(record + 20 * Integer.BYTES);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"grid", "bag", "name", "words"})
    void refusesColumnsWithoutEqualSteps(String column) throws IOException {
        try (Dataset data = Dataset.open(EveryKind.write(folder.resolve("a.mill"), 1, 1000))) {
            assertThatThrownBy(() -> data.windows(Windows.of(column, 2)))
                    .hasMessageContaining("windows need dense numbers");
        }
    }

    /** Damage is found by reading, so it shows which bytes are read. The concatenation makes the entries change places. */
    @ParameterizedTest
    @EnumSource(Access.class)
    void readOnlyTheirOwnPartOfALongRecord(Access access) throws IOException {
        int length = 100_000;
        Path path = Tables.write(
                folder,
                2,
                (writer, id) -> writer.column("x").put(take(length)),
                Column.of("x", ElementType.INT32, Column.VARIABLE));
        byte[] bytes = Files.readAllBytes(path);
        bytes[bytes.length / 4] ^= 1;
        bytes[bytes.length / 4 * 3] ^= 1;
        Files.write(path, bytes);
        try (Dataset data = Dataset.open(path, ReadOptions.defaults().withAccess(access));
                Loader loader = Loader.builder(Dataset.concat(List.of(data.slice(0, 1), data.slice(1, 2)))
                                .windows(Windows.of("x", 10)))
                        .field("x", Field.int64("x"))
                        .build()) {
            long[] ids = {19_000, 3, 10_500, 9_000, 11_000, 1_000};
            Batch batch = loader.batch(ids);
            for (int i = 0; i < 10 * ids.length; i++) {
                assertThat(batch.tensor("x").longs().get(i)).isEqualTo(10 * ids[i / 10] + i % 10);
            }
            assertThatThrownBy(() -> loader.batch(5_000)).hasMessageContaining("checksum");
        }
    }
}
