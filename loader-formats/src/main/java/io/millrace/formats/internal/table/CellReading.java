package io.millrace.formats.internal.table;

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
        TEXT
    }
}
