package io.millrace.formats.internal.table;

import io.millrace.schema.DataException;

/**
 * A cell for a message.
 *
 * @param file the request of its file
 * @param row its row's number there
 * @param column the name of its column
 * @param text its quoted text
 * @param order greater for one that was seen later
 */
record Sighting(Request file, long row, String column, String text, long order) {
    /** Returns where it is, for a message about the same import. */
    String place() {
        return file.place(row);
    }

    /** Returns an error that goes on to say {@code what} of its text. */
    DataException fault(String what) {
        return file.fault(row, column, text + " " + what);
    }
}
