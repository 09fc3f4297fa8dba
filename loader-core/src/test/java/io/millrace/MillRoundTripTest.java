package io.millrace;

import static io.millrace.schema.Column.VARIABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.schema.Attribute;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import io.millrace.schema.Statistics;
import io.millrace.source.Access;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MillRoundTripTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource(Access.class)
    void readsBackEveryKindOfColumn(Access access) throws IOException {
        Path path = EveryKind.write(folder.resolve("all.mill"), 500, 4096);
        try (Dataset data = Dataset.open(path, ReadOptions.defaults().withAccess(access))) {
            assertThat(data.schema()).isEqualTo(EveryKind.SCHEMA);
            assertThat(data.size()).isEqualTo(500);
            assertThat(data.chunks()).hasSizeGreaterThan(10);
            for (Cursor cursor = data.cursor(Shuffle.seed(1), 0); cursor.next(); ) {
                EveryKind.check(cursor);
            }
            assertThat(data.verify()).isEmpty();
        }
    }

    @Test
    void aCopyHasTheSameBytes() throws IOException {
        Path path = EveryKind.write(folder.resolve("all.mill"), 100, 4096);
        try (Dataset data = Dataset.open(path)) {
            data.writeTo(folder.resolve("copy.mill"), WriteOptions.defaults().withChunkBytes(4096));
        }
        assertThat(folder.resolve("copy.mill")).hasSameBinaryContentAs(path);
    }

    @Test
    void keepsStatisticsPerChunkAndOverall() throws IOException {
        Column column = Column.of("x", ElementType.FLOAT32).withHistogram(0, 2);
        Path path = folder.resolve("x.mill");
        try (DatasetWriter writer = DatasetWriter.create(
                path, Schema.of(column), WriteOptions.defaults().withChunkBytes(12))) {
            for (double x : new double[] {-1, 0, Double.POSITIVE_INFINITY, 2, 5}) {
                writer.column("x").put(x);
                writer.endRecord();
            }
            writer.column("x").putMissing();
            writer.endRecord();
            writer.commit();
        }
        try (Dataset data = Dataset.open(path)) {
            assertThat(data.statistics("x")).isEqualTo(new Statistics(4, -1.0, 5.0, 6, 30, 2, 1, List.of(1L, 1L, 2L)));
            assertThat(data.statistics("x", data.chunks().get(0)))
                    .contains(new Statistics(2, -1.0, 0.0, -1, 1, 1, 0, List.of(1L, 1L, 0L)));
        }
    }

    @Test
    void keepsAllSixtyFourBitsOfUnsignedValuesAndAttributes() throws IOException {
        BigInteger top = BigInteger.TWO.pow(64).subtract(BigInteger.ONE);
        Schema schema = Schema.of(Column.of("u", ElementType.UINT64, 2))
                .withAttribute("top", new Attribute(ElementType.UINT64, top));
        Path path = folder.resolve("u.mill");
        try (DatasetWriter writer = DatasetWriter.create(path, schema)) {
            ByteBuffer bits = ByteBuffer.allocate(16).order(ByteOrder.LITTLE_ENDIAN);
            writer.column("u")
                    .put(ElementType.UINT64, bits.putLong(-1).putLong(3).flip());
            writer.endRecord();
            writer.commit();
        }
        try (Dataset data = Dataset.open(path)) {
            assertThat(data.schema().attributes().get("top").value()).isEqualTo(top);
            assertThat(data.statistics("u").max()).isEqualTo(top);
            assertThat(data.statistics("u").min()).isEqualTo(3L);
            assertThat(data.record(0).value("u").getNumber(0)).isEqualTo(top);
            assertThatThrownBy(() -> data.record(0).value("u").getLong(0)).isInstanceOf(ArithmeticException.class);
        }
    }

    @Test
    void refusesWhatAColumnCannotHoldAndCarriesOn() throws IOException {
        Schema schema = Schema.of(Column.of("t", ElementType.UINT16, VARIABLE), Column.of("f", ElementType.FLOAT32, 2));
        Path path = folder.resolve("t.mill");
        try (DatasetWriter writer = DatasetWriter.create(path, schema)) {
            ColumnWriter tokens = writer.column("t");
            ColumnWriter floats = writer.column("f");
            assertThatThrownBy(() -> tokens.put(new int[] {1, 65_536})).hasMessageContainingAll("\"t\"", "65536");
            assertThatThrownBy(() -> tokens.put(new short[] {-1})).hasMessageContaining("-1");
            assertThatThrownBy(() -> tokens.put(new double[] {1.5})).hasMessageContaining("1.5");
            assertThatThrownBy(() -> tokens.put("text")).hasMessageContaining("cannot take text");
            assertThatThrownBy(() -> floats.put(new double[] {0, 1e39})).hasMessageContaining("1.0E39");
            assertThatThrownBy(() -> floats.put(new int[] {0, 16_777_217})).hasMessageContaining("16777217");
            assertThatThrownBy(() -> floats.put(new float[3])).hasMessageContainingAll("float32[2]", "3 elements");
            assertThatThrownBy(() -> writer.column("g")).hasMessageContainingAll("\"g\"", "t, f");
            floats.put(new float[2]);
            assertThatThrownBy(writer::endRecord).hasMessageContaining("no value for column \"t\"");
            tokens.put(new int[] {65_535});
            writer.endRecord();
            writer.commit();
        }
        try (Dataset data = Dataset.open(path)) {
            assertThat(data.size()).isOne();
            assertThat(data.record(0).value("t").getInt(0)).isEqualTo(65_535);
        }
    }

    @Test
    void aWriterThatIsNotCommittedLeavesNothingAndSaysSo() throws IOException {
        DatasetWriter writer = DatasetWriter.create(folder.resolve("x.mill"), EveryKind.SCHEMA);
        assertThatThrownBy(writer::close).hasMessageContaining("without commit()");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void replacesAFileOnlyOnRequestAndItsReadersKeepTheirRecords() throws IOException {
        Path path = EveryKind.write(folder.resolve("x.mill"), 20, 4096);
        assertThatThrownBy(() -> DatasetWriter.create(path, EveryKind.SCHEMA))
                .isInstanceOf(FileAlreadyExistsException.class);
        try (Dataset old = Dataset.open(path);
                DatasetWriter writer = DatasetWriter.create(
                        path, EveryKind.SCHEMA, WriteOptions.defaults().withReplace(true))) {
            writer.commit();
            EveryKind.check(old.record(19));
        }
        try (Dataset empty = Dataset.open(path)) {
            assertThat(empty.cursor().next()).isFalse();
            assertThat(empty.statistics("int8").min()).isNull();
        }
    }

    @Test
    void namesTheFaultOfAMissingEmptyOrShortenedFile() throws IOException {
        Path path = folder.resolve("x.mill");
        assertThatThrownBy(() -> Dataset.open(path)).isInstanceOf(NoSuchFileException.class);
        byte[] bytes = Files.readAllBytes(EveryKind.write(path, 20, 4096));
        Files.write(path, Arrays.copyOf(bytes, bytes.length - 1));
        assertThatThrownBy(() -> Dataset.open(path))
                .isInstanceOf(DataException.class)
                .hasMessageContainingAll("x.mill", "cut short");
        Path empty = Files.createFile(folder.resolve("empty"));
        assertThatThrownBy(() -> Dataset.open(empty)).hasMessageContaining("is empty");
    }
}
