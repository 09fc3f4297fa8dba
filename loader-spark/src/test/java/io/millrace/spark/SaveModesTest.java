package io.millrace.spark;

import static io.millrace.spark.Frames.failingAt;
import static io.millrace.spark.Frames.ids;
import static io.millrace.spark.Frames.range;
import static io.millrace.spark.Frames.read;
import static io.millrace.spark.Frames.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.connector.write.DataWriterFactory;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass(name = "local: {0}")
@ValueSource(booleans = {true, false})
class SaveModesTest {
    private final boolean local;
    private Path folder;
    private String path;

    SaveModesTest(boolean local) {
        this.local = local;
    }

    @BeforeEach
    void pickFolder(@TempDir Path temporary) {
        folder = temporary.resolve("train set");
        path = local ? folder.toString() : MockFileSystem.uri(folder);
    }

    @Test
    void writesAShardForEachTaskThatHasRows() throws IOException {
        write(range(0, 40, 4).where("id < 10 or id >= 30")).save(path);

        assertThat(Frames.shards(folder)).hasSize(2);
        assertThat(ids(folder)).hasSize(20).isSorted().isEqualTo(ids(read(path)));
        assertThat(Frames.strays(folder)).isEmpty();
    }

    @Test
    void keepsTheSchemaOfAnEmptyDataFrame() throws IOException {
        write(range(0, 0, 2)).save(path);

        assertThat(ids(folder)).isEmpty();
        assertThat(ids(read(path))).isEmpty();
    }

    @Test
    void refusesOrIgnoresAnExistingDatasetUnlessAskedToAppend() throws IOException {
        write(range(0, 5, 1)).mode("ignore").save(path);

        assertThatThrownBy(() -> write(range(5, 9, 1)).save(path)).hasMessageContaining("already exists");
        write(failingAt(range(5, 9, 1), 5, 9)).mode("ignore").save(path);
        assertThat(ids(folder)).isEqualTo(ids(0, 5));

        write(range(5, 9, 2)).mode("append").save(path);
        assertThat(ids(folder)).isEqualTo(ids(0, 9));
    }

    @Test
    void overwritesTheFolderThatItReadsAndSparesOtherFiles() throws IOException {
        Frames.append(folder, 0, 10);
        Files.writeString(folder.resolve("notes.txt"), "mine");
        Files.writeString(folder.resolve("shard-backup.mill"), "mine");

        write(read(path).selectExpr("id + 10 as id", "'new' as tag"))
                .mode("overwrite")
                .save(path);

        assertThat(ids(folder)).isEqualTo(ids(10, 20));
        assertThat(Frames.strays(folder)).containsExactlyInAnyOrder("notes.txt", "shard-backup.mill");
    }

    @Test
    void keepsTheOldDatasetWhenAnOverwriteFails() throws IOException {
        Frames.append(folder, 0, 10);

        assertThatThrownBy(() -> write(failingAt(range(0, 40, 1), 35, 9))
                        .mode("overwrite")
                        .save(path))
                .hasStackTraceContaining("planned failure");

        assertThat(ids(folder)).isEqualTo(ids(0, 10));
        assertThat(Frames.strays(folder)).isEmpty();
    }

    @Test
    void canBeRunAgainAfterAFailureAndWritesARetriedTasksRowsOnce() throws IOException {
        assertThatThrownBy(() -> write(failingAt(range(0, 40, 4), 35, 9)).save(path))
                .hasStackTraceContaining("planned failure");

        write(failingAt(range(0, 40, 4), 35, 1)).save(path);

        assertThat(ids(folder)).isEqualTo(ids(0, 40));
        assertThat(Frames.strays(folder)).isEmpty();
    }

