package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.schema.Attribute;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Statistics;
import io.millrace.source.RangeIndex;
import io.millrace.source.Source;
import io.millrace.source.Spans;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FilterTest {
    private static final double[] SPECIAL = {
        Double.NaN, Double.NEGATIVE_INFINITY, -1, -0.0, 0.1, 2, Double.POSITIVE_INFINITY
    };

    @TempDir
    Path folder;

    private static long[] numbers(String list) {
        return list.isEmpty()
                ? new long[0]
                : Stream.of(list.split(" ")).mapToLong(Long::parseLong).toArray();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "f=0.1|4",
                "f<=0.1|1 2 3 4",
                "f>0.1|5 6",
                "f==0|3",
                "f!=2|1 2 3 4 6",
                "f!=NaN|``",
                "f>1e40|6",
                "f=-inf|1",
                "half=0.1|4",
                "big=9223372036854775806|1",
                "big>9223372036854775805.5|0 1",
                "big<1e999999999|0 1 2 3 4 5 6",
                "unsigned>=18446744073709551614|0 1",
                "unsigned<-1|``",
                "id<1e-999999999|0",
                "id=2.5|``",
                "id >= 5|5 6",
                "text=é1|1 4",
                "text != 'é1'|0 2 3 5 6",
                "text=|``",
                "pet=dog|1 3 5",
                "odd=false|0 2 4 6"
            })
    void comparesExactly(String condition, String expected) throws IOException {
        Path path = Tables.write(
                folder,
                SPECIAL.length,
                (writer, id) -> {
                    writer.column("f").put(SPECIAL[id]);
                    writer.column("half").put(SPECIAL[id]);
                    writer.column("big").put(Long.MAX_VALUE - id);
                    writer.column("unsigned")
                            .put(
                                    ElementType.UINT64,
                                    ByteBuffer.allocate(8)
                                            .order(ByteOrder.LITTLE_ENDIAN)
                                            .putLong(0, -1L - id));
                    writer.column("text").put("é" + id % 3);
                    writer.column("pet").put(id % 2);
                    writer.column("odd").put(id % 2);
                },
                Column.of("f", ElementType.FLOAT32),
                Column.of("half", ElementType.FLOAT16),
                Column.of("big", ElementType.INT64),
                Column.of("unsigned", ElementType.UINT64),
                Column.of("text", ElementType.TEXT),
                Column.of("pet", ElementType.UINT8)
                        .withAttribute("classes", new Attribute(ElementType.TEXT, List.of("cat", "dog"))),
                Column.of("odd", ElementType.BOOL));
        Path chunked = folder.resolve("chunked.mill");
        try (Dataset data = Dataset.open(path)) {
            assertThat(Tables.ids(data.where(condition))).isEqualTo(numbers(expected));
            data.writeTo(chunked, WriteOptions.defaults().withChunkBytes(1));
        }
        try (Dataset decidedByStatistics = Dataset.open(chunked)) {
            assertThat(Tables.ids(decidedByStatistics.where(condition))).isEqualTo(numbers(expected));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {2000, 140_000})
    void combinesConditions(int records) throws IOException {
        Path path = Tables.write(
                folder, records, (writer, id) -> writer.column("m").put(id % 7), Column.of("m", ElementType.INT8));
        try (Dataset data = Dataset.open(path)) {
            Dataset kept = data.where(
                    Condition.of("m", "!=", 3).and(Condition.parse("id>500")).or(Condition.of("id", "<", 300.0)));

            assertThat(Tables.ids(kept))
                    .isEqualTo(LongStream.range(0, records)
                            .filter(id -> (id % 7 != 3 && id > 500) || id < 300)
                            .toArray());
            assertThat(kept.statistics("id").count()).isEqualTo(kept.size());
            for (Dataset.Chunk chunk : kept.chunks()) {
                Statistics own = kept.slice(chunk.firstRecord(), chunk.firstRecord() + chunk.records())
                        .statistics("id");
                assertThat(kept.statistics("id", chunk).orElse(own)).isEqualTo(own);
            }
        }
    }

    @Test
    void tellsTheIdThatARecordHadBeforeItWasChosen() throws IOException {
        Dataset all = Dataset.open(Tables.write(
                folder, 30, (writer, id) -> writer.column("n").put(id), Column.of("n", ElementType.INT32)));

        for (Dataset some : List.of(
                all.where("n>7 and n!=12"), all.slice(3, 9), all.split(0.3, 1).validation())) {
            for (long id = 0; id < some.size(); id++) {
                assertThat(some.parentId(id))
                        .isEqualTo(some.record(id).value("n").getLong(0));
            }
            assertThatThrownBy(() -> some.parentId(some.size())).isInstanceOf(IndexOutOfBoundsException.class);
        }
        assertThatThrownBy(() -> all.parentId(0)).hasMessageContaining("no slice, split or filter");
    }

    @Test
    void readsOnlyTheChunksThatStatisticsLeaveOpen() throws IOException {
        try (Dataset data = Dataset.open(Tables.write(folder, 5000, (writer, id) -> {}))) {
            Watched watched = new Watched(data.source());
            Dataset kept = Dataset.of(watched)
                    .slice(0, 4096)
                    .where(Condition.parse("id<1000").or(Condition.parse("id>=3968")));

            assertThat(kept.size()).isEqualTo(1128);
            assertThat(watched.located).isEqualTo(data.chunks().get(7).records());
            kept.source().readAhead(0, kept.size());
            assertThat(watched.readAhead).containsExactly(0L, 1000L, 3968L, 4096L);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "int8, is not a condition",
        "int8<cat, is not a number",
        "name<x, compare it with = or !=",
        "name<2024-03-01, withTimestamp",
        "tokens=1, one number or text",
        "lable=1, no column"
    })
    void explainsAConditionThatCannotBeUsed(String condition, String message) throws IOException {
        try (Dataset data = Dataset.open(EveryKind.write(folder.resolve("a.mill"), 1, 1000))) {
            assertThatThrownBy(() -> data.where(condition))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining(message);
        }
    }

    /** Notes what is read from a file, and claims large records so that skipping them is worth it. */
    private static final class Watched extends ForwardingSource {
        final List<Long> readAhead = new ArrayList<>();
        long located;

        Watched(Source file) {
            super(file);
        }

        @Override
        public void locate(int column, Spans spans, int from, int to) throws IOException {
            located += to - from;
            file.locate(column, spans, from, to);
        }

        @Override
        public double meanRecordBytes() {
            return 1000;
        }

        @Override
        public RangeIndex chunks() throws IOException {
            return file.chunks();
        }

        @Override
        public Optional<Statistics> statistics(int column, int chunk) throws IOException {
            return file.statistics(column, chunk);
        }

        @Override
        public void readAhead(long from, long to) {
            readAhead.addAll(List.of(from, to));
        }

        @Override
        public void close() {}
    }
}
