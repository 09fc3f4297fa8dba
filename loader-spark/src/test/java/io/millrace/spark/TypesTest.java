package io.millrace.spark;

import static io.millrace.spark.Frames.range;
import static io.millrace.spark.Frames.read;
import static io.millrace.spark.Frames.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.DatasetWriter;
import io.millrace.schema.Attribute;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.MetadataBuilder;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TypesTest {
    private Path file;
    private Path folder;

    @BeforeEach
    void pickPaths(@TempDir Path temporary) {
        file = temporary.resolve("library.mill");
        folder = temporary.resolve("spark");
    }

    @Test
    void readsBackEveryTypeThatItWrites() {
        Dataset<Row> rows = range(0, 9000, 2)
                .selectExpr(
                        "id % 3 = 0 as flag",
                        "tinyint(id % 200 - 100) as i8",
                        "repeat('é', int(id % 7)) as `a.text`",
                        "smallint(-id) as i16",
                        "int(id * 1000) as i32",
                        "9223372036854775807 - id as i64",
                        "float(id / 3) as f32",
                        "id / 7 as f64",
                        "binary(string(id)) as raw",
                        "array_repeat(float(id), int(id % 4)) as floats",
                        "array_repeat(array(id, -id), int(id % 3)) as pairs",
                        "array_repeat(string(id), int(id % 3)) as words");
        write(rows).option("chunkBytes", "500k").save(folder.toString());

        Dataset<Row> back = read(folder);
        assertThat(back.collectAsList()).isEqualTo(rows.collectAsList());
        assertThat(back.select("f64", "words", "flag").collectAsList())
                .isEqualTo(rows.select("f64", "words", "flag").collectAsList());
    }

    @Test
    void keepsTheLibrarysTypesShapesAndAttributesOnARoundTrip() throws IOException {
        Schema schema = writeUnusualTypes();

        assertThat(read(file).toJSON().collectAsList())
                .containsExactly("{\"u8\":255,\"u16\":65535,\"u32\":4294967295,\"u64\":18446744073709551615,"
                        + "\"brain\":-1.5,\"image\":[[1,2,3],[4,5,200]],\"hollow\":[[],[]],"
                        + "\"bag\":[{\"indices\":[3,9],\"values\":[0.5,2.0]},{\"indices\":[],\"values\":[]}]}");
        assertThat(read(file).selectExpr("bag[0].values[1]").first().getFloat(0))
                .isEqualTo(2f);

        write(read(file).where("u64 > 18446744073709551614")).save(folder.toString());
        assertThat(Frames.schema(folder)).isEqualTo(schema);
        assertThat(read(folder).collectAsList()).isEqualTo(read(file).collectAsList());
    }

    @Test
    void readsEveryHalfFloatAsTheLibraryDoesAndNeverRoundsIntoOneUnasked() throws IOException {
        ByteBuffer bits = ByteBuffer.allocate(2 << 16).order(ByteOrder.LITTLE_ENDIAN);
        for (int half = 0; half < 1 << 16; half++) {
            bits.putShort((short) half);
        }
        try (DatasetWriter writer = DatasetWriter.create(file, Schema.of(Column.of("x", ElementType.FLOAT16, -1)))) {
            writer.column(0).put(ElementType.FLOAT16, bits.flip());
            writer.endRecord();
            writer.commit();
        }
        try (var data = io.millrace.Dataset.open(file)) {
            var stored = data.record(0).value("x");
            List<Float> seen = read(file).first().getList(0);
            assertThat(seen)
                    .isEqualTo(Frames.ids(0, 1 << 16).stream()
                            .map(half -> stored.getFloat(half.intValue()))
                            .toList());
        }

        write(read(file)).save(folder.toString());
        assertThat(signatures()).containsExactly("float16[*]");

        Dataset<Row> finer = read(file).union(range(0, 1, 1).selectExpr("array(float(0.1))"));
        write(finer).mode("overwrite").save(folder.toString());
        assertThat(signatures()).containsExactly("float32[*]");
        assertThat(read(folder).collectAsList().get(1).<Float>getList(0)).containsExactly(0.1f);
    }

    @Test
    void takesTypesAndShapesFromOptionsOrMetadata() throws IOException {
        Dataset<Row> rows = range(0, 1, 1)
                .selectExpr("id as Label", "array(1, 2, 3, 4) as grid", "X'00ff' as pixels", "array(0.1d) as x")
                .withMetadata(
                        "x",
                        new MetadataBuilder()
                                .putString("millrace.type", "float32[1]")
                                .build());
        write(rows)
                .option("type.Label", "uint8")
                .option("type.grid", "[2,2]")
                .option("type.pixels", "uint8[1,2]")
                .save(folder.toString());

        assertThat(signatures()).containsExactly("uint8", "int32[2,2]", "uint8[1,2]", "float32[1]");
        assertThat(read(folder).toJSON().first())
                .isEqualTo("{\"Label\":0,\"grid\":[[1,2],[3,4]],\"pixels\":[[0,255]],\"x\":[0.1]}");
    }

    @Test
    void readsMissingNumbersBackAsNulls() throws IOException {
        Dataset<Row> rows = range(0, 6, 3)
                .selectExpr(
                        "nullif(id, 99) as whole",
                        "nullif(id, 1) as gap",
                        "smallint(nullif(id, 5)) as small",
                        "float(nullif(id, 1)) as real",
                        "string(nullif(id, 1)) as text",
                        "array(7, int(nullif(id, 1))) as inner",
                        "if(id = 1, null, array(id)) as list",
                        "if(id = 1, null, array(id)) as fixed");
        write(rows).option("type.fixed", "[1]").save(folder.toString());

        assertThat(signatures())
                .containsExactly("int64", "int64", "float32", "float32", "text", "float64[*]", "int64[*]", "int64[1]");
        assertThat(read(folder).toJSON().collectAsList())
                .hasSize(6)
                .contains("{\"whole\":1,\"small\":1.0,\"text\":\"\",\"inner\":[7.0,null],\"list\":[],\"fixed\":[null]}")
                .endsWith("{\"whole\":5,\"gap\":5,\"real\":5.0,\"text\":\"5\",\"inner\":[7.0,5.0],\"list\":[5],"
                        + "\"fixed\":[5]}");
        try (var data = io.millrace.Dataset.open(folder)) {
            assertThat(data.statistics("gap").missing()).isEqualTo(1);
        }
        assertThat(Frames.strays(folder)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"0, 1", "1, 1", "0, 2"})
    void keepsLargeIntegersAndTimesExactBesideANull(int nullAt, int partitions) throws IOException {
        Dataset<Row> rows = range(0, 2, partitions)
                .selectExpr(
                        "if(id = " + nullAt + ", null, 9007199254740993) as big",
                        "if(id = " + nullAt + ", null, timestamp_micros(253402300799999999)) as time",
                        "if(id = " + nullAt + ", null, date'1970-01-03') as day");
        write(rows).save(folder.toString());

        assertThat(signatures()).containsExactly("int64", "int64", "int32");
        assertThat(read(folder).where("big is null").collectAsList()).hasToString("[[null,null,null]]");
        assertThat(read(folder).where("big is not null").collectAsList())
                .hasToString("[[9007199254740993,253402300799999999,2]]");
        assertThat(read(folder).where("big < 0").count()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64"})
    void keepsAGivenIntegerTypeAndItsNullsThroughAnotherWrite(String type) throws IOException {
        Path first = folder.resolve("first");
        Path second = folder.resolve("second");
        write(range(0, 2, 2).selectExpr("nullif(id, 1) as n"))
                .option("type.n", type)
                .save(first.toString());
        write(read(first)).save(second.toString());

        assertThat(Frames.schema(second).column("n").signature()).isEqualTo(type);
        assertThat(read(second).collectAsList()).hasToString("[[0], [null]]");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void refusesANullBesideTheNumberThatWouldStandForIt(int partitions) {
        Dataset<Row> rows = range(0, 2, partitions).selectExpr("if(id = 0, null, 255) as n");

        assertThatThrownBy(() -> write(rows).option("type.n", "uint8").save(folder.toString()))
                .hasStackTraceContaining("column \"n\" has missing values, and also the number 255");
        assertThat(folder).isDirectoryNotContaining("glob:**.mill*");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
                    map(1, 2)                           |              | is map<int,int>, which Millrace cannot hold
                    named_struct('a', 1)                |              | is struct<a:int>, which Millrace cannot hold
                    1.5                                 |              | cast it to double
                    'text'                              | int32        | cannot be stored as int32
                    1                                   | int33        | no type "int33"
                    array(1)                            | [1;2]        | write one like
                    300                                 | uint8        | cannot hold 300
                    boolean(null)                       | bool         | has a null
                    array(1, 2)                         | [3]          | an array of 2 elements where 3 are needed
                    array(array(1), array(2, 3))        |              | must be equally long
                    array(16777217, null)               | float32      | cannot hold 16777217
                    99999999999999999999                |              | would change in int64
                    array(named_struct('indices', array(5), 'values', array(1f))) |       | give its dimension
                    array(named_struct('indices', array(5), 'values', array(1f))) | [*,5] | outside its dimension
                    """)
    void refusesWhatItCannotHoldByColumnName(String value, String type, String fault) {
        var writer = write(range(0, 1, 1).selectExpr(value + " as odd"));
        if (type != null) {
            writer.option("type.odd", type);
        }

        assertThatThrownBy(() -> writer.save(folder.toString()))
                .hasMessageContaining("column \"odd\"")
                .hasMessageContaining(fault);
    }

    @Test
    void appendsByNameInTheDatasetsOwnTypes() throws IOException {
        String path = folder.toString();
        write(range(0, 1, 1).selectExpr("id", "1 as label"))
                .option("type.label", "uint8")
                .save(path);
        write(range(1, 2, 1).selectExpr("200L as label", "id")).mode("append").save(path);

        assertThatThrownBy(() -> write(range(2, 3, 1)).mode("append").save(path))
                .hasMessageContaining("has the columns [id, label] but the DataFrame has [id]");
        assertThatThrownBy(() -> write(read(path))
                        .option("type.label", "int32")
                        .mode("append")
                        .save(path))
                .hasMessageContaining("an append cannot make it int32");
        assertThat(read(path).collectAsList()).hasToString("[[0,1], [1,200]]");
    }

    @Test
    void refusesOptionsThatWouldHaveNoEffect() {
        assertThatThrownBy(
                        () -> write(range(0, 1, 1)).option("type.di", "uint8").save(folder.toString()))
                .hasMessageContaining("the option type.di names no column");
        assertThatThrownBy(() -> write(range(0, 1, 1)).partitionBy("id").save(folder.toString()))
                .hasMessageContaining("no partition columns");
        assertThat(folder).doesNotExist();
    }

    private List<String> signatures() throws IOException {
        return Frames.schema(folder).columns().stream().map(Column::signature).toList();
    }

    private Schema writeUnusualTypes() throws IOException {
        Schema schema = Schema.of(
                Column.of("u8", ElementType.UINT8)
                        .withAttribute("classes", new Attribute(ElementType.TEXT, List.of("cat", "dog")))
                        .withAttribute("none", new Attribute(ElementType.INT8, List.of())),
                Column.of("u16", ElementType.UINT16).withHistogram(1, 2.5),
                Column.of("u32", ElementType.UINT32).withAttribute("scale", Attribute.of(0.1)),
                Column.of("u64", ElementType.UINT64),
                Column.of("brain", ElementType.BFLOAT16),
                Column.of("image", ElementType.UINT8, 2, 3),
                Column.of("hollow", ElementType.INT32, Column.VARIABLE, Column.VARIABLE),
                Column.sparse("bag", ElementType.FLOAT32, 10));
        try (DatasetWriter writer = DatasetWriter.create(file, schema)) {
            writer.column("u8").put(255);
            writer.column("u16").put(65535);
            writer.column("u32").put(4294967295L);
            writer.column("u64").put(ElementType.UINT64, ByteBuffer.allocate(8).putLong(0, -1));
            writer.column("brain").put(-1.5);
            writer.column("image").put(new int[] {1, 2, 3, 4, 5, 200});
            writer.column("hollow").put(new int[0], 2, 0);
            writer.column("bag").putSparse(new int[] {2, 0}, new int[] {3, 9}, new double[] {0.5, 2});
            writer.endRecord();
            writer.commit();
        }
        return schema;
    }
}
