package io.millrace.schema;

import java.util.Arrays;
import java.util.Locale;

/** The type of a column's or a tensor's elements. It prints in lower case, as in {@code uint8}. */
public enum ElementType {
    INT8(1),
    UINT8(1),
    INT16(2),
    UINT16(2),
    INT32(4),
    UINT32(4),
    INT64(8),
    UINT64(8),
    /** One byte, 0 or 1. It counts as an integer. */
    BOOL(1),
    FLOAT16(2),
    BFLOAT16(2),
    FLOAT32(4),
    FLOAT64(8),
    /** A UTF-8 string of any length. */
    TEXT(1),
    /** A byte string of any length. */
    BYTES(1);

    private final int bytes;

    ElementType(int bytes) {
        this.bytes = bytes;
    }

    /** Returns the type of a name such as {@code float32}. */
    public static ElementType parse(String name) {
        for (ElementType type : values()) {
            if (type.name().equalsIgnoreCase(name)) {
                return type;
            }
        }
        throw new IllegalArgumentException("no type \"" + name + "\"; the types are " + Arrays.toString(values()));
    }

    /** Returns the bytes in one element; 1 for the strings, whose elements differ in length. */
    public int bytes() {
        return bytes;
    }

    public boolean isNumeric() {
        return this != TEXT && this != BYTES;
    }

    public boolean isFloat() {
        return this == FLOAT16 || this == BFLOAT16 || this == FLOAT32 || this == FLOAT64;
    }

    public boolean isInteger() {
        return isNumeric() && !isFloat();
    }

    /** Returns the least value of an integer type. */
    public long min() {
        return this == INT8 || this == INT16 || this == INT32 || this == INT64 ? -1L << (8 * bytes - 1) : 0;
    }

    /** Returns the greatest value of an integer type that a {@code long} can hold. */
    public long max() {
        return switch (this) {
            case BOOL -> 1;
            case UINT8, UINT16, UINT32 -> (1L << (8 * bytes)) - 1;
            default -> ~(-1L << (8 * bytes - 1));
        };
    }

    /** Tells whether a column of this type can know which of its values are missing. */
    public boolean canBeMissing() {
        return isNumeric() && this != BOOL;
    }

    /**
     * Returns the integer that stands for a missing value, as NaN does among floats: the least of a signed type, and
     * the greatest of an unsigned one (for uint64, its bits). In a column without missing values it is just a number.
     */
    public long reserved() {
        return this == UINT64 ? -1 : min() < 0 ? min() : max();
    }

    /** Tells whether every value of another type is also one of this type. */
    public boolean holds(ElementType other) {
        if (this == other || !isNumeric() || !other.isNumeric()) {
            return this == other;
        }
        return other == BOOL || (bytes > other.bytes && (isFloat() || (other.isInteger() && min() <= other.min())));
    }

    /** Returns the type for values of this type and of another: one that holds both, or else the likeliest to. */
    public ElementType widenedFor(ElementType other) {
        if (!isNumeric() || !other.isNumeric()) {
            return this == BYTES || other == BYTES ? BYTES : TEXT;
        }
        if (holds(other) || other.holds(this)) {
            return holds(other) ? this : other;
        }
        return isFloat() || other.isFloat() ? FLOAT64 : this == UINT64 || other == UINT64 ? UINT64 : INT64;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
