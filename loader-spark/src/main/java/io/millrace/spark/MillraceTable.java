package io.millrace.spark;

import io.millrace.Manifest;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.Column;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.SupportsWrite;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.SupportsTruncate;
import org.apache.spark.sql.connector.write.V1Write;
import org.apache.spark.sql.connector.write.Write;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * A path as a table.
 *
 * <p>Spark refuses the modes {@code errorifexists} and {@code ignore} for a path that declares {@code BATCH_WRITE}. So
 * a table first declares the V1 fallback, which learns the mode, and then {@linkplain #save starts} the real write with
 * the mode as an option.
 */
final class MillraceTable implements SupportsRead, SupportsWrite {
    private static final String MODE = "millrace.mode";

    private final SparkSession spark;
    private final StructType fields;
    private final CaseInsensitiveStringMap options;

    MillraceTable(SparkSession spark, StructType fields, CaseInsensitiveStringMap options) {
        this.spark = spark;
        this.fields = fields;
        this.options = options;
    }

    static void save(Dataset<Row> rows, SaveMode mode, CaseInsensitiveStringMap options) {
        Location folder = Location.of(rows.sparkSession(), options);
        if (mode == SaveMode.Ignore && Unchecked.get(() -> Manifests.isTaken(folder))) {
            return;
        }
        Unchecked.run(() -> {
            boolean adds = mode == SaveMode.Append && !folder.isFile();
            Optional<Manifest> old = adds ? Manifests.read(folder) : Optional.empty();
            Origins.checkAgree(rows.queryExecution().analyzed(), old.map(Manifest::schema));
        });
        rows.write()
                .format(MillraceSource.class.getName())
                .options(options.asCaseSensitiveMap())
                .option(MODE, mode.name())
                .mode(SaveMode.Append)
                .save();
    }

    Path path() {
        return Location.pathOf(spark, options);
    }

    @Override
    public String name() {
        return "millrace " + Location.withoutPassword(options.getOrDefault(Location.PATH, ""));
    }

    @Override
    public Column[] columns() {
        return Arrays.stream(fields.fields())
                .map(field -> Column.create(
                        field.name(),
                        field.dataType(),
                        field.nullable(),
                        null,
                        field.metadata().json()))
                .toArray(Column[]::new);
    }

    @Override
    public Set<TableCapability> capabilities() {
        return options.containsKey(MODE)
                ? Set.of(TableCapability.BATCH_WRITE)
                : Set.of(TableCapability.BATCH_READ, TableCapability.V1_BATCH_WRITE, TableCapability.TRUNCATE);
    }

    @Override
    public ScanBuilder newScanBuilder(CaseInsensitiveStringMap scanOptions) {
        return new ScanRequest(spark, Unchecked.get(() -> Snapshot.of(Location.of(spark, options))), fields);
    }

    @Override
    public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
        if (!options.containsKey(MODE)) {
            return new Insert(SaveMode.Append);
        }
        return new WriteBuilder() {
            @Override
            public Write build() {
                return Unchecked.get(() -> WriteJob.of(spark, fields, SaveMode.valueOf(options.get(MODE)), options));
            }
        };
    }

    /** SQL's {@code INSERT}. */
    private final class Insert implements SupportsTruncate {
        private final SaveMode mode;

        Insert(SaveMode mode) {
            this.mode = mode;
        }

        @Override
        public WriteBuilder truncate() {
            return new Insert(SaveMode.Overwrite);
        }

        @Override
        public V1Write build() {
            return () -> (rows, overwrite) -> save(rows, mode, options);
        }
    }
}
