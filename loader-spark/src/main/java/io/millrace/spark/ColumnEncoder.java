package io.millrace.spark;

import io.millrace.ColumnValues;
import io.millrace.schema.Column;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;

/** Collects one column of Spark's rows for a writer's block. */
interface ColumnEncoder {
    static ColumnEncoder of(StructType fields, Column column) {
        int ordinal = fields.fieldIndex(column.name());
        FieldType type = FieldType.of(fields.apply(ordinal));
        if (type.isVector()) {
            return new VectorEncoder(ordinal, type, column);
        }
        return column.isSparse() ? new SparseEncoder(ordinal, type, column) : new DenseEncoder(ordinal, type, column);
    }

    /** Adds a row's value, and returns the numbers so far. */
    Numbers take(InternalRow row);

    /** Returns about how many bytes have been collected. */
    long bytes();

    /** Returns what has been collected, valid until the next row is taken, and starts anew. */
    ColumnValues drain();
}
