package io.millrace.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Times scans against Spark's Parquet reader, with the files in the page cache, and prints a Markdown table. It runs
 * only when named; docs/spark.md has the command.
 */
class ScanBenchmark {
    private static final long BYTES = Long.getLong("megabytes", 1024) << 20;
    private static final int ROUNDS = Integer.getInteger("rounds", 9);
    private static final int WARM_UP_ROUNDS = 3;
    private static final int COLUMNS = 100;
    private static final int ARRAY_LENGTH = 256;
    private static final List<Contender> CONTENDERS = List.of(
            new Contender("millrace", "none"), new Contender("parquet", "snappy"), new Contender("parquet", "none"));

    @TempDir
    Path folder;

    private SparkSession spark;

    private record Contender(String format, String compression) {}

    @Test
    void printScanTimes() {
        Sessions.stop();
        spark = Sessions.builder("local[*]").getOrCreate();
        try {
            long rows = BYTES / (Long.BYTES + COLUMNS * Float.BYTES);
            List<String> columns = new ArrayList<>(List.of("id"));
            IntStream.range(0, COLUMNS).forEach(column -> columns.add("float(rand(" + column + ")) as c" + column));
            save("wide", spark.range(rows).selectExpr(columns.toArray(String[]::new)));
            String array = joined(ARRAY_LENGTH, ", ", index -> "float(rand(" + index + "))");
            save("arrays", spark.range(BYTES / (ARRAY_LENGTH * Float.BYTES)).selectExpr("array(" + array + ") as x"));
            // Past this many columns, Spark would compile no loop for either format.
            spark.conf().set("spark.sql.codegen.maxFields", 2 * COLUMNS);

            String all = "max(" + joined(COLUMNS, " + ", column -> "c" + column) + ")";
            String slice = "id between " + rows / 2 + " and " + (rows / 2 + rows / 100);
            System.out.printf(
                    Locale.ROOT,
                    "%d MiB a table, %d cores, Java %s; medians of %d rounds. Speed-up is Parquet's time over"
                            + " Millrace's.%n%n"
                            + "| Scan | Millrace | Parquet, Snappy | Speed-up | Parquet, uncompressed | Speed-up |%n"
                            + "|---|--:|--:|--:|--:|--:|%n",
                    BYTES >> 20,
                    spark.sparkContext().defaultParallelism(),
                    Runtime.version().feature(),
                    ROUNDS);
            compare("All 100 float columns", "wide", table -> table.selectExpr(all));
            compare("2 of the 100 columns", "wide", table -> table.selectExpr("max(c10 + c90)"));
            compare("An array of 256 floats", "arrays", table -> table.selectExpr("min(array_max(x))"));
            compare(
                    "1% of rows by a sorted id",
                    "wide", table -> table.where(slice).selectExpr(all));
        } finally {
            spark.stop();
        }
    }

    private void save(String table, Dataset<Row> rows) {
        for (Contender contender : CONTENDERS) {
            rows.write()
                    .format(contender.format())
                    .option("compression", contender.compression())
                    .save(path(table, contender));
        }
    }

    /** Contenders take turns within a round, and ratios are formed per round, so a busy moment hits all alike. */
    private void compare(String title, String table, UnaryOperator<Dataset<Row>> query) {
        List<Dataset<Row>> tables = CONTENDERS.stream()
                .map(contender -> spark.read().format(contender.format()).load(path(table, contender)))
                .toList();
        double[][] millis = new double[tables.size()][ROUNDS];
        for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
            List<List<Row>> answers = new ArrayList<>();
            for (int turn = 0; turn < tables.size(); turn++) {
                int contender = Math.floorMod(round + turn, tables.size());
                long start = System.nanoTime();
                answers.add(query.apply(tables.get(contender)).collectAsList());
                millis[contender][Math.max(round, 0)] = (System.nanoTime() - start) / 1e6;
            }
            assertThat(answers).containsOnly(answers.get(0));
        }
        StringBuilder line =
                new StringBuilder(String.format(Locale.ROOT, "| %s | %.0f ms |", title, median(millis[0])));
        for (double[] theirs : Arrays.copyOfRange(millis, 1, millis.length)) {
            double[] ratios = new double[ROUNDS];
            Arrays.setAll(ratios, round -> theirs[round] / millis[0][round]);
            line.append(String.format(Locale.ROOT, " %.0f ms | %.2fx |", median(theirs), median(ratios)));
        }
        System.out.println(line);
    }

    private String path(String table, Contender contender) {
        return folder.resolve(table + "-" + contender.format() + "-" + contender.compression())
                .toString();
    }

    private static String joined(int count, String separator, IntFunction<String> term) {
        return IntStream.range(0, count).mapToObj(term).collect(Collectors.joining(separator));
    }

    private static double median(double[] values) {
        double[] sorted = Arrays.stream(values).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }
}
