package io.millrace.spark;

import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;

/** Spark sessions that listen on loopback only. */
final class Sessions {
    static final Path SCRATCH = Path.of("target", "spark-scratch").toAbsolutePath();

    private Sessions() {}

    /** Returns the session that tests share: two cores, and two attempts for each task. */
    static SparkSession shared() {
        return builder("local[2,2]")
                .config("spark.sql.shuffle.partitions", 2)
                .config("spark.sql.adaptive.enabled", false)
                .getOrCreate();
    }

    static SparkSession.Builder builder(String master) {
        return SparkSession.builder()
                .master(master)
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.ui.enabled", false)
                .config("spark.local.dir", SCRATCH.toString())
                .config("spark.sql.warehouse.dir", SCRATCH.resolve("warehouse").toString())
                .config("spark.hadoop.fs.mock.impl", MockFileSystem.class.getName());
    }

    /** A process can have only one Spark context at a time. */
    static void stop() {
        SparkSession.getDefaultSession().foreach(session -> {
            session.stop();
            return session;
        });
    }
}
