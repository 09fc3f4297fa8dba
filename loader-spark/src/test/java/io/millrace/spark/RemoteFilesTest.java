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
import java.util.Map;
import org.apache.hadoop.fs.FileUtil;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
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
    void aLaterQueryFetchesOnlyHeadersAndFooters(@TempDir Path cache) throws IOException {
        write(range(0, 200_000, 1)).option("chunkBytes", 100_000).save(path);
        SparkSession spark = caching(cache, "16m");
        spark.conf().set("spark.sql.files.openCostInBytes", 1);
        assertThat(spark.read().format("millrace").load(path).rdd().getNumPartitions())
                .isEqualTo(2);
        assertThat(ids(spark.read().format("millrace").load(path))).isEqualTo(ids(0, 200_000));
        MockFileSystem.OPENED.clear();

        assertThat(ids(spark.read().format("millrace").load(path))).isEqualTo(ids(0, 200_000));
        assertThat(MockFileSystem.OPENED)
                .filteredOn(name -> name.endsWith(".mill"))
                .hasSize(4);
        assertThat(ids(read(path + "/" + Frames.shards(folder).get(0)))).isEqualTo(ids(0, 200_000));
    }

    @Test
    void scansShardsThatOutgrowTheCacheAloneAndTogether(@TempDir Path cache) throws IOException {
        write(range(0, 300_000, 1)).save(path);
        write(range(300_000, 600_000, 8)).mode("append").save(path);

        assertThat(ids(caching(cache, "1m").read().format("millrace").load(path)))
                .isEqualTo(ids(0, 600_000));
        assertThat(FileUtil.getDU(cache.toFile())).isBetween(1L << 19, 1L << 20);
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

    @Test
    void namesLeaveAPasswordOut() {
        String secret = "mock://me:s3cret@store/train";
        Location known = Location.of(Sessions.shared(), new CaseInsensitiveStringMap(Map.of(Location.PATH, path)));
        Location location = new Location(new org.apache.hadoop.fs.Path(secret), known.configuration(), "", 0);
        assertThat(location.resolve("a.mill")).hasToString("mock://store/train/a.mill");
        CaseInsensitiveStringMap options = new CaseInsensitiveStringMap(Map.of(Location.PATH, secret));
        assertThat(new MillraceTable(Sessions.shared(), new StructType(), options).name())
                .isEqualTo("millrace mock://store/train");
    }

    private static SparkSession caching(Path cache, String size) {
        SparkSession spark = Sessions.shared().newSession();
        spark.conf().set(Location.CACHE, cache.toString());
        spark.conf().set(Location.CACHE_SIZE, size);
        return spark;
    }
}
