package io.millrace.spark;

import io.millrace.schema.ElementType;
import java.util.Arrays;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.UTF8String;

/** A read-only vector over a batch's tiles and offsets. Each kind overrides the getter of its own type. */
abstract class BatchVector extends ColumnVector {
    BatchVector(DataType type) {
        super(type);
    }

    static ColumnVector lists(ColumnVector elements, int length) {
        return new BatchVector(new ArrayType(elements.dataType(), true)) {
            @Override
            public ColumnarArray getArray(int row) {
                return new ColumnarArray(elements, row * length, length);
            }
        };
    }

    static ColumnVector lists(ColumnVector elements, Offsets offsets) {
        return new BatchVector(new ArrayType(elements.dataType(), true)) {
            @Override
            public ColumnarArray getArray(int row) {
                return new ColumnarArray(elements, offsets.start(row), offsets.length(row));
            }
        };
    }

    static ColumnVector strings(ElementType type, Tile tile, Offsets offsets) {
        return new BatchVector(SparkTypes.of(type)) {
            @Override
            public UTF8String getUTF8String(int row) {
                return UTF8String.fromBytes(tile.bytes(), offsets.start(row), offsets.length(row));
            }

            @Override
            public byte[] getBinary(int row) {
                return Arrays.copyOfRange(tile.bytes(), offsets.start(row), offsets.start(row + 1));
            }
        };
    }

    static ColumnVector samples(ColumnVector indices, ColumnVector values) {
        StructType type =
                new StructType().add(SparkTypes.INDICES, indices.dataType()).add(SparkTypes.VALUES, values.dataType());
        return new BatchVector(type) {
            @Override
            public ColumnVector getChild(int ordinal) {
                return ordinal == 0 ? indices : values;
            }
        };
    }

    @Override
    public void close() {}

    @Override
    public boolean hasNull() {
        return false;
    }

    @Override
    public int numNulls() {
        return 0;
    }

    @Override
    public boolean isNullAt(int row) {
        return false;
    }

    @Override
    public boolean getBoolean(int row) {
        throw wrongType();
    }

    @Override
    public byte getByte(int row) {
        throw wrongType();
    }

    @Override
    public short getShort(int row) {
        throw wrongType();
    }

    @Override
    public int getInt(int row) {
        throw wrongType();
    }

    @Override
    public long getLong(int row) {
        throw wrongType();
    }

    @Override
    public float getFloat(int row) {
        throw wrongType();
    }

    @Override
    public double getDouble(int row) {
        throw wrongType();
    }

    @Override
    public Decimal getDecimal(int row, int precision, int scale) {
        throw wrongType();
    }

    @Override
    public UTF8String getUTF8String(int row) {
        throw wrongType();
    }

    @Override
    public byte[] getBinary(int row) {
        throw wrongType();
    }

    @Override
    public ColumnarArray getArray(int row) {
        throw wrongType();
    }

    @Override
    public ColumnarMap getMap(int row) {
        throw wrongType();
    }

    @Override
    public ColumnVector getChild(int ordinal) {
        throw wrongType();
    }

    private UnsupportedOperationException wrongType() {
        return new UnsupportedOperationException(
                "this vector holds " + dataType().simpleString());
    }
}
