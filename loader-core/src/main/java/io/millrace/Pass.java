package io.millrace;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Consumer;

/** One pass over a dataset in file order, for callers that report damage as a checked exception. */
final class Pass {
    private Pass() {}

    static void over(Dataset data, Consumer<Cursor> eachRecord) throws IOException {
        try {
            for (Cursor cursor = data.cursor(); cursor.next(); ) {
                eachRecord.accept(cursor);
            }
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }
}
