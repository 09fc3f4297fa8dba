package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.internal.kernel.Elements;
import io.millrace.schema.Attribute;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import io.millrace.source.Access;
import io.millrace.source.Source;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ViewsTest {
    @TempDir
    Path folder;

    private Dataset everyKind(int records, Access access) throws IOException {
        Path path = EveryKind.write(folder.resolve(UUID.randomUUID() + ".mill"), records, 2000);
        return Dataset.open(path, ReadOptions.defaults().withAccess(access));
    }

    @ParameterizedTest
    @EnumSource(Access.class)
    void aShuffledConcatenationOfSlicesHasEveryRecord(Access access) throws IOException {
        try (Dataset data = everyKind(300, access);
                Dataset empty = everyKind(0, access)) {
            String[] reversed =
                    data.schema().columns().stream().map(Column::name).sorted().toArray(String[]::new);
            Dataset inner = Dataset.concat(
                    List.of(data.slice(100, 101), empty, data.slice(101, 220).select(reversed)));
            Dataset all = Dataset.concat(List.of(empty, data.slice(0, 100), inner, data.slice(220, 300), empty));

            assertThat(all.size()).isEqualTo(300);
            for (Cursor cursor = all.cursor(Shuffle.seed(1), 0); cursor.next(); ) {
                EveryKind.check(cursor);
            }
            assertThat(all.statistics("tokens")).isEqualTo(data.statistics("tokens"));
            assertThat(all.verify()).isEmpty();
        }
    }

    /** The first batches sort their ids by part. Later ones go through one table, unless they touch the tiny slice. */
    @Test
    void concatenatedSlicesGiveTheirOwnRecordsBatchAfterBatch() throws IOException {
        Path path = Tables.write(
                folder,
                1000,
                (writer, id) -> writer.column("x").put(new int[] {(int) id}),
                Column.of("x", ElementType.INT32, Column.VARIABLE));
        int[][] slices = {{600, 900}, {7, 9}, {0, 1000}, {100, 300}};
        int[] expected = Arrays.stream(slices)
                .flatMapToInt(slice -> IntStream.range(slice[0], slice[1]))
                .toArray();
        try (Dataset data = Dataset.open(path);
                Loader loader = Loader.builder(Dataset.concat(Arrays.stream(slices)
                                .map(slice -> data.slice(slice[0], slice[1]))
                                .toList()))
                        .batchSize(16)
                        .field("x", Field.int32("x"))
                        .build()) {
            for (Batch batch : loader.epoch(0)) {
                assertThat(batch.tensor("x").toIntArray())
                        .isEqualTo(Arrays.stream(batch.ids())
                                .mapToInt(id -> expected[(int) id])
                                .toArray());
            }
        }
    }

    @Test
    void joinsColumnsSideBySide() throws IOException {
        try (Dataset data = everyKind(50, Access.MAPPED)) {
            Dataset joined = Dataset.join(List.of(data.select("name").rename("name", "title"), data));

            for (Cursor cursor = joined.cursor(Shuffle.seed(1), 0); cursor.next(); ) {
                EveryKind.check(cursor);
                assertThat(cursor.value("title").getText(0)).isEqualTo("größe " + cursor.id());
            }
            assertThatThrownBy(() -> Dataset.join(List.of(data, data))).hasMessageContaining("both have a column");
            assertThatThrownBy(() -> Dataset.join(List.of(data, data.slice(0, 9))))
                    .hasMessageContaining("has 50 records but");
        }
    }

    @ParameterizedTest
    @EnumSource(Access.class)
    void convertsDenseAndSparseColumnsAsTheyAreRead(Access access) throws IOException {
        try (Dataset data = everyKind(300, access)) {
            Dataset converted = data.withType("tokens", ElementType.INT64)
                    .withType("bag", ElementType.FLOAT64)
                    .withType("grid", ElementType.INT16)
                    .withType("image", ElementType.FLOAT16);

            assertThat(converted.schema().column("bag").signature()).isEqualTo("sparse float64[*,100]");
            for (Cursor cursor = converted.cursor(Shuffle.seed(1), 0); cursor.next(); ) {
                EveryKind.check(cursor);
            }
        }
    }

    @Test
    void aValueThatDoesNotFitItsNewTypeNamesRecordAndColumn() throws IOException {
        try (Dataset data = everyKind(300, Access.MAPPED)) {
            assertThatThrownBy(() -> data.withType("tokens", ElementType.UINT8).statistics("tokens"))
                    .isInstanceOf(DataException.class)
                    .hasMessageContaining("column \"tokens\" of record 251 holds 256");
            assertThatThrownBy(() -> data.withType("bag", ElementType.INT32).statistics("bag"))
                    .hasMessageContaining("holds 0.5");
            assertThatThrownBy(() -> data.withType("name", ElementType.INT32))
                    .isInstanceOf(IllegalArgumentException.class);
        }
    }

    @Test
    void concatenationNamesTheDifferenceBetweenSchemas() throws IOException {
        Column image = EveryKind.SCHEMA
                .column("image")
                .withAttribute("classes", new Attribute(ElementType.TEXT, List.of("cat", "eel")));
        try (DatasetWriter writer = DatasetWriter.create(
                folder.resolve("other.mill"), Schema.of(image).withNominalLengths())) {
            writer.commit();
        }
        try (Dataset data = everyKind(5, Access.MAPPED);
                Dataset other = Dataset.open(folder.resolve("other.mill"))) {
            assertThatThrownBy(() -> Dataset.concat(List.of(data, data.withType("int8", ElementType.INT16))))
                    .isInstanceOf(DataException.class)
                    .hasMessageContaining("column \"int8\" is int8 in one and int16 in the other");
            assertThatThrownBy(() -> Dataset.concat(List.of(data.select("image"), other)))
                    .hasMessageContaining("from number 1 on, are [dog] in one and [eel] in the other");
        }
    }

    @Test
    void closingEndsADatasetsViewsButNotItsParent() throws IOException {
        Dataset data = everyKind(5, Access.MAPPED);
        Cursor cursor = data.slice(1, 4).select("name").record(0);
        data.slice(0, 2).close();
        data.withShuffle(Shuffle.seed(3)).close();
        EveryKind.check(data.record(1));

        data.select("name").owning(List.of(data)).close();

        assertThatThrownBy(data::cursor).isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(() -> cursor.value("name")).isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(() -> data.slice(0, 1)).isInstanceOf(IllegalStateException.class);
    }

    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.EXCLUDE,
            names = {"TEXT", "BYTES"})
    void longValuesConvertAsWritingThemWould(ElementType from) throws IOException {
        for (double odd : new double[] {1, -1, 255, 257, 2049, 0.1, 70_000, 16_777_217, 0x1p53, 1e39, Double.NaN}) {
            double[] values = new double[40];
            values[33] = odd;
            Column stored = Column.of("x", from, values.length);
            if (!Elements.putDouble(from, new UnsafeBuffer(new byte[Long.BYTES]), 0, odd)) {
                continue;
            }
            try (Dataset data = Dataset.open(
                    Tables.write(folder, 1, (writer, id) -> writer.column("x").put(values), stored))) {
                for (ElementType to : Arrays.stream(ElementType.values())
                        .filter(ElementType::isNumeric)
                        .toList()) {
                    UnsafeBuffer expected = new UnsafeBuffer(new byte[Long.BYTES]);
                    Dataset converted = data.withType("x", to);
                    if (Elements.convert(
                            from, data.record(0).value("x").asDirectBuffer(), 33 * from.bytes(), to, expected, 0)) {
                        assertThat(converted.record(0).value("x").getNumber(33))
                                .isEqualTo(Elements.getNumber(to, expected, 0));
                    } else {
                        assertThatThrownBy(() -> converted.record(0).value("x"))
                                .hasMessageContaining("does not fit " + to);
                    }
                }
            }
        }
    }

    @Test
    void everyViewGoesBackToWhatItWasBeforeAnAppend() throws IOException {
        Path shards = folder.resolve("shards");
        DatasetFolderTest.append(shards, 0, 30, 70);
        try (Dataset before = Dataset.open(shards)) {
            DatasetFolderTest.append(shards, 70, 100);
            try (Dataset after = Dataset.open(shards)) {
                Source earlier = stacked(after).source().asOf(() -> 2);
                List<Integer> counts = new ArrayList<>();
                earlier.shardCounts(counts::add);

                assertThat(counts).containsExactly(2, 2, 2, 2);
                assertThat(earlier.fingerprint())
                        .isEqualTo(stacked(before).source().fingerprint());
                assertThat(Tables.values(Dataset.of(earlier), "t"))
                        .isNotEmpty()
                        .isEqualTo(Tables.values(stacked(before), "t"));
            }
        }
    }

    @Test
    void viewsWithOtherParametersHaveOtherFingerprints() throws IOException {
        try (Dataset data = everyKind(50, Access.MAPPED)) {
            Set<Long> fingerprints = new HashSet<>();
            for (Dataset view : List.of(
                    data,
                    data.slice(0, 9),
                    data.slice(1, 10),
                    data.select("int8"),
                    data.select("int16"),
                    data.withType("int8", ElementType.INT16),
                    data.rename("int8", "x"),
                    data.where("int8<0"),
                    data.where("int8<1"),
                    data.split(0.5, 1).train(),
                    data.split(0.5, 1).validation(),
                    data.split(0.5, 2).train(),
                    data.windows(Windows.of("tokens", 4)),
                    data.windows(Windows.of("tokens", 4).withStride(2)),
                    Dataset.concat(List.of(data, data)))) {
                assertThat(fingerprints.add(view.source().fingerprint()))
                        .as(view.name())
                        .isTrue();
            }
        }
    }

    private static Dataset stacked(Dataset data) throws IOException {
        Dataset joined = Dataset.join(List.of(data.select("tokens").rename("tokens", "t"), data.select("bool")));
        return Dataset.concat(List.of(joined.slice(5, data.size()), joined.where("bool=1")))
                .withType("t", ElementType.INT32)
                .split(0.2, 1)
                .train()
                .windows(Windows.of("t", 4));
    }
}
