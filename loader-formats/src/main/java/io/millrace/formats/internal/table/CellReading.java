package io.millrace.formats.internal.table;

import java.nio.charset.StandardCharsets;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * How the literals and strings of a column are taken in. Only a column that is known to be text keeps them. Any other
 * reads them as numbers at once, and a word among those calls for a new pass.
 *
 * @param notation how numbers are written
 * @param form what the cells become
 * @param clock the unit in which times are counted, if the column is to have any
 */
record CellReading(Notation notation, Form form, @Nullable TimeUnit clock) {
    enum Form {
        /** Numbers, unless a literal shows that the column is text. */
        INFERRED,
        /** Numbers, even from strings and with leading zeros. */
        NUMBERS,
        TEXT,
        /** Text that has had numbers among it, which are therefore told apart. */
        MIXED_TEXT,
        /** Text that has been nothing but words such as NA, so that a number would change its type. */
        MARKERS
    }

    /** Reads a literal if it is a plain number, which is quick, and tells whether it was one. */
    boolean readPlain(char[] utf8, int from, int to, Notation.Result result) {
        return clock == null && notation.readPlain(utf8, from, to, form == Form.NUMBERS, result);
    }

    /** Reads any literal or string, and tells whether the column's present form will do for it. */
    boolean read(String word, boolean literal, Notation.Result result) {
        if (clock != null) {
            return notation.readTime(word, clock, form == Form.NUMBERS, result);
        }
        if (literal || form == Form.NUMBERS) {
            notation.read(word, form == Form.NUMBERS, result);
        } else {
            notation.readString(word, result);
        }
        return true;
    }

    /** Returns the kind of a literal that is kept as text, as far as that could still matter. */
    byte kindInText(char[] utf8, int from, int to, Notation.Result result) {
        if (form == Form.MARKERS || (form == Form.MIXED_TEXT && from == to)) {
            read(TextFile.decode(utf8, from, to), true, result);
            return result.kind;
        }
        return form == Form.MIXED_TEXT && readPlain(utf8, from, to, result) ? result.kind : Kind.TEXT;
    }

    /** Returns the kind of a string that is kept as text, as far as that could still matter. */
    byte kindInText(byte[] utf8, int offset, int length, Notation.Result result) {
        if (form != Form.MARKERS) {
            return Kind.TEXT;
        }
        read(new String(utf8, offset, length, StandardCharsets.UTF_8), false, result);
        return result.kind;
    }

    boolean keepsText() {
        return form != Form.INFERRED && form != Form.NUMBERS;
    }
}
