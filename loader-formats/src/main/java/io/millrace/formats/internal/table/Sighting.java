package io.millrace.formats.internal.table;

/**
 * A cell for a message.
 *
 * @param file the request of its file
 * @param row its row's number there
 * @param text its quoted text
 * @param order greater for one that was seen later
 */
record Sighting(Request file, long row, String text, long order) {
    /** Returns where it is, for a message about the same import. */
    String place() {
        return file.place(row);
    }
}
