package io.millrace;

import static io.millrace.schema.Column.VARIABLE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.ShortBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RecordBlockTest {
    private static final int FROZEN_CHUNK_BYTES = 2000;
    /** The SHA-256 of the file that the first release makes of {@link Noise}. */
    private static final String RELEASED_NOISE = "da6d031c2703fde4a8435b53c20cea7ae3290ad859c56e96dc12efa37e510d58";

    private static final Noise NOISE = new Noise();
    private static final Executor NEW_THREAD = task -> new Thread(task).start();
    private static final Schema SMALL = Schema.of(
                    Column.of("n", ElementType.UINT8),
                    Column.of("list", ElementType.FLOAT32, VARIABLE),
                    Column.of("text", ElementType.TEXT),
                    Column.sparse("bag", ElementType.INT8, 10))
            .withNominalLengths();

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 5, 24})
    void blocksOfAnySizeGiveTheFrozenFile(int size) throws Exception {
        Path frozen = Path.of(getClass().getResource("/frozen/version1.mill").toURI());
        try (Dataset data = Dataset.open(frozen);
                DatasetWriter writer = create(EveryKind.SCHEMA, FROZEN_CHUNK_BYTES)) {
            for (int from = 0; from < data.size(); from += size) {
                writer.append(blockOf(data, from, (int) Math.min(from + size, data.size())));
            }
            writer.commit();
        }
        assertThat(file()).hasSameBinaryContentAs(frozen);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 700, 1 << 20})
    void recordsBlocksAndDatasetsInTurnGiveTheSameFile(int chunkBytes) throws IOException {
        Path expected = EveryKind.write(folder.resolve("records.mill"), 400, chunkBytes);
        try (Dataset data = Dataset.open(expected);
                DatasetWriter writer = create(EveryKind.SCHEMA, chunkBytes)) {
            EveryKind.put(writer, 0);
            writer.append(blockOf(data, 1, 250));
            writer.append(blockOf(data, 250, 250));
            writer.append(data.slice(250, 399));
            EveryKind.put(writer, 399);
            writer.commit();
        }
        assertThat(file()).hasSameBinaryContentAs(expected);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 7, 2_500, Noise.RECORDS})
    void roundsSumsAndCountsMissingValuesAsTheFirstReleaseDid(int size) throws Exception {
        writeNoise(file(), size);
        assertThat(sha256(file())).isEqualTo(RELEASED_NOISE);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 8})
    void anyNumberOfCoresGivesTheSameFile(int cores) throws Exception {
        new Jvm(RecordBlockTest.class)
                .options("-XX:ActiveProcessorCount=" + cores)
                .options(cores == 1 ? new String[0] : new String[] {Jvm.VECTOR_MODULE})
                .run(file());
        assertThat(sha256(file())).isEqualTo(RELEASED_NOISE);
    }

    public static void main(String[] arguments) throws IOException {
        writeNoise(Path.of(arguments[0]), Noise.RECORDS);
    }

    @Test
    void arraysCanBeUsedAgainOnceTheirBlockIsAppended() throws IOException {
        int[] numbers = new int[50_000];
        RecordBlock block = new RecordBlock(numbers.length).put("n", ColumnValues.of(numbers));
        try (DatasetWriter writer = create(Schema.of(Column.of("n", ElementType.INT32)), 4_000)) {
            for (int round = 1; round <= 20; round++) {
                Arrays.fill(numbers, round);
                writer.append(block);
            }
            writer.commit();
        }
        try (Dataset data = Dataset.open(file())) {
            assertThat(data.statistics("n").sum()).isEqualTo(210.0 * numbers.length);
            assertThat(data.verify()).isEmpty();
        }
    }

    @Test
    void takesWhatRemainsInBuffersOfEveryKind() throws IOException {
        ByteBuffer direct = ByteBuffer.allocateDirect(12).order(ByteOrder.LITTLE_ENDIAN);
        direct.putInt(9).putInt(1).putInt(2).position(4);
        FloatBuffer bigEndian = ByteBuffer.allocate(8).asFloatBuffer().put(0, new float[] {0.5f, 3});
        Schema schema = Schema.of(Stream.of("a", "b", "c", "d")
                .map(name -> Column.of(name, ElementType.FLOAT32))
                .toList());
        try (DatasetWriter writer = create(schema, 1 << 20)) {
            writer.append(new RecordBlock(2)
                    .put("a", ColumnValues.of(ElementType.INT32, direct.asReadOnlyBuffer()))
                    .put("b", ColumnValues.of(ElementType.FLOAT32, bigEndian))
                    .put("c", ColumnValues.of(ElementType.UINT16, ShortBuffer.wrap(new short[] {0, 5, -1}, 1, 2)))
                    .put("d", ColumnValues.of(new long[] {Long.MAX_VALUE, 4}).withMissing(BitSet.valueOf(new byte[] {1
                    }))));
            writer.commit();
        }
        try (Dataset data = Dataset.open(file())) {
            assertThat(Stream.of("a", "b", "c", "d").map(name -> sum(data, name)))
                    .containsExactly(3.0, 3.5, 65_540.0, 4.0);
            assertThat(data.statistics("d").missing()).isEqualTo(1);
        }
        assertThat(direct.position()).isEqualTo(4);
        assertThatThrownBy(() -> ColumnValues.of(ElementType.INT32, bigEndian)).hasMessageContaining("int32");
    }

    static Stream<Arguments> faults() {
        ColumnValues three = ColumnValues.of(new double[] {1, 2, 1e300});
        ColumnValues entries = ColumnValues.of(new int[] {1, 2}).withSizes(1, 1);
        int[] ones = {1, 1};
        return Stream.of(
                Arguments.of("n", ColumnValues.of(new int[] {1, 256}), 3, "cannot hold 256"),
                Arguments.of("n", ColumnValues.of(new float[] {0.5f, 1}), 2, "cannot hold 0.5"),
                Arguments.of("n", ColumnValues.of(new int[1]), 3, "which needs 2"),
                Arguments.of("n", ColumnValues.of(new int[3]), 3, "which needs 2"),
                Arguments.of("n", ColumnValues.of(List.of("a", "b")), 2, "cannot take strings"),
                Arguments.of("list", three.withSizes(2, 1), 3, "cannot hold 1.0E300"),
                Arguments.of("list", three, 2, "0 sizes"),
                Arguments.of("list", three.withSizes(4, -1), 3, "sizes [-1]"),
                Arguments.of("list", three.withSizes(4, 0), 2, "which needs 4"),
                Arguments.of("list", three.withSizes(1, 2).withEntries(ones, ones), 2, "sparse"),
                Arguments.of("text", ColumnValues.of(List.of("a", "\ud800")), 3, "surrogate"),
                Arguments.of("text", ColumnValues.ofStrings(ByteBuffer.wrap("é".getBytes(UTF_8)), ones), 2, "UTF-8"),
                Arguments.of("text", ColumnValues.ofStrings(ByteBuffer.allocate(2), 1, 2), 3, "1 bytes left"),
                Arguments.of("bag", entries.withEntries(ones, new int[] {0, 10}), 3, "index 10"),
                Arguments.of("bag", entries.withEntries(new int[] {1, 0}, ones), 3, "2 entries"),
                Arguments.of("bag", entries.withEntries(ones, new int[1]), 2, "1 indices but 2 values"));
    }

    @ParameterizedTest
    @MethodSource("faults")
    void aRefusedBlockIsNamedAndLeavesNoTrace(String column, ColumnValues values, int record, String fault)
            throws IOException {
        try (DatasetWriter writer = create(SMALL, 1)) {
            writer.append(small());
            assertThatThrownBy(() -> writer.append(small().put(column, values)))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageStartingWith("record " + record + ": column \"" + column + "\"")
                    .hasMessageContaining(fault);
            writer.append(small());
            writer.commit();
        }
        try (Dataset data = Dataset.open(file())) {
            assertThat(data.size()).isEqualTo(4);
            assertThat(sum(data, "n")).isEqualTo(6);
        }
    }

    @Test
    void refusesABlockThatDoesNotMatchTheSchemaOrInterruptsARecord() throws IOException {
        try (DatasetWriter writer = create(SMALL, 1)) {
            assertThatThrownBy(() -> writer.append(new RecordBlock(0))).hasMessageContaining("\"n\" (uint8) is not in");
            assertThatThrownBy(() -> writer.append(small().put("m", ColumnValues.of(new int[2]))))
                    .hasMessageContaining("no column \"m\"");
            assertThatThrownBy(() -> writer.append(small().putNominalLengths(1, -1)))
                    .hasMessageStartingWith("record 1: column \"nominal length\"");
            writer.column("n").put(1);
            assertThatThrownBy(() -> writer.append(small())).hasMessageContaining("call endRecord()");
            writer.abort();
        }
    }

    @Test
    void aSecondThreadIsRefusedWithinARecordAndWelcomeBetweenRecords() throws IOException {
        try (DatasetWriter writer = create(Schema.of(Column.of("n", ElementType.UINT8)), 1 << 20)) {
            Runnable other = () -> {
                writer.column(0).put(20);
                assertThatCode(writer::endRecord).doesNotThrowAnyException();
            };
            writer.column(0).put(1);
            assertThatThrownBy(CompletableFuture.runAsync(other, NEW_THREAD)::join)
                    .hasCauseInstanceOf(IllegalStateException.class)
                    .hasMessageContaining("is in use by the thread");
            writer.endRecord();
            assertThatThrownBy(() -> writer.column(0).put(300)).hasMessageContaining("cannot hold 300");
            CompletableFuture.runAsync(other, NEW_THREAD).join();
            writer.commit();
        }
        try (Dataset data = Dataset.open(file())) {
            assertThat(sum(data, "n")).isEqualTo(21);
        }
    }

    private Path file() {
        return folder.resolve("blocks.mill");
    }

    private DatasetWriter create(Schema schema, int chunkBytes) throws IOException {
        return DatasetWriter.create(file(), schema, WriteOptions.defaults().withChunkBytes(chunkBytes));
    }

    private static RecordBlock small() {
        int[] ones = {1, 1};
        return new RecordBlock(2)
                .put("n", ColumnValues.of(new byte[] {1, 2}))
                .put("list", ColumnValues.of(new short[3]).withSizes(0, 3))
                .put("text", ColumnValues.of(List.of("a", "é")))
                .put("bag", ColumnValues.of(ones).withSizes(2, 0).withEntries(ones, ones))
                .putNominalLengths(ones);
    }

    /** Writes blocks of a size, or single records for 0. */
    private static void writeNoise(Path path, int size) throws IOException {
        WriteOptions options = WriteOptions.defaults().withChunkBytes(Noise.CHUNK_BYTES);
        try (DatasetWriter writer = DatasetWriter.create(path, NOISE.schema, options)) {
            for (int from = 0; from < Noise.RECORDS; from += Math.max(size, 1)) {
                if (size == 0) {
                    NOISE.put(writer, from);
                } else {
                    writer.append(noise(from, Math.min(from + size, Noise.RECORDS)));
                }
            }
            writer.commit();
        }
    }

    private static RecordBlock noise(int from, int to) {
        RecordBlock block = new RecordBlock(to - from);
        for (int index = 0; index < NOISE.numbers.size(); index++) {
            Column column = NOISE.schema.column(index);
            BitSet missing = new BitSet();
            IntStream.range(from, to).forEach(id -> missing.set(id - from, Noise.isMissing(column, id)));
            int[] sizes = IntStream.range(from, column.isFixed() ? from : to)
                    .map(id -> Noise.start(column, id + 1) - Noise.start(column, id))
                    .toArray();
            block.put(
                    column.name(),
                    ColumnValues.of(NOISE.part(index, from, to))
                            .withSizes(sizes)
                            .withMissing(missing));
        }
        return block;
    }

    private static RecordBlock blockOf(Dataset data, int from, int to) {
        RecordBlock block = new RecordBlock(to - from);
        data.schema().columns().forEach(column -> block.put(column.name(), valuesOf(data.slice(from, to), column)));
        return block.putNominalLengths(
                IntStream.range(from, to).map(id -> id % 11).toArray());
    }

    private static ColumnValues valuesOf(Dataset data, Column column) {
        ByteBuffer bytes = ByteBuffer.allocate(1 << 16).order(ByteOrder.LITTLE_ENDIAN);
        IntStream.Builder sizes = IntStream.builder();
        IntStream.Builder lengths = IntStream.builder();
        IntStream.Builder indices = IntStream.builder();
        for (Cursor cursor = data.cursor(); cursor.next(); ) {
            Value value = cursor.value(column.name());
            IntStream.range(0, column.rank())
                    .filter(axis -> column.size(axis) == VARIABLE)
                    .forEach(axis -> sizes.add(value.size(axis)));
            for (int i = 0; i < value.count(); i++) {
                if (column.type().isFloat()) {
                    bytes.putDouble(value.getDouble(i));
                } else if (column.type().isInteger()) {
                    bytes.putLong(value.getLong(i));
                } else {
                    bytes.put(value.getBytes(i));
                    lengths.add(value.getBytes(i).length);
                }
            }
            if (column.isSparse()) {
                IntStream.range(0, value.size(0)).map(value::sampleCount).forEach(lengths);
                IntStream.range(0, value.count()).map(value::sparseIndex).forEach(indices);
            }
        }
        ColumnValues values = column.type().isNumeric()
                ? ColumnValues.of(column.type().isFloat() ? ElementType.FLOAT64 : ElementType.INT64, bytes.flip())
                        .withEntries(lengths.build().toArray(), indices.build().toArray())
                : ColumnValues.ofStrings(bytes.flip(), lengths.build().toArray());
        return values.withSizes(sizes.build().toArray());
    }

    private static double sum(Dataset data, String column) {
        double sum = 0;
        for (Cursor cursor = data.cursor(); cursor.next(); ) {
            double value = cursor.value(column).getDouble(0);
            sum += Double.isNaN(value) ? 0 : value;
        }
        return sum;
    }

    private static String sha256(Path path) throws Exception {
        return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(path)));
    }
}
