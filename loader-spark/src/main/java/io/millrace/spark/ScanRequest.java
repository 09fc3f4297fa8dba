package io.millrace.spark;

import io.millrace.Condition;
import io.millrace.Manifest;
import io.millrace.schema.Agreement;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.Schema;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.connector.read.SupportsPushDownV2Filters;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Collects the columns and the filters that a query needs. */
final class ScanRequest implements SupportsPushDownRequiredColumns, SupportsPushDownV2Filters {
    private final SparkSession spark;
    private final Snapshot snapshot;
    private final Manifest manifest;
    private final StructType fields;
    private String[] required;
    private List<Predicate> pushed = List.of();

    ScanRequest(SparkSession spark, Snapshot snapshot, StructType fields) {
        this.spark = spark;
        this.snapshot = snapshot;
        this.fields = fields;
        manifest = Unchecked.get(snapshot::manifest);
        required = fields.fieldNames();
    }

    @Override
    public void pruneColumns(StructType requiredSchema) {
        required = requiredSchema.fieldNames();
    }

    /** Statistics only rule chunks out, so Spark still has to apply every predicate. */
    @Override
    public Predicate[] pushPredicates(Predicate[] predicates) {
        pushed = Arrays.stream(predicates)
                .filter(predicate -> condition(List.of(predicate)).isPresent())
                .toList();
        return predicates;
    }

    @Override
    public Predicate[] pushedPredicates() {
        return pushed.toArray(Predicate[]::new);
    }

    @Override
    public Scan build() {
        List<Column> columns = Arrays.stream(required)
                .map(name -> Unchecked.get(() -> stored(fields.apply(name))))
                .toList();
        return new ShardScan(spark, snapshot, manifest, columns, condition(pushed), pushed.toString());
    }

    private Optional<Condition> condition(List<Predicate> predicates) {
        return new Predicates(manifest.schema()).translate(predicates);
    }

    private Column stored(StructField field) throws DataException {
        Schema schema = manifest.schema();
        Column column =
                schema.column(schema.indexOf(field.name(), snapshot.location().toString()));
        if (!SparkTypes.isReadAs(column, field.dataType())) {
            throw new DataException(snapshot.location() + ": column \"" + field.name() + "\" is read as "
                    + SparkTypes.of(column).simpleString() + ", not as "
                    + field.dataType().simpleString() + "; load the dataset again, without a schema, and cast it");
        }
        Optional<Agreement.Difference> difference = Agreement.refusal(
                schema.withColumns(List.of(column)), ColumnMetadata.meaning(field.name(), field.metadata()));
        if (difference.isPresent()) {
            throw new DataException(snapshot.location() + " and its DataFrame disagree: " + difference.get()
                    + "; load the dataset again");
        }
        return column;
    }
}
