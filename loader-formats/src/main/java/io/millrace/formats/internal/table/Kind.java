package io.millrace.formats.internal.table;

/** What a cell holds. Kinds are bytes so that they pack into arrays, and sets of them are bit masks. */
public final class Kind {
    /** Nothing: a null, an empty cell or NaN. */
    public static final byte MISSING = 0;
    /** A word such as NA: missing among numbers, and itself among text. */
    public static final byte MARKER = 1;

    public static final byte BOOL = 2;
    public static final byte INTEGER = 3;
    /** An integer from 2^63 to 2^64 - 1. */
    public static final byte UNSIGNED = 4;
    /** A float that shows no decimal mark. */
    public static final byte FLOAT = 5;
    /** A float with a decimal point. */
    public static final byte POINT = 6;
    /** A float with a decimal comma. */
    public static final byte COMMA = 7;
    /** As 1,234, read with a decimal comma although it may be a thousand times that. */
    public static final byte COMMA_OR_GROUPED = 8;
    /** As 1,234.5, when no thousands separator was given. It has no value. */
    public static final byte GROUPED = 9;

    public static final byte TEXT = 10;
    /** Characters that the {@link Notation} has yet to read. */
    public static final byte LITERAL = 11;
    /** Like a literal, but the file calls it a string, so it is a number only in a column that must be numeric. */
    public static final byte STRING = 12;
    /** The head of a list, whose elements follow. */
    static final byte LIST = 13;

    static final int COUNT = 14;
    static final int ABSENT = 1 << MISSING | 1 << MARKER;
    static final int FLOATS = 1 << FLOAT | 1 << POINT | 1 << COMMA | 1 << COMMA_OR_GROUPED;
    static final int NUMBERS = 1 << INTEGER | 1 << UNSIGNED | FLOATS | 1 << GROUPED;

    private Kind() {}

    public static boolean isAbsent(byte kind) {
        return in(kind, ABSENT);
    }

    /** Tells whether a kind is a number or a bool. */
    public static boolean isNumeric(byte kind) {
        return in(kind, NUMBERS | 1 << BOOL);
    }

    static boolean in(byte kind, int kinds) {
        return (kinds >>> kind & 1) != 0;
    }
}
