package io.millrace.formats.internal.table;

/** What a cell holds. Kinds are bytes so that they pack into arrays, and sets of them are bit masks. */
public final class Kind {
    /** Nothing: a null, an empty cell or NaN. */
    public static final byte MISSING = 0;

    /** A word such as NA: missing among numbers, and itself among text. */
    public static final byte MARKER = 1;

    public static final byte BOOL = 2;
    public static final byte INTEGER = 3;

    /** An int64 past 2^53, where float64 no longer holds every integer. */
    static final byte WIDE = 4;

    /** An integer from 2^63 to 2^64 - 1. */
    static final byte UNSIGNED = 5;

    /** A float that shows no decimal mark. */
    static final byte FLOAT = 6;

    /** A float with a decimal point. */
    static final byte POINT = 7;

    /** A float with a decimal comma. */
    static final byte COMMA = 8;

    /** As 1,234, read with a decimal comma although it may be a thousand times that. */
    static final byte COMMA_OR_GROUPED = 9;

    /** As 1,234.5, when no thousands separator was given. It has no value. */
    static final byte GROUPED = 10;

    public static final byte TEXT = 11;

    /** A time that was written without an offset. */
    static final byte LOCAL_TIME = 12;

    static final byte ZONED_TIME = 13;
    static final int COUNT = 14;

    static final int ABSENT = 1 << MISSING | 1 << MARKER;
    static final int TIMES = 1 << LOCAL_TIME | 1 << ZONED_TIME;
    static final int LARGE = 1 << WIDE | 1 << UNSIGNED;
    static final int INTEGERS = 1 << INTEGER | LARGE;
    static final int FLOATS = 1 << FLOAT | 1 << POINT | 1 << COMMA | 1 << COMMA_OR_GROUPED;
    static final int NUMBERS = INTEGERS | FLOATS | 1 << GROUPED;

    /** The kinds whose bits are an int64. */
    static final int SIGNED = 1 << BOOL | 1 << INTEGER | 1 << WIDE | TIMES;

    /** The kinds that no numeric column holds. */
    static final int UNREAD = 1 << GROUPED | 1 << TEXT;

    /** Up to here, float64 holds every integer. */
    public static final long EXACT_INTEGERS = 1L << 53;

    private Kind() {}

    /** Tells whether a kind is a number or a bool. */
    public static boolean isNumeric(byte kind) {
        return in(kind, NUMBERS | 1 << BOOL);
    }

    static byte ofInteger(long value) {
        return value >= -EXACT_INTEGERS && value <= EXACT_INTEGERS ? INTEGER : WIDE;
    }

    /** Returns the kinds whose bits mean what those of this kind do. */
    static int storedLike(byte kind) {
        return in(kind, FLOATS) ? FLOATS : in(kind, SIGNED | ABSENT) ? SIGNED : 1 << kind;
    }

    static boolean in(byte kind, int kinds) {
        return (kinds >>> kind & 1) != 0;
    }
}
