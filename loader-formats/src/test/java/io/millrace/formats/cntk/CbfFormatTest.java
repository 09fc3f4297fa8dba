package io.millrace.formats.cntk;

import static io.millrace.schema.Column.VARIABLE;
import static io.millrace.schema.ElementType.FLOAT32;
import static io.millrace.schema.ElementType.INT32;
import static io.millrace.schema.ElementType.INT64;
import static io.millrace.schema.ElementType.TEXT;
import static io.millrace.schema.ElementType.UINT8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.millrace.Cursor;
import io.millrace.Dataset;
import io.millrace.Extent;
import io.millrace.ReadOptions;
import io.millrace.formats.Contents;
import io.millrace.formats.Damaging;
import io.millrace.formats.Fixtures;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.Schema;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@SuppressWarnings("NullAway.Init")
class CbfFormatTest {
    @TempDir
    Path temp;

    @Test
    void readsBackStreamsLengthsAndChunks() throws IOException {
        try (Dataset data = Dataset.open(mixed())) {
            assertThat(data.schema()).hasToString("x float32[*,2], s sparse float32[*,9]");
            assertThat(Contents.records(data).get(4))
                    .isEqualTo(Map.of(
                            "x", List.of(List.of(0.0, 0.0)),
                            "s", List.of(sample(List.of(4L, 8L), List.of(2.0, 1.0)), sample(List.of(), List.of()))));
            assertThat(data.record(4).length()).isEqualTo(14);
            assertThat(data.chunks()).extracting(Dataset.Chunk::records).containsExactly(3L, 2L);
        }
    }

    @Test
    void writesAFixedColumnAsOneSampleInAPrecisionThatHoldsEveryValue() throws IOException {
        Schema schema = Schema.of(Column.of("image", UINT8, 2, 2), Column.of("ids", INT32, VARIABLE));
        for (int id : new int[] {1 << 24, (1 << 24) + 1}) {
            Path file = Fixtures.write(temp.resolve(id + ".cbf"), schema, 1, (writer, record) -> {
                writer.column(0).put(new byte[] {1, 2, 3, -1});
                writer.column(1).put(new int[] {0, id});
            });
            try (Dataset data = Dataset.open(file)) {
                String type = id == 1 << 24 ? "float32" : "float64";
                assertThat(data.schema()).hasToString("image " + type + "[*,4], ids " + type + "[*,1]");
                assertThat(data.record(0).value("image").getInt(3)).isEqualTo(255);
                assertThat(data.record(0).value("ids").getInt(1)).isEqualTo(id);
                assertThat(data.record(0).length()).isEqualTo(2);
            }
        }
    }

    @Test
    void refusesToLoseValuesAndLeavesNoFile() {
        Path file = temp.resolve("lossy.cbf");
        assertThatThrownBy(() -> Fixtures.write(
                        file,
                        Schema.of(Column.of("big", INT64)),
                        2,
                        (w, i) -> w.column(0).put((1L << 53) + i)))
                .isInstanceOf(DataException.class)
                .hasMessageContainingAll("\"big\"", "9007199254740993", "record 1");
        for (Column column : List.of(Column.of("text", TEXT), Column.of("ragged", FLOAT32, 2, VARIABLE))) {
            assertThatThrownBy(() -> Fixtures.write(file, Schema.of(column), 0, (w, i) -> {}))
                    .isInstanceOf(DataException.class)
                    .hasMessageContaining('"' + column.name() + '"');
        }
        assertThat(temp).isEmptyDirectory();
    }

    @Test
    void writesAndReadsAnEmptyDataset() throws IOException {
        Path file = Fixtures.write(temp.resolve("empty.cbf"), Schema.of(Column.of("x", FLOAT32)), 0, (w, i) -> {});
        assertThat(Fixtures.records(file)).isEmpty();
    }

    @Test
    void convertsAStreamToTheTypeAskedFor() throws IOException {
        try (Dataset data = Dataset.open(mixed(), ReadOptions.defaults().withType("s", INT32))) {
            assertThat(data.record(0).value("s").getNumber(0)).isEqualTo(2L);
        }
    }

