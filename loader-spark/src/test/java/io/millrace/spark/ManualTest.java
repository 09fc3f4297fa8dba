package io.millrace.spark;

import io.millrace.docs.Snippets;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManualTest {
    private static final String IMPORTS = """
            import io.millrace.spark.ClusterDataset;
            import org.apache.spark.sql.Row;
            import org.apache.spark.sql.SparkSession;
            """;
    private static final String MEMBERS = """
            static SparkSession spark = SparkSession.builder()
                    .master("local[2]")
                    .config("spark.driver.bindAddress", "127.0.0.1")
                    .config("spark.driver.host", "127.0.0.1")
                    .config("spark.ui.enabled", false)
                    .getOrCreate();
            static org.apache.spark.sql.Dataset<Row> df = spark.range(100)
                    .selectExpr("cast(id % 10 as int) as label", "array(cast(id as float), 0.5f) as features");
            """;

    @Test
    void everyJavaSnippetRuns(@TempDir Path folder) throws Exception {
        Snippets.run(
                "docs/spark.md",
                folder,
                IMPORTS,
                MEMBERS,
                ManagementFactory.getRuntimeMXBean().getInputArguments());
    }
}
