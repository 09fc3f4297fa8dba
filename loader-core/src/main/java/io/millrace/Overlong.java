package io.millrace;

import java.util.Locale;

/** What packing does with a record that, with its separator, is longer than a row. */
public enum Overlong {
    /** Cuts it into pieces, so that every sample is delivered. */
    CUT,
    /** Keeps as much of its start as fills one row. No separator follows, since the record does not end there. */
    TRUNCATE,
    /** Leaves it out. */
    DROP;

    /** Returns the name in lower case, as the command takes it. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
