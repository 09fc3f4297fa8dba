package io.millrace.formats.arrow;

import static io.millrace.schema.Column.VARIABLE;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.ColumnWriter;
import io.millrace.Dataset;
import io.millrace.DatasetWriter;
import io.millrace.ReadOptions;
import io.millrace.WriteOptions;
import io.millrace.formats.Contents;
import io.millrace.formats.Damaging;
import io.millrace.formats.Fixtures;
import io.millrace.schema.Attribute;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import io.millrace.schema.TimeUnits;
import io.millrace.source.Access;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExportTest {
    private static final List<ElementType> NUMERIC =
            Arrays.stream(ElementType.values()).filter(ElementType::isNumeric).toList();

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"0, 100", "1, 100", "15, 1", "70, 2000", "300, 4000000"})
    void everyKindOfColumnOpensAgainAsItWas(int records, int chunkBytes) throws IOException {
        Path exported = folder.resolve("a.arrow");
        try (Dataset data = Dataset.open(everyKind(folder.resolve("a.mill"), records))) {
            data.writeTo(exported, WriteOptions.defaults().withChunkBytes(chunkBytes));
            for (Access access : Access.values()) {
                // With nowhere to import to, it must be read in place.
                ReadOptions options =
                        ReadOptions.defaults().withAccess(access).withTemporaryFolder(folder.resolve("absent"));
                try (Dataset again = Dataset.open(exported, options)) {
                    assertThat(again.schema()).isEqualTo(data.schema());
                    assertThat(Contents.records(again)).isEqualTo(Contents.records(data));
                    assertThat(lengths(again)).isEqualTo(lengths(data));
                    assertThat(again.source().meanRecordBytes())
                            .isEqualTo(data.source().meanRecordBytes());
                    for (Column column : data.schema().columns()) {
                        if (column.type().isNumeric()) {
                            assertThat(again.statistics(column.name()).missing())
                                    .as(column.name())
                                    .isEqualTo(data.statistics(column.name()).missing());
                        }
                    }
                    again.source().readAhead(0, records);
                }
            }
        }
    }

    @Test
    void aLargeRecordGetsARecordBatchOfItsOwn() throws IOException {
        Schema schema = Schema.of(Column.of("blob", ElementType.BYTES));
        Path file = Fixtures.write(
                folder.resolve("a.arrow"),
                schema,
                5,
                (writer, id) -> writer.column("blob").put(new byte[id == 2 ? 500 : 10]));

        try (Dataset data = Dataset.open(file)) {
            assertThat(data.chunks()).extracting(Dataset.Chunk::records).containsExactly(2L, 1L, 2L);
        }
    }

    @Test
    void damageGivesAnErrorOrValuesFromTheFile() throws IOException {
        Path file = folder.resolve("a.arrow");
        try (Dataset data = Dataset.open(everyKind(folder.resolve("a.mill"), 3))) {
            data.select("flags", "grid", "words", "bag", "name").writeTo(file);
        }

        assertThat(Damaging.reading(file).every(11).flipEachByte(0x81).refused())
                .isPositive();
        assertThat(Damaging.reading(file).every(97).cutAtEachLength().unnoticed())
                .isZero();
    }

    static Path everyKind(Path path, int records) throws IOException {
        List<Column> columns = new ArrayList<>();
        NUMERIC.forEach(type -> columns.add(Column.of(type.toString(), type)));
        NUMERIC.stream()
                .filter(ElementType::canBeMissing)
                .forEach(type -> columns.add(Column.of(type + " with gaps", type)));
        columns.addAll(List.of(
                Column.of("label", ElementType.UINT8)
                        .withClasses(List.of("cat", "dög \""))
                        .withHistogram(0.5),
                Column.of("at", ElementType.INT64).withUnit(TimeUnits.instant(TimeUnit.NANOSECONDS)),
                Column.of("day", ElementType.INT32).withUnit(TimeUnits.local(TimeUnit.DAYS)),
                Column.of("took", ElementType.FLOAT32).withUnit(TimeUnits.duration(TimeUnit.SECONDS)),
                Column.of("image", ElementType.UINT8, 2, 3),
                Column.of("hollow", ElementType.INT8, 0),
                Column.of("even", ElementType.INT32, VARIABLE),
                Column.of("frames", ElementType.INT16, VARIABLE, 2),
                Column.of("flags", ElementType.BOOL, VARIABLE),
                Column.of("grid", ElementType.FLOAT64, VARIABLE, 2, VARIABLE),
                Column.of("name", ElementType.TEXT),
                Column.of("words", ElementType.TEXT, VARIABLE),
                Column.of("nominal_length", ElementType.BYTES),
                Column.sparse("bag", ElementType.FLOAT32, 100)));
        Schema schema = Schema.of(columns)
                .withNominalLengths()
                .withAttribute("rates", new Attribute(ElementType.FLOAT32, List.of(0.5, Double.NaN)))
                .withAttribute("most", new Attribute(ElementType.UINT64, BigInteger.ONE.shiftLeft(63)))
                .withAttribute("checked", new Attribute(ElementType.BOOL, true));
        return Fixtures.write(path, schema, records, ExportTest::put);
    }

    private static void put(DatasetWriter writer, int id) {
        for (Column column : writer.schema().columns()) {
            ColumnWriter values = writer.column(column.name());
            switch (column.name()) {
                case "image" -> values.put(ramp(id % 200, 6));
                case "hollow" -> values.put(new int[0]);
                case "even" -> values.put(ramp(id, 2));
                case "frames" -> values.put(ramp(id, id % 5 * 2), id % 5, 2);
                case "flags" ->
                    values.put(IntStream.range(0, id % 21)
                            .map(at -> (at + id) % 3 % 2)
                            .toArray());
                case "grid" -> values.put(ramp(id, id % 3 * 2 * (id % 4)), id % 3, 2, id % 4);
                case "name" -> values.put("größe " + id);
                case "words" -> values.put(List.of("a", "", "bc").subList(0, id % 4));
                case "nominal_length" -> values.put(new byte[id % 5]);
                case "bag" ->
                    values.putSparse(new int[] {2, 0, 1}, new int[] {id % 90, 99, 0}, new double[] {id, -1, 0.5});
                default -> putScalar(values, column, id);
            }
        }
        writer.putNominalLength(id % 11);
    }

    private static void putScalar(ColumnWriter values, Column column, int id) {
        ElementType type = column.type();
        if (!column.name().endsWith("gaps")) {
            values.put(type.isFloat() ? id % 200 : id % 3 == 0 ? type.min() : type.max());
        } else if (id % 7 == 1) {
            values.putMissing();
        } else {
            values.put(id % 100);
        }
    }

    private static int[] ramp(int first, int count) {
        return IntStream.range(first, first + count).toArray();
    }

    private static List<Integer> lengths(Dataset data) {
        return LongStream.range(0, data.size())
                .mapToObj(id -> data.record(id).length())
                .toList();
    }
}
