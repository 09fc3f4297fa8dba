package io.millrace.formats.cntk;

import io.millrace.schema.DataException;
import java.math.BigInteger;
import java.util.Set;

/**
 * A key's value with its variables replaced and its quotes removed.
 *
 * @param key the key, for messages
 * @param source the value and its place
 */
record ConfigValue(String key, ConfigText source) {
    private static final Set<String> TRUE = Set.of("true", "True", "TRUE", "t", "T", "1");
    private static final Set<String> FALSE = Set.of("false", "False", "FALSE", "f", "F", "0", "");

    String text() {
        return source.text();
    }

    boolean is(String word) {
        return text().equalsIgnoreCase(word);
    }

    boolean asBoolean() throws DataException {
        if (!TRUE.contains(text()) && !FALSE.contains(text())) {
            throw error("must be true or false");
        }
        return TRUE.contains(text());
    }

    /** Returns a whole number, and {@code ceiling} for any above that. */
    long asCount(long ceiling) throws DataException {
        return asUnsigned().min(BigInteger.valueOf(ceiling)).longValue();
    }

    BigInteger asUnsigned() throws DataException {
        if (!text().matches("\\+?[0-9]{1,20}")) {
            throw error("must be a whole number, 0 or more, in plain digits");
        }
        return new BigInteger(text());
    }

    DataException error(String fault) {
        return source.error(key + " is \"" + text() + "\", but " + fault);
    }
}
