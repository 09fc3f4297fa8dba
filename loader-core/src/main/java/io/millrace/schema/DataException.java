package io.millrace.schema;

import java.io.IOException;

/** Data that is damaged, unsupported or unfit for its use. The message gives the place and the next step. */
public final class DataException extends IOException {
    private static final long serialVersionUID = 1;

    public DataException(String message) {
        super(message);
    }

    public DataException(String message, Throwable cause) {
        super(message, cause);
    }
}
