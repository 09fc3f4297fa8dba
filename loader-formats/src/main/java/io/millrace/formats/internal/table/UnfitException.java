package io.millrace.formats.internal.table;

/** A value that no column can hold. The reader that catches it knows the place; see {@link Request#unfit}. */
public final class UnfitException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public UnfitException(String reason) {
        super(reason);
    }

    public String reason() {
        return String.valueOf(getMessage());
    }
}
