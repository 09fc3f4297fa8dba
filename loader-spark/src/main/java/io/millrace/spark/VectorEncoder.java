package io.millrace.spark;

import io.millrace.ColumnValues;
import io.millrace.schema.Column;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.UserDefinedType;

/** Writes Spark ML's vectors, dense and sparse alike, as arrays or as one sparse sample each. */
final class VectorEncoder implements ColumnEncoder {
    /** The widest vectors that are stored dense unless the user asks for it. */
    static final int MAX_DENSE = 4096;

    private static final String STRUCT = "struct<type:tinyint,size:int,indices:array<int>,values:array<double>>";
    private static final int FIELDS = 4;
    private static final int KIND = 0;
    private static final int SIZE = 1;
    private static final int INDICES = 2;
    private static final int VALUES = 3;
    private static final byte SPARSE = 0;

    private final int ordinal;
    private final Column column;
    private final ColumnEncoder arrays;
    private final InternalRow converted = new GenericInternalRow(1);

    VectorEncoder(int ordinal, FieldType type, Column column) {
        this.ordinal = ordinal;
        this.column = column;
        arrays = column.isSparse() ? new SparseEncoder(0, type, column) : new DenseEncoder(0, type, column);
    }

    /** Tells a vector by how it is stored, so that Spark ML need not be on the class path. */
    static boolean isVector(DataType type) {
        return (type instanceof UserDefinedType<?> own ? own.sqlType() : type)
                .catalogString()
                .equals(STRUCT);
    }

    /** Returns the size of a column's vectors, which most of Spark ML's transformers note. */
    static int size(StructField field) {
        Metadata all = field.metadata();
        Metadata features = all.contains("ml_attr") ? all.getMetadata("ml_attr") : Metadata.empty();
        return features.contains("num_attrs") ? (int) features.getLong("num_attrs") : Column.VARIABLE;
    }

    @Override
    public Numbers take(InternalRow row) {
        InternalRow vector = row.isNullAt(ordinal) ? null : row.getStruct(ordinal, FIELDS);
        converted.update(0, vector == null ? null : column.isSparse() ? sample(vector) : dense(vector));
        return arrays.take(converted);
    }

    @Override
    public long bytes() {
        return arrays.bytes();
    }

    @Override
    public ColumnValues drain() {
        return arrays.drain();
    }

    private ArrayData dense(InternalRow vector) {
        ArrayData values = vector.getArray(VALUES);
        if (vector.getByte(KIND) != SPARSE) {
            return values;
        }
        int size = vector.getInt(SIZE);
        if (column.isFixed() ? size != column.fixedElements() : size > MAX_DENSE) {
            throw misfit(size);
        }
        double[] all = new double[size];
        ArrayData indices = vector.getArray(INDICES);
        for (int entry = 0; entry < indices.numElements(); entry++) {
            all[indices.getInt(entry)] = values.getDouble(entry);
        }
        return UnsafeArrayData.fromPrimitiveArray(all);
    }

    private ArrayData sample(InternalRow vector) {
        ArrayData values = vector.getArray(VALUES);
        boolean sparse = vector.getByte(KIND) == SPARSE;
        int size = sparse ? vector.getInt(SIZE) : values.numElements();
        if (size != column.size(1)) {
            throw misfit(size);
        }
        ArrayData indices = sparse
                ? vector.getArray(INDICES)
                : UnsafeArrayData.fromPrimitiveArray(IntStream.range(0, size).toArray());
        return new GenericArrayData(new Object[] {new GenericInternalRow(new Object[] {indices, values})});
    }

    private IllegalArgumentException misfit(int size) {
        return new IllegalArgumentException("column \"" + column.name() + "\" (" + column.signature()
                + ") has a vector of size " + size + "; if all have that size, set the option type." + column.name()
                + " to \"sparse float64[*," + size + "]\" or \"[" + size + "]\"");
    }
}
