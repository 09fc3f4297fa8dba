package io.millrace.spark;

import static io.millrace.spark.Frames.ids;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.FilterFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs against two executors, each a process of its own on loopback. */
@Tag("slow")
@Timeout(300)
class ExecutorProcessesTest {
    private static SparkSession spark;

    @TempDir
    Path folder;

    @BeforeAll
    static void startCluster() throws IOException {
        Sessions.stop();
        Files.createDirectories(Path.of(System.getenv("SPARK_HOME"), "jars"));
        spark = Sessions.builder("local-cluster[2,1,1024]")
                .config("spark.executor.extraClassPath", System.getProperty("java.class.path"))
                .config("spark.scheduler.minRegisteredResourcesRatio", 1)
                .config("spark.scheduler.maxRegisteredResourcesWaitingTime", "120s")
                .getOrCreate();
    }

    @AfterAll
    static void stopCluster() {
        Sessions.stop();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void writesWithARetriedTaskThenScansAndLoads(boolean local) throws IOException {
        String path = local ? folder.toString() : MockFileSystem.uri(folder);
        Dataset<Row> rows = spark.range(0, 4000, 1, 4).selectExpr("id", "int(nullif(id, 7)) as gap");

        Frames.write(Frames.failingAt(rows, 2500, 1)).save(path);

        assertThat(ids(folder)).isEqualTo(ids(0, 4000));
        assertThat(Frames.strays(folder)).isEmpty();
        assertThat(ids(spark.read().format("millrace").load(path).where("gap is null or id > 3998")))
                .containsExactly(7L, 3999L);
        ClusterDataset data = ClusterDataset.open(spark, path);
        assertThat(data.onRanks(2, ClusterDatasetTest::epoch).stream().flatMap(List::stream))
                .containsExactlyInAnyOrderElementsOf(ids(0, 4000));
        assertThat(data.onRanks(2, builder -> ProcessHandle.current().pid()))
                .doesNotHaveDuplicates()
                .doesNotContain(ProcessHandle.current().pid());
    }

    @Test
    void survivesAnExecutorThatDiesInTheMiddleOfAShard() throws IOException {
        FilterFunction<Row> dying = row -> {
            if (row.getLong(0) == 1500 && TaskContext.get().attemptNumber() == 0) {
                Runtime.getRuntime().halt(1);
            }
            return true;
        };

        Frames.write(spark.range(0, 4000, 1, 4).toDF().filter(dying)).save(folder.toString());

        assertThat(ids(folder)).isEqualTo(ids(0, 4000));
        assertThat(Frames.strays(folder)).isEmpty();
    }
}
