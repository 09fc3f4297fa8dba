package io.millrace;

import static io.millrace.schema.Column.VARIABLE;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.schema.Attribute;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** A dataset with every type and kind of column, whose values follow from the record's id. The frozen file holds it. */
final class EveryKind {
    private static final List<ElementType> NUMERIC =
            Arrays.stream(ElementType.values()).filter(ElementType::isNumeric).toList();

    static final Schema SCHEMA = schema();

    private EveryKind() {}

    static Path write(Path path, int records, int chunkBytes) throws IOException {
        try (DatasetWriter writer =
                DatasetWriter.create(path, SCHEMA, WriteOptions.defaults().withChunkBytes(chunkBytes))) {
            for (int id = 0; id < records; id++) {
                put(writer, id);
            }
            writer.commit();
        }
        return path;
    }

    static void put(DatasetWriter writer, int id) throws IOException {
        for (ElementType type : NUMERIC) {
            writer.column(type.toString()).put(scalar(type, id));
        }
        writer.column("image").put(ramp(id % 200, 6));
        writer.column("tokens").put(ramp(id % 60_000, id % 7));
        writer.column("grid").put(ramp(id, id % 3 * 2 * (id % 4)), id % 3, 2, id % 4);
        writer.column("name").put("größe " + id);
        writer.column("words").put(words(id));
        writer.column("blob").put(new byte[id % 5]);
        writer.column("bag").putSparse(new int[] {2, 0, 1}, new int[] {id % 90, 99, 0}, new double[] {id, -1, 0.5});
        writer.putNominalLength(id % 11);
        writer.endRecord();
    }

    static void check(Cursor cursor) {
        check(cursor, (int) cursor.id());
    }

    /** Asserts that the cursor's record has the values of record {@code id}. */
    static void check(Cursor cursor, int id) {
        for (ElementType type : NUMERIC) {
            assertThat(cursor.value(type.toString()).getLong(0)).isEqualTo(scalar(type, id));
        }
        assertThat(ints(cursor.value("image"))).isEqualTo(ramp(id % 200, 6));
        assertThat(ints(cursor.value("tokens"))).isEqualTo(ramp(id % 60_000, id % 7));
        assertThat(cursor.value("grid").shape()).containsExactly(id % 3, 2, id % 4);
        assertThat(ints(cursor.value("grid"))).isEqualTo(ramp(id, id % 3 * 2 * (id % 4)));
        assertThat(cursor.value("name").getText(0)).isEqualTo("größe " + id);
        Value words = cursor.value("words");
        assertThat(IntStream.range(0, words.count()).mapToObj(words::getText).toList())
                .isEqualTo(words(id));
        assertThat(cursor.value("blob").getBytes(0)).isEqualTo(new byte[id % 5]);
        Value bag = cursor.value("bag");
        assertThat(IntStream.range(0, bag.size(0)).map(bag::sampleCount).toArray())
                .containsExactly(2, 0, 1);
        assertThat(IntStream.range(0, bag.count()).map(bag::sparseIndex).toArray())
                .containsExactly(id % 90, 99, 0);
        assertThat(IntStream.range(0, 3).mapToDouble(bag::getDouble).toArray()).containsExactly(id, -1, 0.5);
        assertThat(cursor.length()).isEqualTo(id % 11);
    }

    private static Schema schema() {
        List<Column> columns = new ArrayList<>();
        NUMERIC.forEach(type -> columns.add(Column.of(type.toString(), type)));
        columns.add(Column.of("tokens", ElementType.UINT16, VARIABLE));
        columns.add(Column.of("image", ElementType.UINT8, 2, 3)
                .withHistogram(10, 100)
                .withAttribute("classes", new Attribute(ElementType.TEXT, List.of("cat", "dog"))));
        columns.add(Column.of("grid", ElementType.FLOAT64, VARIABLE, 2, VARIABLE));
        columns.add(Column.of("name", ElementType.TEXT));
        columns.add(Column.of("words", ElementType.TEXT, VARIABLE));
        columns.add(Column.of("blob", ElementType.BYTES));
        columns.add(Column.sparse("bag", ElementType.FLOAT32, 100));
        return Schema.of(columns)
                .withNominalLengths()
                .withAttribute("title", Attribute.of("every kind"))
                .withAttribute("rate", Attribute.of(0.5))
                .withAttribute("flags", new Attribute(ElementType.BOOL, List.of(true, false)));
    }

    private static long scalar(ElementType type, int id) {
        if (type.isFloat()) {
            return id % 200 - 100;
        }
        return id % 2 == 0 ? type.min() + id / 2 % 2 : type.max();
    }

    private static List<String> words(int id) {
        return IntStream.range(0, id % 4).mapToObj("w"::repeat).toList();
    }

    private static int[] ramp(int first, int count) {
        return IntStream.range(first, first + count).toArray();
    }

    private static int[] ints(Value value) {
        int[] ints = new int[value.count()];
        value.copyTo(ints, 0);
        return ints;
    }
}
