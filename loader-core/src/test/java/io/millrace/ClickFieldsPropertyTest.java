package io.millrace;

import static io.millrace.schema.Column.VARIABLE;
import static io.millrace.schema.ElementType.FLOAT64;
import static io.millrace.schema.ElementType.INT32;
import static io.millrace.schema.ElementType.INT64;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.schema.Column;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Stacks of views and the fields of click logs, over ranks and resumes, against a model that is a list of rows. */
class ClickFieldsPropertyTest {
    private static final long MISSING_KEY = 0x7FF8000000000000L;
    private static final int BUCKETS = 1009;
    private static final int TAGS = 6;

    /** The count is -1 where it is missing. */
    private record Row(int id, long user, int site, int count, List<Integer> tags) {
        Row withTags(List<Integer> some) {
            return new Row(id, user, site, count, some);
        }
    }

    private record Model(Dataset data, List<Row> rows) {
        Model keeping(Dataset view, Predicate<Row> test) {
            return new Model(view, rows.stream().filter(test).toList());
        }
    }

    @TempDir
    Path folder;

    static IntStream seeds() {
        return IntStream.range(0, 30);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void everyRowComesOnceWithItsOwnValues(int seed) throws IOException {
        Random random = new Random(seed * 0x9e3779b97f4a7c15L);
        Model model = table(random);
        for (int views = 0; views < 3; views++) {
            model = view(model, random);
        }
        if (random.nextInt(3) == 0) {
            model = windows(model);
        }
        Map<Integer, Long> counts =
                model.rows().stream().collect(Collectors.groupingBy(Row::site, TreeMap::new, Collectors.counting()));
        List<Integer> sites = counts.keySet().stream()
                .filter(site -> counts.getOrDefault(site, 0L) >= 3)
                .toList();
        Field features = Field.join(
                Field.float64("id"),
                Field.float64("count").fill(0).log1p(),
                Field.isMissing("count"),
                Field.hashed("user", BUCKETS),
                Field.category("site", Categories.fitAtLeast(model.data(), "site", 3)),
                Field.oneHot("tags", 0, TAGS - 1).multiHot());
        LoaderBuilder builder =
                Loader.builder(model.data()).seed(seed).batchSize(7).field("x", features.as(FLOAT64));

        List<Row> rows = model.rows();
        List<Integer> delivered = new ArrayList<>();
        ResumedRanks.run(builder, random, parts -> {
            for (Batch batch : parts) {
                List<Integer> ids =
                        Arrays.stream(batch.ids()).mapToObj(id -> (int) id).toList();
                double[] expected = ids.stream()
                        .flatMapToDouble(id -> features(rows.get(id), sites))
                        .toArray();
                assertThat(batch.tensor("x").toDoubleArray()).containsExactly(expected, Offset.offset(1e-12));
                delivered.addAll(ids);
            }
        });
        assertThat(delivered)
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.range(0, rows.size()).boxed().toList());
    }

    private static DoubleStream features(Row row, List<Integer> sites) {
        return DoubleStream.concat(
                DoubleStream.of(
                        row.id(),
                        Math.log1p(Math.max(row.count(), 0)),
                        row.count() < 0 ? 1 : 0,
                        (double) Long.remainderUnsigned(pair(0, row.user()), BUCKETS),
                        sites.contains(row.site()) ? sites.indexOf(row.site()) : sites.size()),
                IntStream.range(0, TAGS).mapToDouble(tag -> row.tags().contains(tag) ? 1 : 0));
    }

    private Model view(Model model, Random random) throws IOException {
        Dataset data = model.data();
        long seed = random.nextLong();
        ToDoubleFunction<Row> place = row -> (double) (pair(seed, pair(0, row.user())) >>> 11) * 0x1p-53;
        return switch (random.nextInt(6)) {
            case 0 ->
                model.keeping(
                        data.where("length(tags)>0 or count<9"),
                        row -> !row.tags().isEmpty() || (row.count() >= 0 && row.count() < 9));
            case 1 ->
                model.keeping(data.filter(record -> record.value("id").getInt(0) % 5 > 0), row -> row.id() % 5 > 0);
            case 2 -> model.keeping(data.splitBy("user", 0.2, seed).train(), row -> place.applyAsDouble(row) >= 0.2);
            case 3 ->
                model.keeping(
                        data.foldBy("user", 1, 4, seed).train(), row -> (int) (4 * place.applyAsDouble(row)) != 1);
            case 4 -> {
                // Which place of each three a fold holds out is the seed's choice, and the same for any data.
                long[] heldOut =
                        Tables.ids(numbers(data.size()).fold(2, 3, seed).validation());
                IntStream rest =
                        IntStream.range(0, model.rows().size()).filter(id -> Arrays.binarySearch(heldOut, id) < 0);
                yield new Model(
                        data.fold(2, 3, seed).train(),
                        rest.mapToObj(model.rows()::get).toList());
            }
            default -> {
                long[] taken = random.longs(150, 0, data.size()).toArray();
                yield new Model(
                        data.take(taken),
                        Arrays.stream(taken)
                                .mapToObj(id -> model.rows().get((int) id))
                                .toList());
            }
        };
    }

    private static Model windows(Model model) throws IOException {
        List<Row> rows = new ArrayList<>();
        for (Row row : model.rows()) {
            for (int start = 0; start + 3 <= row.tags().size(); start += 2) {
                rows.add(row.withTags(row.tags().subList(start, start + 3)));
            }
        }
        return new Model(
                model.data().windows(Windows.of("tags", 3).withStride(2).withinRecords()), rows);
    }

    private Model table(Random random) throws IOException {
        List<Row> rows = IntStream.range(0, 200)
                .mapToObj(id -> new Row(
                        id,
                        random.nextInt(9) == 0 ? MISSING_KEY : (1L << 60) + random.nextInt(50),
                        random.nextInt(1 + random.nextInt(40)) - 5,
                        random.nextInt(5) == 0 ? -1 : random.nextInt(40),
                        random.ints(random.nextInt(9), 0, TAGS).boxed().toList()))
                .toList();
        Tables.Row write = (writer, id) -> {
            Row row = rows.get(id);
            putOrMissing(writer.column("user"), row.user(), MISSING_KEY);
            putOrMissing(writer.column("count"), row.count(), -1);
            writer.column("site").put(row.site());
            writer.column("tags").put(row.tags().stream().mapToInt(tag -> tag).toArray());
        };
        Column[] columns = {
            Column.of("user", INT64),
            Column.of("site", INT32),
            Column.of("count", INT32),
            Column.of("tags", INT32, VARIABLE)
        };
        return new Model(Dataset.open(Tables.write(folder, rows.size(), write, columns)), rows);
    }

    private Dataset numbers(long records) throws IOException {
        return Dataset.open(Tables.write(folder, (int) records, (writer, id) -> {}));
    }

    private static void putOrMissing(ColumnWriter column, long value, long missing) {
        if (value == missing) {
            column.putMissing();
        } else {
            column.put(value);
        }
    }

    /** The hash as formats.md gives it. */
    private static long pair(long a, long b) {
        return mix(mix(a + 0x9E3779B97F4A7C15L) + b);
    }

    private static long mix(long value) {
        long x = (value ^ value >>> 30) * 0xBF58476D1CE4E5B9L;
        x = (x ^ x >>> 27) * 0x94D049BB133111EBL;
        return x ^ x >>> 31;
    }
}
