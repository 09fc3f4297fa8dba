package io.millrace.spark;

import io.millrace.ColumnWriter;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Limits;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.BitSet;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.types.DecimalType;
import org.jspecify.annotations.Nullable;

/** The numbers of one value, collected from Spark exactly, in their own type. Reusable. */
final class Numbers {
    private final String column;
    private final ElementType type;
    private final int decimalDigits;
    private final BitSet missing = new BitSet();
    private ByteBuffer bytes = allocate(Long.BYTES);
    private int count;

    Numbers(FieldType field, Column target) {
        column = target.name();
        decimalDigits = field.leaf() instanceof DecimalType decimal ? decimal.precision() : 0;
        type = decimalDigits > 0 && target.type() == ElementType.UINT64 ? ElementType.UINT64 : field.element();
    }

    void clear() {
        bytes.clear();
        missing.clear();
        count = 0;
    }

    boolean hasMissing() {
        return !missing.isEmpty();
    }

    /** Tells whether these are floats of which one is too fine or too large for a 16-bit float type. */
    boolean wouldRoundIn(ElementType target) {
        if (type != ElementType.FLOAT32 || target.bytes() != Short.BYTES) {
            return false;
        }
        for (int i = 0; i < count; i++) {
            float value = bytes.getFloat(i * Float.BYTES);
            int bits = Float.floatToRawIntBits(value);
            boolean exact = target == ElementType.BFLOAT16
                    ? (bits & 0xffff) == 0
                    : (bits & 0x1fff) == 0 && Math.abs(value) < 0x1p16f && value % 0x1p-24f == 0;
            if (!exact && Float.isFinite(value)) {
                return true;
            }
        }
        return false;
    }

    /** Adds an element of a row or an array. One that is null, or whose array is, is missing. */
    void add(@Nullable SpecializedGetters from, int index) {
        if (bytes.remaining() < type.bytes()) {
            if (bytes.capacity() >= Limits.RECORD_BYTES) {
                throw new IllegalArgumentException("column \"" + column + "\" has more than the limit of 1 GiB");
            }
            bytes = allocate(2 * bytes.capacity()).put(bytes.flip());
        }
        if (from == null || from.isNullAt(index)) {
            missing.set(count);
            for (int i = 0; i < type.bytes(); i++) {
                bytes.put((byte) 0);
            }
        } else {
            addPresent(from, index);
        }
        count++;
    }

    void putTo(ColumnWriter writer, int[] shape) {
        // Also with gaps, since only integers that come as such are refused rather than rounded.
        writer.put(type, bytes.flip(), shape);
        if (hasMissing()) {
            writer.markMissing();
            writer.put(toDoubles(), shape);
        }
    }

    /** Returns the numbers with NaN for the missing, and refuses an integer that this would change. */
    double[] toDoubles() {
        double[] doubles = new double[count];
        for (int i = 0; i < count; i++) {
            int at = i * type.bytes();
            doubles[i] = missing.get(i)
                    ? Double.NaN
                    : switch (type) {
                        case BOOL, INT8 -> bytes.get(at);
                        case INT16 -> bytes.getShort(at);
                        case INT32 -> bytes.getInt(at);
                        case FLOAT32 -> bytes.getFloat(at);
                        case FLOAT64 -> bytes.getDouble(at);
                        default -> exactly(bytes.getLong(at));
                    };
        }
        return doubles;
    }

    private void addPresent(SpecializedGetters from, int index) {
        switch (type) {
            case BOOL -> bytes.put((byte) (from.getBoolean(index) ? 1 : 0));
            case INT8 -> bytes.put(from.getByte(index));
            case INT16 -> bytes.putShort(from.getShort(index));
            case INT32 -> bytes.putInt(from.getInt(index));
            case FLOAT32 -> bytes.putFloat(from.getFloat(index));
            case FLOAT64 -> bytes.putDouble(from.getDouble(index));
            default -> bytes.putLong(decimalDigits == 0 ? from.getLong(index) : decimalBits(from, index));
        }
    }

    private long decimalBits(SpecializedGetters from, int index) {
        BigInteger value =
                from.getDecimal(index, decimalDigits, 0).toJavaBigDecimal().toBigInteger();
        boolean fits = type == ElementType.UINT64
                ? value.signum() >= 0 && value.bitLength() <= Long.SIZE
                : value.bitLength() < Long.SIZE;
        if (!fits) {
            throw misfit(value.toString(), type);
        }
        return value.longValue();
    }

    private double exactly(long bits) {
        boolean unsigned = type == ElementType.UINT64;
        double value = (double) bits;
        if (value >= 0x1p63 || (long) value != bits || (unsigned && bits < 0)) {
            throw misfit(unsigned ? Long.toUnsignedString(bits) : Long.toString(bits), ElementType.FLOAT64);
        }
        return value;
    }

    private IllegalArgumentException misfit(String value, ElementType target) {
        return new IllegalArgumentException(
                "column \"" + column + "\" has " + value + ", which would change in " + target + "; cast it first");
    }

    private static ByteBuffer allocate(int capacity) {
        return ByteBuffer.allocate(capacity).order(ByteOrder.LITTLE_ENDIAN);
    }
}
