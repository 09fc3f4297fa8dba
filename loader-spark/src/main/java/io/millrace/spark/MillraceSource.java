package io.millrace.spark;

import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.CreatableRelationProvider;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import scala.jdk.javaapi.CollectionConverters;

/**
 * The data source {@code millrace}, which Spark finds on the class path.
 *
 * <pre>{@code
 * df.write().format("millrace").save("train");
 * spark.read().format("millrace").load("train").show();
 * }</pre>
 */
public final class MillraceSource implements TableProvider, DataSourceRegister, CreatableRelationProvider {
    /** For Spark. */
    public MillraceSource() {}

    @Override
    public String shortName() {
        return "millrace";
    }

    @Override
    public boolean supportsExternalMetadata() {
        return true;
    }

    @Override
    public StructType inferSchema(CaseInsensitiveStringMap options) {
        Location location = Location.of(SparkSession.active(), options);
        return SparkTypes.of(
                Unchecked.get(() -> Snapshot.of(location).manifest().schema()));
    }

    @Override
    public Table getTable(StructType schema, Transform[] partitioning, Map<String, String> properties) {
        if (partitioning.length > 0) {
            throw new IllegalArgumentException("a Millrace dataset has no partition columns; sort by them instead, so"
                    + " that filters skip chunks");
        }
        return new MillraceTable(SparkSession.active(), schema, new CaseInsensitiveStringMap(properties));
    }

    /** Spark tells the save mode only to this older interface. {@link MillraceTable#save} passes it on. */
    @Override
    public BaseRelation createRelation(
            SQLContext context,
            SaveMode mode,
            scala.collection.immutable.Map<String, String> options,
            Dataset<Row> rows) {
        MillraceTable.save(rows, mode, new CaseInsensitiveStringMap(CollectionConverters.asJava(options)));
        return new BaseRelation() {
            @Override
            public SQLContext sqlContext() {
                return context;
            }

            @Override
            public StructType schema() {
                return rows.schema();
            }
        };
    }
}
