package io.millrace.spark;

import static io.millrace.spark.Frames.ids;
import static io.millrace.spark.Frames.range;
import static io.millrace.spark.Frames.read;
import static io.millrace.spark.Frames.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.Manifest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RemoteFilesTest {
    private Path folder;
    private String path;

    @BeforeEach
    void pickFolder(@TempDir Path temporary) {
        folder = temporary;
        path = MockFileSystem.uri(folder);
        MockFileSystem.OPENED.clear();
    }

    @AfterEach
    void stopFailing() {
        MockFileSystem.failsToRename = name -> false;
    }

    @Test
    void stagesAFileOnceForAllTasksAndQueries() throws IOException {
        write(range(0, 1000, 1)).option("chunkBytes", 100).save(path);
        String shard = Frames.shards(folder).get(0);
        SparkSession spark = Sessions.shared().newSession();
        spark.conf().set("spark.sql.files.openCostInBytes", 1);

        assertThat(spark.read().format("millrace").load(path).rdd().getNumPartitions())
                .isEqualTo(2);
        assertThat(ids(spark.read().format("millrace").load(path))).isEqualTo(ids(0, 1000));
        assertThat(ids(read(path + "/" + shard))).isEqualTo(ids(0, 1000));
        assertThat(MockFileSystem.OPENED).containsOnlyOnce(shard);
    }

    @Test
    void keepsStagedCopiesWithinTheLimit() throws IOException {
        write(range(0, 8000, 8)).save(path);
        long shardBytes = Files.size(folder.resolve(Frames.shards(folder).get(0)));
        SparkSession spark = Sessions.shared().newSession();

        for (int room : List.of(3, 0)) {
            spark.conf().set(Location.STAGING_BYTES, room * shardBytes);
            assertThat(ids(spark.read().format("millrace").load(path))).isEqualTo(ids(0, 8000));
            assertThat(stagedBytes()).isEqualTo(room * shardBytes);
        }
    }

    @Test
    void rewritesRemoteShardsWhenAnotherTaskMeetsANull() throws IOException {
        write(range(0, 4, 2).selectExpr("int(nullif(id, 3)) as id")).save(path);

        assertThat(read(path).collectAsList()).hasToString("[[0.0], [1.0], [2.0], [null]]");
        assertThat(Frames.strays(folder)).isEmpty();
    }

    @Test
    void keepsTheOldDatasetReadableWhenTheSwapFailsHalfway() throws IOException {
        Frames.append(folder, 0, 5);
        Path manifest = folder.resolve(Manifest.FILE_NAME);
        MockFileSystem.failsToRename = name -> !Files.exists(manifest);

        assertThatThrownBy(() -> write(range(5, 9, 1)).mode("overwrite").save(path))
                .hasStackTraceContaining("planned failure");
        assertThat(manifest).doesNotExist();
        assertThat(ids(read(path))).isEqualTo(ids(0, 5));

        stopFailing();
        write(range(5, 9, 1)).mode("append").save(path);
        assertThat(ids(folder)).isEqualTo(ids(0, 9));
        assertThat(Frames.strays(folder)).isEmpty();
    }

    private static long stagedBytes() throws IOException {
        try (StagingFolder own = StagingFolder.create();
                Stream<Path> files = Files.walk(own.folder().getParent())) {
            return files.filter(file -> file.toString().endsWith(".mill"))
                    .mapToLong(file -> file.toFile().length())
                    .sum();
        }
    }
}
