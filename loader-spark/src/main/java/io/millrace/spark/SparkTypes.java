package io.millrace.spark;

import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** How Spark sees a column: in the narrowest type that holds every value, with an array for each axis. */
final class SparkTypes {
    static final String INDICES = "indices";
    static final String VALUES = "values";

    private static final int UINT64_DIGITS = 20;

    private SparkTypes() {}

    static StructType of(Schema schema) {
        return new StructType(
                schema.columns().stream().map(column -> field(column, schema)).toArray(StructField[]::new));
    }

    /** Numbers are always nullable, since an append may bring the first missing value. */
    private static StructField field(Column column, Schema schema) {
        boolean nullable = column.rank() == 0 && column.type().canBeMissing();
        return new StructField(column.name(), of(column), nullable, ColumnMetadata.of(column, schema));
    }

    static DataType of(Column column) {
        DataType type = of(column.type());
        boolean nullable = column.type().canBeMissing();
        if (column.isSparse()) {
            StructType sample = new StructType()
                    .add(INDICES, new ArrayType(DataTypes.IntegerType, false), false)
                    .add(VALUES, new ArrayType(type, nullable), false);
            return new ArrayType(sample, false);
        }
        for (int axis = 0; axis < column.rank(); axis++) {
            type = new ArrayType(type, nullable && axis == 0);
        }
        return type;
    }

    static DataType of(ElementType type) {
        return switch (type) {
            case BOOL -> DataTypes.BooleanType;
            case INT8 -> DataTypes.ByteType;
            case UINT8, INT16 -> DataTypes.ShortType;
            case UINT16, INT32 -> DataTypes.IntegerType;
            case UINT32, INT64 -> DataTypes.LongType;
            case UINT64 -> DataTypes.createDecimalType(UINT64_DIGITS, 0);
            case FLOAT16, BFLOAT16, FLOAT32 -> DataTypes.FloatType;
            case FLOAT64 -> DataTypes.DoubleType;
            case TEXT -> DataTypes.StringType;
            case BYTES -> DataTypes.BinaryType;
        };
    }

    /** Tells whether a column is read as this type, whatever either says of nulls. */
    static boolean isReadAs(Column column, DataType type) {
        return DataType.equalsIgnoreNullability(of(column), type);
    }
}
