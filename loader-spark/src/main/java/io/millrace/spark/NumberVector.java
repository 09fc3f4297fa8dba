package io.millrace.spark;

import io.millrace.schema.ElementType;
import io.millrace.schema.Halves;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteOrder;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.Decimal;

/** Numbers that lie a fixed stride apart in a tile. They are widened to {@linkplain SparkTypes Spark's type} when read. */
final class NumberVector extends BatchVector {
    static final VarHandle INTS = view(int[].class);
    static final VarHandle LONGS = view(long[].class);

    private static final VarHandle SHORTS = view(short[].class);
    private static final VarHandle FLOATS = view(float[].class);
    private static final VarHandle DOUBLES = view(double[].class);

    private final ElementType stored;
    private final boolean marksMissing;
    private final Tile tile;
    private final int offset;
    private final int stride;

    NumberVector(ElementType stored, boolean marksMissing, Tile tile, int offset, int stride) {
        super(SparkTypes.of(stored));
        this.stored = stored;
        this.marksMissing = marksMissing;
        this.tile = tile;
        this.offset = offset;
        this.stride = stride;
    }

    static NumberVector packed(ElementType stored, boolean marksMissing, Tile tile) {
        return new NumberVector(stored, marksMissing, tile, 0, stored.bytes());
    }

    /** May say yes for a batch without nulls. Spark asks for every array that it copies, so this must not search. */
    @Override
    public boolean hasNull() {
        return marksMissing;
    }

    @Override
    public int numNulls() {
        return marksMissing
                ? (int) IntStream.range(0, tile.length() / stride)
                        .filter(this::isNullAt)
                        .count()
                : 0;
    }

    @Override
    public boolean isNullAt(int row) {
        return marksMissing
                && switch (stored) {
                    case FLOAT64 -> Double.isNaN(getDouble(row));
                    case FLOAT16, BFLOAT16, FLOAT32 -> Float.isNaN(getFloat(row));
                    case INT8 -> getByte(row) == stored.reserved();
                    case UINT8, INT16 -> getShort(row) == stored.reserved();
                    case UINT16, INT32 -> getInt(row) == stored.reserved();
                    default -> getLong(row) == stored.reserved();
                };
    }

    @Override
    public boolean getBoolean(int row) {
        return getByte(row) != 0;
    }

    @Override
    public byte getByte(int row) {
        return tile.bytes()[at(row)];
    }

    @Override
    public short getShort(int row) {
        return stored == ElementType.UINT8 ? (short) Byte.toUnsignedInt(getByte(row)) : shortAt(row);
    }

    @Override
    public int getInt(int row) {
        return stored == ElementType.UINT16 ? Short.toUnsignedInt(shortAt(row)) : (int) INTS.get(tile.bytes(), at(row));
    }

    @Override
    public long getLong(int row) {
        return stored == ElementType.UINT32
                ? Integer.toUnsignedLong(getInt(row))
                : (long) LONGS.get(tile.bytes(), at(row));
    }

    @Override
    public float getFloat(int row) {
        return stored == ElementType.FLOAT32 ? (float) FLOATS.get(tile.bytes(), at(row)) : widen(shortAt(row));
    }

    @Override
    public double getDouble(int row) {
        return (double) DOUBLES.get(tile.bytes(), at(row));
    }

    @Override
    public Decimal getDecimal(int row, int precision, int scale) {
        long bits = getLong(row);
        return bits >= 0
                ? Decimal.apply(bits, precision, scale)
                : Decimal.apply(
                        new BigDecimal(BigInteger.valueOf(bits & Long.MAX_VALUE).setBit(Long.SIZE - 1)),
                        precision,
                        scale);
    }

    private int at(int row) {
        return offset + row * stride;
    }

    private short shortAt(int row) {
        return (short) SHORTS.get(tile.bytes(), at(row));
    }

    private float widen(short half) {
        return stored == ElementType.BFLOAT16 ? Halves.fromBfloat16(half) : Halves.fromFloat16(half);
    }

    private static VarHandle view(Class<?> arrayType) {
        return MethodHandles.byteArrayViewVarHandle(arrayType, ByteOrder.LITTLE_ENDIAN);
    }
}
