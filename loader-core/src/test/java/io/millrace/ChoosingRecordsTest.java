package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import io.millrace.source.Access;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ChoosingRecordsTest {
    private static final Schema SCHEMA = Schema.of(
            Column.of("id", ElementType.INT32),
            Column.of("user", ElementType.INT64),
            Column.of("name", ElementType.TEXT),
            Column.of("clip", ElementType.INT16, Column.VARIABLE, 2));

    @TempDir
    Path folder;

    /** Record n is of user n % 20, and its clip has n % 9 steps, each of which holds n and its own number. */
    private Dataset append(int from, int to) throws IOException {
        try (DatasetWriter writer =
                DatasetFolder.append(folder, SCHEMA, WriteOptions.defaults().withChunkBytes(700))) {
            for (int id = from; id < to; id++) {
                int own = id;
                writer.column("id").put(id);
                writer.column("user").put(id % 20);
                writer.column("name").put("u" + id % 12);
                writer.column("clip")
                        .put(IntStream.range(0, 2 * (id % 9))
                                .map(at -> at % 2 == 0 ? own : at / 2)
                                .toArray());
                writer.endRecord();
            }
            writer.commit();
        }
        return Dataset.open(folder);
    }

    private static List<Integer> values(Dataset data, String column) {
        List<Integer> values = new ArrayList<>();
        for (Cursor record = data.cursor(); record.next(); ) {
            values.add(record.value(column).getInt(0));
        }
        return values;
    }

    private static List<Integer> ids(Dataset data) {
        return values(data, "id");
    }

    @Test
    void takesIdsInTheirOrderAndAsOftenAsTheyCome() throws IOException {
        try (Dataset data = append(0, 50)) {
            long[] wanted = {49, 3, 3, 0};
            Dataset taken = data.take(wanted);
            wanted[0] = 1;

            assertThat(ids(taken)).containsExactly(49, 3, 3, 0);
            assertThat(taken.statistics("id").sum()).isEqualTo(55);
            assertThat(ids(taken.where("id<10").take(2, 1))).containsExactly(0, 3);
            assertThatThrownBy(() -> data.take(50)).hasMessageContaining("no record 50");
            assertThatThrownBy(() -> taken.windows(Windows.of("id", 2))).hasMessageContaining("not neighbours");
        }
    }

    @Test
    void aTestMayRememberWhatItHasSeen() throws IOException {
        try (Dataset data = append(0, 300)) {
            Set<String> seen = new HashSet<>();
            assertThat(ids(data.filter(record -> seen.add(record.value("name").getText(0)))))
                    .isEqualTo(IntStream.range(0, 12).boxed().toList());
        }
    }

    @Test
    void aConditionTestsALength() throws IOException {
        try (Dataset data = append(0, 20)) {
            assertThat(ids(data.where("length(clip)>=7 and id!=8"))).containsExactly(7, 16, 17);
            assertThat(ids(data.where("(length(clip) in (0, 1) or id=2) and id<10")))
                    .containsExactly(0, 1, 2, 9);
            assertThatThrownBy(() -> data.where("length(name)>1")).hasMessageContaining("no sequence");
        }
    }

    @Test
    void aKeyHasTheSideThatTheDocumentedHashGives() throws IOException {
        try (Dataset data = append(0, 200)) {
            for (Dataset view : List.of(data, data.where("id>40"), data.withType("user", ElementType.FLOAT32))) {
                Dataset.Split split = view.splitBy("user", 0.25, 42);
                assertThat(values(split.validation(), "user")).containsOnly(9, 10, 16, 17);
                assertThat(values(split.train(), "user")).doesNotContain(9, 10, 16, 17);
                assertThat(split.train().size() + split.validation().size()).isEqualTo(view.size());
            }
            assertThat(ids(data.splitBy("name", 0.25, 42).validation()))
                    .hasSize(17)
                    .allMatch(id -> id % 12 == 0);
            assertThat(ids(data.splitBy("id", 0.3, 1).validation()))
                    .hasSizeBetween(45, 75)
                    .containsAll(ids(data.splitBy("id", 0.1, 1).validation()));
            assertThatThrownBy(() -> data.splitBy("clip", 0.5, 1)).hasMessageContaining("a key needs");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3, 7, 200})
    void everyRecordIsInExactlyOneFold(int folds) throws IOException {
        try (Dataset data = append(0, 101)) {
            List<Integer> byRecord = new ArrayList<>();
            List<Integer> byKey = new ArrayList<>();
            for (int fold = 0; fold < folds; fold++) {
                Dataset.Split split = data.fold(fold, folds, 5);
                Dataset.Split keyed = data.foldBy("user", fold, folds, 5);
                List<Integer> rest = new ArrayList<>(ids(data));
                rest.removeAll(ids(split.validation()));

                assertThat(ids(split.train())).isEqualTo(rest);
                assertThat(split.validation().size()).isBetween(101L / folds, 101L / folds + 1);
                assertThat(Collections.disjoint(values(keyed.train(), "user"), values(keyed.validation(), "user")))
                        .isTrue();
                byRecord.addAll(ids(split.validation()));
                byKey.addAll(ids(keyed.validation()));
            }
            assertThat(byRecord).containsExactlyInAnyOrderElementsOf(ids(data));
            assertThat(byKey).containsExactlyInAnyOrderElementsOf(ids(data));
            assertThatThrownBy(() -> data.fold(folds, folds, 5)).hasMessageContaining("no fold " + folds);
        }
    }

    @ParameterizedTest
    @EnumSource(Access.class)
    void windowsStayWithinTheirRecordAndKeepItsOtherColumns(Access access) throws IOException {
        append(0, 500).close();
        try (Dataset data = Dataset.open(folder, ReadOptions.defaults().withAccess(access));
                Loader loader = Loader.builder(data.windows(Windows.of("clip", 3)
                                .withStride(2)
                                .withTargets("next", 1)
                                .withinRecords()))
                        .batchSize(200)
                        .field("x", Field.int32("id", "user", "clip", "next"))
                        .build()) {
            List<List<Integer>> expected = new ArrayList<>();
            for (int id = 0; id < 500; id++) {
                for (int at = 0; at + 4 <= id % 9; at += 2) {
                    expected.add(
                            List.of(id, id % 20, id, at, id, at + 1, id, at + 2, id, at + 1, id, at + 2, id, at + 3));
                }
            }
            List<List<Integer>> delivered = new ArrayList<>();
            for (Batch batch : loader.epoch(0)) {
                for (int first = 0; first < batch.tensor("x").count(); first += 14) {
                    delivered.add(IntStream.range(first, first + 14)
                            .mapToObj(batch.tensor("x").ints()::get)
                            .toList());
                }
            }
            assertThat(delivered).containsExactlyInAnyOrderElementsOf(expected);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"take", "filter", "splitBy", "fold", "windows"})
    void anEpochEndsAsItBeganAlthoughRecordsWereAppended(String kind) throws IOException {
        List<Long> rest = new ArrayList<>();
        Checkpoint saved = null;
        try (Dataset data = append(0, 100);
                Loader loader = builder(data, kind).build()) {
            for (Batch batch : loader.epoch(0)) {
                if (saved == null) {
                    saved = loader.checkpoint();
                } else {
                    Arrays.stream(batch.ids()).forEach(rest::add);
                }
            }
        }
        try (Dataset grown = append(100, 130);
                Loader loader = builder(grown, kind).resume(saved).build()) {
            assertThat(loader.epoch(0).stream().flatMapToLong(batch -> Arrays.stream(batch.ids())))
                    .isNotEmpty()
                    .isEqualTo(rest);
        }
    }

    @Test
    void aCheckpointKnowsWhichRecordsWereChosen() throws IOException {
        try (Dataset data = append(0, 20);
                Loader taken = Loader.builder(data.take(1, 2)).build();
                Loader even = Loader.builder(data.filter(record -> record.id() % 2 == 0))
                        .build()) {
            assertThatThrownBy(() -> Loader.builder(data.take(2, 1))
                            .resume(taken.checkpoint())
                            .build())
                    .hasMessageContaining("other data");
            assertThatThrownBy(() -> Loader.builder(data.filter(record -> record.id() % 2 == 1))
                            .resume(even.checkpoint())
                            .build())
                    .hasMessageContaining("other data");
        }
    }

    private static LoaderBuilder builder(Dataset data, String kind) throws IOException {
        Set<Integer> seen = new HashSet<>();
        return Loader.builder(
                        switch (kind) {
                            case "take" ->
                                data.take(LongStream.range(0, 30)
                                        .map(id -> 99 - 3 * id)
                                        .toArray());
                            case "filter" ->
                                data.filter(
                                        record -> seen.add(record.value("id").getInt(0) / 2));
                            case "splitBy" -> data.splitBy("user", 0.25, 42).train();
                            case "fold" -> data.fold(1, 3, 7).train();
                            default -> data.windows(Windows.of("clip", 2).withinRecords());
                        })
                .batchSize(8);
    }
}
