package io.millrace.internal.mill;

import io.millrace.schema.DataException;
import io.millrace.source.DataFile;

/** Words the error for a damaged part of a file. */
final class Damage {
    private Damage() {}

    static DataException in(DataFile file, String part, String evidence) {
        return new DataException(file + ": " + part + " " + evidence
                + "; the file is damaged, so restore it from a copy or run `millrace recover` on it");
    }
}
