package io.millrace.formats.adios;

import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Locale;

/** The type of a BP variable or attribute. It prints in lower case, as in {@code complex64}. */
public enum BpType {
    INT8(0, ElementType.INT8, 1, 1),
    INT16(1, ElementType.INT16, 2, 1),
    INT32(2, ElementType.INT32, 4, 1),
    INT64(4, ElementType.INT64, 8, 1),
    UINT8(50, ElementType.UINT8, 1, 1),
    UINT16(51, ElementType.UINT16, 2, 1),
    UINT32(52, ElementType.UINT32, 4, 1),
    UINT64(54, ElementType.UINT64, 8, 1),
    FLOAT32(5, ElementType.FLOAT32, 4, 1),
    FLOAT64(6, ElementType.FLOAT64, 8, 1),
    /** C's {@code long double}, which is read as float64. */
    FLOAT128(7, ElementType.FLOAT64, 16, 1),
    /** Read as float32, with a last axis of 2. */
    COMPLEX64(10, ElementType.FLOAT32, 4, 2),
    /** Read as float64, with a last axis of 2. */
    COMPLEX128(11, ElementType.FLOAT64, 8, 2),
    STRING(9, ElementType.TEXT, 1, 1);

    /** The code of an attribute that is a list of strings. */
    static final int STRING_ARRAY = 12;
    /** The code of an attribute that refers to a variable. */
    static final int REFERENCE = 255;

    private static final int ADIOS2_CHAR = 55;

    private final int code;
    private final ElementType elementType;
    private final int partBytes;
    private final int parts;

    BpType(int code, ElementType elementType, int partBytes, int parts) {
        this.code = code;
        this.elementType = elementType;
        this.partBytes = partBytes;
        this.parts = parts;
    }

    /** Returns the type of the column that shows such values. */
    public ElementType elementType() {
        return elementType;
    }

    public boolean isComplex() {
        return parts == 2;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Returns the type of a code that was read from {@code in}. */
    static BpType of(int code, FieldInput in) throws DataException {
        for (BpType type : values()) {
            if (type.code == code) {
                return type;
            }
        }
        if (code == ADIOS2_CHAR) {
            return INT8;
        }
        throw in.damaged("a type has the unknown code " + code);
    }

    /** Returns the stored bytes of a number, or of each half of a complex one. */
    int partBytes() {
        return partBytes;
    }

    /** Returns the bytes of an element in the file. */
    int storedBytes() {
        return partBytes * parts;
    }

    /** Returns the bytes of an element in a column. */
    int shownBytes() {
        return elementType.bytes() * parts;
    }

    /**
     * Reads a number, or half of a complex one, as a {@code Double}, a {@code Long}, or a {@code BigInteger} past a long's
     * range. A long double that can be read in two ways is NaN.
     */
    Number number(ByteBuffer bytes) {
        return switch (this) {
            case INT8 -> (long) bytes.get();
            case INT16 -> (long) bytes.getShort();
            case INT32 -> (long) bytes.getInt();
            case INT64 -> bytes.getLong();
            case UINT8, STRING -> Byte.toUnsignedLong(bytes.get());
            case UINT16 -> Short.toUnsignedLong(bytes.getShort());
            case UINT32 -> Integer.toUnsignedLong(bytes.getInt());
            case UINT64 -> unsigned(bytes.getLong());
            case FLOAT32, COMPLEX64 -> (double) bytes.getFloat();
            case FLOAT64, COMPLEX128 -> bytes.getDouble();
            case FLOAT128 -> {
                ByteBuffer value = bytes.slice(bytes.position(), partBytes).order(bytes.order());
                yield LongDouble.of(value)
                        .map(layout -> layout.toDouble(value, 0))
                        .orElse(Double.NaN);
            }
        };
    }

    private static Number unsigned(long bits) {
        return bits >= 0 ? (Number) bits : new BigInteger(Long.toUnsignedString(bits));
    }
}
