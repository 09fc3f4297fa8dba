package io.millrace.spark;

import io.millrace.ColumnWriter;
import io.millrace.schema.Column;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;

/** Moves one column of Spark's rows to a writer, in two steps so that a null can change the writer in between. */
interface ColumnEncoder {
    static ColumnEncoder of(StructType fields, Column column) {
        int ordinal = fields.fieldIndex(column.name());
        FieldType type = FieldType.of(fields.apply(ordinal));
        return column.isSparse() ? new SparseEncoder(ordinal, type, column) : new DenseEncoder(ordinal, type, column);
    }

    /** Copies a row's value, and returns its numbers. */
    Numbers take(InternalRow row);

    /** Writes the value that was taken last. */
    void put(ColumnWriter writer);
}