    @Test
    void neverWritesAmongOtherPeoplesFiles() throws IOException {
        Path other = Files.writeString(Files.createDirectory(folder).resolve("part-0.parquet"), "mine");

        assertThatThrownBy(() -> write(range(0, 5, 1)).mode("overwrite").save(path))
                .hasMessageContaining("holds files but no manifest");
        assertThatThrownBy(() -> write(range(0, 5, 1)).mode("overwrite").save(path + "/part-0.parquet"))
                .hasMessageContaining("is a file");
        assertThat(folder.toFile().list()).containsExactly("part-0.parquet");
        assertThat(other).hasContent("mine");
    }

    @Test
    void keepsOnlyTheChosenOfTwoSpeculativeAttempts() throws IOException {
        WriteJob job = job(SaveMode.Append);
        DataWriterFactory tasks = job.createBatchWriterFactory(() -> 1);
        attempt(tasks, 1);

        job.commit(new WriterCommitMessage[] {attempt(tasks, 2)});

        assertThat(ids(folder)).containsExactly(2L);
        assertThat(Frames.strays(folder)).isEmpty();
    }

    @Test
    void failsIfAnotherWriterCreatesTheDatasetFirst() throws IOException {
        WriteJob job = job(SaveMode.ErrorIfExists);
        WriterCommitMessage[] written = {attempt(job.createBatchWriterFactory(() -> 1), 99)};
        write(range(0, 3, 1)).save(path);

        assertThatThrownBy(() -> job.commit(written)).hasMessageContaining("already exists");
        job.abort(written);

        assertThat(ids(folder)).isEqualTo(ids(0, 3));
        assertThat(Frames.strays(folder)).isEmpty();
    }

    @Test
    void losesNoShardToConcurrentAppenders() throws IOException {
        List<CompletableFuture<Void>> appenders = ids(0, 4).stream()
                .map(appender -> CompletableFuture.runAsync(
                        () -> Unchecked.run(() -> appendTen(appender * 10, local && appender % 2 == 0)),
                        task -> new Thread(task).start()))
                .toList();
        appenders.forEach(CompletableFuture::join);

        assertThat(ids(folder)).containsExactlyInAnyOrderElementsOf(ids(0, 40));
    }

    @Test
    void takesInsertsFromSql() throws IOException {
        Frames.append(folder, 0, 2);
        read(path).createOrReplaceTempView("train");

        Sessions.shared().sql("insert into train values (2)");
        assertThat(ids(Sessions.shared().table("train"))).isEqualTo(ids(0, 3));
        Sessions.shared().sql("insert overwrite train values (7)");
        assertThat(ids(folder)).containsExactly(7L);
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void mapsNoneOfTheShardsThatANullMakesItRewrite() throws IOException {
        Set<String> before = mappedShards();

        write(range(0, 6, 2).selectExpr("int(nullif(id, 4)) as id")).save(path);

        assertThat(mappedShards()).allMatch(before::contains);
        assertThat(read(path).collectAsList()).hasToString("[[0.0], [1.0], [2.0], [3.0], [null], [5.0]]");
    }

    private static Set<String> mappedShards() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/maps")).stream()
                .filter(line -> line.contains(".mill"))
                .map(line -> line.substring(line.indexOf('/'), line.lastIndexOf(".mill")))
                .collect(Collectors.toSet());
    }

    private void appendTen(long first, boolean byLibrary) throws IOException {
        for (long id = first; id < first + 10; id++) {
            if (byLibrary) {
                Frames.append(folder, id, id + 1);
            } else {
                WriteJob job = job(SaveMode.Append);
                job.commit(new WriterCommitMessage[] {attempt(job.createBatchWriterFactory(() -> 1), id)});
            }
        }
    }

    private WriteJob job(SaveMode mode) throws IOException {
        return WriteJob.of(
                Sessions.shared(), SparkTypes.of(Frames.IDS), mode, new CaseInsensitiveStringMap(Map.of("path", path)));
    }

    private static WriterCommitMessage attempt(DataWriterFactory tasks, long id) throws IOException {
        try (var writer = tasks.createWriter(0, id)) {
            writer.write(new GenericInternalRow(new Object[] {id}));
            return writer.commit();
        }
    }
}
