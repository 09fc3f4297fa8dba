package io.millrace.formats.libcw;

import static io.millrace.schema.Column.VARIABLE;
import static io.millrace.schema.ElementType.FLOAT16;
import static io.millrace.schema.ElementType.FLOAT32;
import static io.millrace.schema.ElementType.FLOAT64;
import static io.millrace.schema.ElementType.INT32;
import static io.millrace.schema.ElementType.INT64;
import static io.millrace.schema.ElementType.TEXT;
import static io.millrace.schema.ElementType.UINT8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.Dataset;
import io.millrace.ReadOptions;
import io.millrace.Recovery;
import io.millrace.WriteOptions;
import io.millrace.formats.Contents;
import io.millrace.formats.Damaging;
import io.millrace.formats.Fixtures;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.Schema;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@SuppressWarnings("NullAway.Init")
class LibcwFormatTest {
    private static final int FIXED_STRIDE = 16;

    @TempDir
    Path temp;

    @Test
    void readsBackValuesShapesAndIds() throws IOException {
        try (Dataset data = Dataset.open(variable())) {
            assertThat(data.schema()).hasToString("n int32[1], grid float64[*,*], x float32[2], y int32[1]");
            assertThat(Contents.records(data).get(1))
                    .isEqualTo(Map.of(
                            "n", List.of(1L),
                            "grid", List.of(List.of(0.0, 1.0)),
                            "x", List.of(1.0, -0.5),
                            "y", List.of(-1L)));
            assertThat(data.schema().columns().stream().map(c -> Libcw.id(c).orElseThrow()))
                    .containsExactly(1L, 0L, 4_000_000_000L, 2L);
            assertThat(Libcw.column(data.schema(), 0).name()).isEqualTo("grid");
            assertThat(Libcw.largestShape(data, "grid")).containsExactly(2, 2);
            assertThat(data.source().distance(2, 3)).hasValue(8);
            assertThat(data.source().distance(0, 2)).isEmpty();
            assertThat(data.source().meanRecordBytes()).isEqualTo(16 + 48 / 4.0);
        }
    }

    @Test
    void takesStatisticsFromTheValuesAndNotTheHeader() throws IOException {
        Path file = fixed();
        patch(file, 8 + 4 + 1 + 16 + 4, 999);
        try (Dataset data = Dataset.open(file)) {
            assertThat(data.statistics("a").max()).isEqualTo(4L);
        }
    }

    @Test
    void keepsBothColumnsOfARepeatedLabel() throws IOException {
        Path file = fixed();
        byte[] bytes = Files.readAllBytes(file);
        bytes[8 + 53 + 4] = 'a';
        try (Dataset data = Dataset.open(Files.write(file, bytes))) {
            assertThat(data.schema()).hasToString("a int32[1], a#2 float32[2]");
            data.writeTo(temp.resolve("again.cwds"));
        }
        assertThat(temp.resolve("again.cwds")).hasBinaryContent(bytes);
    }

    @Test
    void widensNarrowTypes() throws IOException {
        Schema schema = Schema.of(Column.of("byte", UINT8), Column.of("half", FLOAT16), Column.of("long", INT64));
        Path file = Fixtures.write(temp.resolve("wide.cwds"), schema, 1, (writer, record) -> {
            writer.column(0).put(255);
            writer.column(1).put(0.5);
            writer.column(2).put(Integer.MIN_VALUE);
        });
        assertThat(Fixtures.records(file))
                .containsExactly(Map.of("byte", List.of(255L), "half", List.of(0.5), "long", List.of(-1L << 31)));
    }

    @Test
    void refusesToLoseValuesAndLeavesNoFile() {
        Path file = temp.resolve("lossy.cwds");
        assertThatThrownBy(() -> Fixtures.write(
                        file,
                        Schema.of(Column.of("big", INT64)),
                        3,
                        (w, i) -> w.column(0).put((long) i << 30)))
                .isInstanceOf(DataException.class)
                .hasMessageContainingAll("\"big\"", "2147483648", "record 2");
        for (Column column : List.of(
                Column.of("text", TEXT),
                Column.sparse("bag", FLOAT32, 9),
                Column.of("none", INT32, 0),
                Column.of("L".repeat(256), INT32))) {
            assertThatThrownBy(() -> Fixtures.write(file, Schema.of(column), 0, (w, i) -> {}))
                    .isInstanceOf(DataException.class)
                    .hasMessageContaining('"' + column.name() + '"');
        }
        assertThat(temp).isEmptyDirectory();
    }

    @Test
    void refusesACrashedWritersFileAndRecoversItsWholeRecords() throws IOException {
        for (Path file : List.of(fixed(), variable())) {
            List<Map<String, Object>> written = Fixtures.records(file);
            patch(file, 0, 0);
            assertThatThrownBy(() -> Dataset.open(file)).hasMessageContaining("millrace recover");
            assertThat(recover(file)).isEqualTo(new Recovery(written.size(), List.of()));

            byte[] cut = Arrays.copyOf(Files.readAllBytes(file), (int) Files.size(file) - 3);
            assertThat(recover(Files.write(file, cut)).losses())
                    .singleElement()
                    .asString()
                    .contains("cut short");
            assertThat(Fixtures.records(saved())).isEqualTo(written.subList(0, written.size() - 1));
            assertThat(file).hasBinaryContent(cut);
        }
    }