    @Test
    void namesOtherVersions() throws IOException {
        Path old = Files.write(
                temp.resolve("old.bin"),
                HexFormat.of().parseHex("0100000000000000" + "0200000000000000" + "01000000" + "01000000" + "78"));
        assertThatThrownBy(() -> Dataset.open(old)).hasMessageContaining("before 2.0 beta 15");
        byte[] bytes = Files.readAllBytes(mixed());
        bytes[8] = 2;
        assertThatThrownBy(() -> Dataset.open(Files.write(old, bytes))).hasMessageContaining("CBF version 2");
    }

    @Test
    void refusesEveryCutAndSurvivesEveryFlippedByte() throws IOException {
        Path file = mixed();
        assertThat(Damaging.reading(file).cutAtEachLength().refused()).isEqualTo(Files.size(file));
        assertThat(Damaging.reading(file).flipEachByte(0x01, 0x80, 0xFF).refused())
                .isPositive();
    }

    @Test
    void opensAMillionChunksWithinFortyBytesEach() throws IOException {
        int chunks = 1_000_000;
        Path file = chunkPerSequence(chunks);
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        CntkReader.binary(file)
                .open()
                .close(); // Mapping it may bring on a collection of earlier tests' files, which allocates.
        long before = threads.getCurrentThreadAllocatedBytes();
        long start = System.nanoTime();
        try (Dataset data = CntkReader.binary(file).open()) {
            long opened = System.nanoTime();
            long allocated = threads.getCurrentThreadAllocatedBytes() - before;
            assertThat(allocated).isLessThan(40L * chunks);
            assertThat(data.shuffle().window()).isEqualTo(Extent.chunks(128));
            BitSet seen = new BitSet();
            for (Cursor cursor = data.cursor(data.shuffle(), 0); cursor.next(); ) {
                seen.set(cursor.value(0).getInt(0));
            }
            assertThat(seen.nextClearBit(0)).isEqualTo(chunks);
            System.out.printf(
                    "%d chunks: opened in %.2f s with %d MiB allocated, read in %.2f s%n",
                    chunks, (opened - start) / 1e9, allocated >> 20, (System.nanoTime() - opened) / 1e9);
        }
    }

    private Path mixed() throws IOException {
        Schema schema = Schema.of(Column.of("x", FLOAT32, VARIABLE, 2), Column.sparse("s", FLOAT32, 9))
                .withNominalLengths();
        return Fixtures.write(temp.resolve("mixed.cbf"), schema, 5, (writer, record) -> {
            writer.column(0).put(new float[record % 3 * 2]);
            writer.column(1).putSparse(new int[] {2, 0}, new int[] {8, record}, new double[] {1, 2});
            writer.putNominalLength(10 + record);
        });
    }

    /** Each sequence repeats its own number one to three times. */
    private Path chunkPerSequence(int chunks) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(40 * chunks).order(ByteOrder.LITTLE_ENDIAN);
        ByteBuffer table = ByteBuffer.allocate(16 * chunks).order(ByteOrder.LITTLE_ENDIAN);
        bytes.putLong(CbfHeader.MAGIC).putInt(1);
        for (int chunk = 0; chunk < chunks; chunk++) {
            int samples = 1 + chunk % 3;
            table.putLong(bytes.position()).putInt(1).putInt(samples);
            bytes.putInt(samples).putInt(samples);
            for (int sample = 0; sample < samples; sample++) {
                bytes.putFloat((float) chunk);
            }
        }
        int header = bytes.position();
        bytes.putLong(CbfHeader.MAGIC).putInt(chunks).putInt(1);
        bytes.put(HexFormat.of().parseHex("00" + "01000000" + "78" + "00" + "01000000"));
        bytes.put(table.flip()).putLong(header);
        return Files.write(temp.resolve("many.bin"), Arrays.copyOf(bytes.array(), bytes.position()));
    }

    private static Map<String, Object> sample(List<Long> indices, List<Double> values) {
        return Map.of("indices", indices, "values", values);
    }
}
