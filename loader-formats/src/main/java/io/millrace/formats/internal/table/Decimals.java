package io.millrace.formats.internal.table;

import io.millrace.schema.ElementType;
import java.math.BigDecimal;

/** The rule for a column of decimals: it holds numbers while they lose no digit, and otherwise falls back on text. */
public final class Decimals {
    private static final int DIGITS_THAT_FLOAT64_KEEPS = 15;
    private static final int MAX_SCALE = 1000;

    private Decimals() {}

    /** Returns the type to declare. For one that the user has fixed it is text, which is then read as that. */
    public static ElementType type(String column, int scale, Request request) {
        if (request.fallsBack(column) || request.type(column).isPresent()) {
            return ElementType.TEXT;
        }
        return scale <= 0 ? ElementType.INT64 : ElementType.FLOAT64;
    }

    /** Adds a value to cells of the {@link #type} that was declared. */
    public static void add(BigDecimal value, ElementType type, Cells cells) {
        if (Math.abs((long) value.scale()) > MAX_SCALE) {
            throw new UnfitException("its decimals have a scale of " + value.scale());
        }
        if (type == ElementType.TEXT) {
            cells.addString(value.toPlainString());
            return;
        }
        boolean fits = type == ElementType.INT64
                ? value.toBigInteger().bitLength() < Long.SIZE
                : value.precision() <= DIGITS_THAT_FLOAT64_KEEPS
                        || value.stripTrailingZeros().precision() <= DIGITS_THAT_FLOAT64_KEEPS;
        if (!fits) {
            cells.fallBack();
        }
        if (type == ElementType.INT64) {
            cells.addInteger(value.longValue());
        } else {
            cells.addFloat(Kind.FLOAT, value.doubleValue());
        }
    }
}