    @Test
    void recoversTheRecordsAfterADamagedOne() throws IOException {
        Path fixed = fixed();
        patch(fixed, (int) Files.size(fixed) - 3 * FIXED_STRIDE, 77);
        try (Dataset data = Dataset.open(fixed)) {
            assertThat(data.verify()).singleElement().asString().contains("record 2 of 5");
        }
        assertThat(recover(fixed).losses()).last().asString().startsWith("1 of the 5 records");
        assertThat(Fixtures.records(saved()).stream().map(record -> record.get("a")))
                .containsExactly(List.of(0L), List.of(1L), List.of(3L), List.of(4L));

        Path variable = variable();
        List<Map<String, Object>> written = Fixtures.records(variable);
        patch(variable, (int) Files.size(variable) - 4 * 28 - 48 + 8, 1);
        assertThat(recover(variable).records()).isEqualTo(3);
        assertThat(Fixtures.records(saved())).isEqualTo(written.subList(1, 4));
    }

    @Test
    void refusesEveryCutAndSurvivesEveryFlippedByte() throws IOException {
        for (Path file : List.of(fixed(), variable())) {
            assertThat(Damaging.reading(file).cutAtEachLength().refused()).isEqualTo(Files.size(file));
            assertThat(Damaging.reading(file).flipEachByte(0x01, 0x80, 0xFF).refused())
                    .isPositive();
        }
    }

    @Test
    void recoveryOfAnyCutSavesAPrefix() throws IOException {
        Path file = variable();
        List<Map<String, Object>> written = Fixtures.records(file);
        Damaging damaging = Damaging.using(file, () -> {
            Recovery recovery = recover(file);
            assertThat(recovery.losses()).isNotEmpty();
            assertThat(Fixtures.records(saved())).isEqualTo(written.subList(0, (int) recovery.records()));
        });
        assertThat(damaging.cutAtEachLength().refused())
                .as("cuts within the header")
                .isEqualTo(Files.size(file) - 4 * 28 - 48);
    }

    @Test
    void findsRecordsPastFourGibibytes() throws IOException {
        Schema schema = Schema.of(Column.of("long", INT32, VARIABLE), Column.of("mark", INT32));
        Path file = Fixtures.write(temp.resolve("huge.cwds"), schema, 1, (writer, record) -> {
            writer.column(0).put(new int[0]);
            writer.column(1).put(0);
        });
        patch(file, 0, 7);
        try (RandomAccessFile holes = new RandomAccessFile(file.toFile(), "rw")) {
            holes.seek(holes.length());
            for (int record = 1; record < 7; record++) {
                int elements = 200_000_000 + record;
                holes.writeInt(Integer.reverseBytes(4 * elements + 8));
                holes.writeInt(Integer.reverseBytes(elements));
                holes.seek(holes.getFilePointer() + 4L * elements);
                holes.writeInt(Integer.reverseBytes(record));
            }
        }
        try (Dataset data = Dataset.open(file)) {
            assertThat(Contents.column(data.select("mark"), "mark")).hasToString("[[0], [1], [2], [3], [4], [5], [6]]");
            assertThat(data.record(6).value("long").getInt(200_000_005)).isZero();
        }
    }

    @Test
    void readsMnistFilesTogetherOrSingly() throws IOException {
        mnist("train", 1, 2);
        mnist("test", 4);
        assertThatThrownBy(() -> Dataset.open(temp)).hasMessageContaining("has no mnist_valid.bin");
        Path valid = mnist("valid", 3);
        try (Dataset all = Dataset.open(temp);
                Dataset part = Dataset.open(valid)) {
            assertThat(Contents.column(all, "numb"))
                    .containsExactly(List.of(1L), List.of(2L), List.of(3L), List.of(4L));
            assertThat(all.record(3).value("imag").getFloat(783)).isEqualTo(0.25f);
            assertThat(part.size()).isOne();
        }
        patch(valid, 0, 2);
        assertThatThrownBy(() -> Dataset.open(temp)).hasMessageContainingAll("mnist_valid.bin", "counts 2 examples");
    }

    private Path fixed() throws IOException {
        Schema schema = Schema.of(Column.of("a", INT32, 1), Column.of("b", FLOAT32, 2));
        return Fixtures.write(temp.resolve("fixed.cwds"), schema, 5, (writer, record) -> {
            writer.column(0).put(record);
            writer.column(1).put(new float[] {record, 2});
        });
    }

    /** Four records of 28 bytes each, and 48 bytes of grids in all. */
    private Path variable() throws IOException {
        Schema schema = Schema.of(
                Column.of("n", INT32),
                Libcw.withId(Column.of("grid", FLOAT64, VARIABLE, VARIABLE), 0),
                Libcw.withId(Column.of("x", FLOAT32, 2), 4_000_000_000L),
                Column.of("y", INT32));
        return Fixtures.write(temp.resolve("variable.cwds"), schema, 4, (writer, record) -> {
            double[] grid = new double[record % 3 * 2];
            Arrays.setAll(grid, i -> i);
            writer.column(0).put(record);
            writer.column(1).put(grid, record % 3, 2);
            writer.column(2).put(new float[] {record, -0.5f});
            writer.column(3).put(-record);
        });
    }

    private Path mnist(String part, int... labels) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(4 + 3140 * labels.length).order(ByteOrder.LITTLE_ENDIAN);
        bytes.putInt(labels.length);
        for (int label : labels) {
            bytes.putInt(label).position(bytes.position() + 783 * Float.BYTES).putFloat(1f / label);
        }
        return Files.write(temp.resolve("mnist_" + part + ".bin"), bytes.array());
    }

    private Path saved() {
        return temp.resolve("saved.mill");
    }

    private Recovery recover(Path file) throws IOException {
        return Recovery.run(
                file, saved(), ReadOptions.defaults(), WriteOptions.defaults().withReplace(true));
    }

    private static void patch(Path file, int position, int word) throws IOException {
        ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.LITTLE_ENDIAN);
        Files.write(file, bytes.putInt(position, word).array());
    }
}
