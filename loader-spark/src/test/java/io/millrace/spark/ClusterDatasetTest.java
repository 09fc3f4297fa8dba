package io.millrace.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.Batch;
import io.millrace.Dataset;
import io.millrace.DatasetWriter;
import io.millrace.Extent;
import io.millrace.Field;
import io.millrace.Loader;
import io.millrace.LoaderBuilder;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.fs.FileUtil;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClusterDatasetTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void givesEachTaskItsRanksPartOfTheRecordsThatWereThereOnOpening(boolean local) throws IOException {
        Frames.append(folder, 0, 60);
        Frames.append(folder, 60, 101);
        List<List<Long>> expected = new ArrayList<>();
        try (Dataset data = Dataset.open(folder)) {
            expected.add(epoch(Loader.builder(data).rank(0, 2)));
            expected.add(epoch(Loader.builder(data).rank(1, 2)));
        }
        ClusterDataset data =
                ClusterDataset.open(Sessions.shared(), local ? folder.toString() : MockFileSystem.uri(folder));
        Frames.append(folder, 101, 200);

        assertThat(data.onRanks(2, ClusterDatasetTest::epoch)).isEqualTo(expected);
    }

    @Test
    void readsThroughACacheOfATenthOfTheDataset(@TempDir Path cache) throws IOException {
        Path file = folder.resolve("large.mill");
        try (DatasetWriter writer = DatasetWriter.create(
                file, Schema.of(Column.of("id", ElementType.INT64), Column.of("x", ElementType.UINT8, 4096)))) {
            for (long id = 0; id < 10_000; id++) {
                writer.column("id").put(id);
                writer.column("x").put(new byte[4096]);
                writer.endRecord();
            }
            writer.commit();
        }
        SparkSession spark = Sessions.shared().newSession();
        spark.conf().set(Location.CACHE, cache.toString());
        spark.conf().set(Location.CACHE_SIZE, "4m");
        ClusterDataset data = ClusterDataset.open(spark, MockFileSystem.uri(file));

        List<List<Long>> ids = data.onRanks(2, builder -> epoch(builder.window(Extent.records(256))));
        try (Dataset local = Dataset.open(file)) {
            assertThat(ids.get(1))
                    .isEqualTo(epoch(Loader.builder(local).rank(1, 2).window(Extent.records(256))));
        }
        assertThat(FileUtil.getDU(cache.toFile())).isBetween(1L << 20, 4L << 20);
        assertThatThrownBy(() -> data.onRanks(1, ClusterDatasetTest::epoch))
                .hasStackTraceContaining("is too small for");
    }

    @Test
    void refusesARemoteFileThatWasReplaced() throws IOException {
        Frames.append(folder, 0, 30);
        Frames.append(folder, 30, 60);
        Path file = folder.resolve(Frames.shards(folder).get(0));
        ClusterDataset data = ClusterDataset.open(Sessions.shared(), MockFileSystem.uri(file));
        Files.move(folder.resolve(Frames.shards(folder).get(1)), file, StandardCopyOption.REPLACE_EXISTING);
        assertThatThrownBy(() -> data.onRanks(1, ClusterDatasetTest::epoch))
                .hasStackTraceContaining("is not the file that this query was planned on");
    }

    @Test
    void loadsASingleFile() throws IOException {
        Frames.append(folder, 0, 30);
        String file = MockFileSystem.uri(folder.resolve(Frames.shards(folder).get(0)));

        assertThat(ClusterDataset.open(Sessions.shared(), file)
                        .onRanks(1, ClusterDatasetTest::epoch)
                        .get(0))
                .containsExactlyInAnyOrderElementsOf(Frames.ids(0, 30));
    }

    @Test
    void refusesRanksWhoseDatasetWasOverwritten() throws IOException {
        Frames.append(folder, 0, 30);
        ClusterDataset data = ClusterDataset.open(Sessions.shared(), folder.toString());
        Frames.write(Frames.range(0, 9, 1)).mode("overwrite").save(folder.toString());

        assertThatThrownBy(() -> data.onRanks(1, ClusterDatasetTest::epoch))
                .hasStackTraceContaining("was overwritten after it was opened");
        assertThatThrownBy(data::loader).hasMessageContaining("only a task of a barrier stage");
    }

    static List<Long> epoch(LoaderBuilder builder) throws IOException {
        List<Long> ids = new ArrayList<>();
        try (Loader loader =
                builder.batchSize(16).seed(3).field("id", Field.int64("id")).build()) {
            for (Batch batch : loader.epoch(0)) {
                Arrays.stream(batch.tensor("id").toLongArray()).forEach(ids::add);
            }
        }
        return ids;
    }
}
