package io.millrace.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.util.Objects;

/** What the user is told about an exception, and the exit status that goes with it. */
record Failure(int status, String sentence) {
    static final int BAD_DATA = 1;
    static final int BAD_USAGE = 2;

    static Failure of(Throwable thrown) {
        String message = Advice.forCommand(Objects.requireNonNullElse(thrown.getMessage(), thrown.toString()));
        if (thrown instanceof UncheckedIOException wrapper) {
            return of(Objects.requireNonNull(wrapper.getCause()));
        }
        if (thrown instanceof IllegalArgumentException) {
            return new Failure(BAD_USAGE, message);
        }
        if (thrown instanceof FileSystemException refusal) {
            return new Failure(BAD_DATA, describe(refusal));
        }
        if (thrown instanceof IOException) {
            return new Failure(BAD_DATA, message);
        }
        if (thrown instanceof OutOfMemoryError) {
            return new Failure(
                    BAD_DATA,
                    "Java ran out of memory (" + message + "); ask for less at once, or give it more, as in"
                            + " JAVA_OPTS=-Xmx8g");
        }
        if (thrown instanceof InternalError && message.contains("unsafe memory access")) {
            return new Failure(
                    BAD_DATA,
                    "a mapped file was cut short, or its disk failed, while it was being read; try again once nothing"
                            + " else writes to it, or read it with --positional-reads");
        }
        return new Failure(
                BAD_DATA,
                "an unexpected fault stopped the command (" + thrown + "); run it again with --debug, and report what"
                        + " that prints");
    }

    private static String describe(FileSystemException e) {
        String file = e.getFile();
        if (e instanceof NoSuchFileException) {
            return file + ": " + Objects.requireNonNullElse(e.getReason(), "there is no such file or folder")
                    + "; check the path";
        }
        if (e instanceof FileAlreadyExistsException) {
            return file + " already exists; add --force to replace it, or choose another name";
        }
        if (e instanceof AccessDeniedException) {
            return file + ": permission is denied; check the permissions of it and of its folder";
        }
        if (e instanceof NotDirectoryException) {
            return file + " is not a folder; check the path";
        }
        return file + " cannot be used: "
                + Objects.requireNonNullElse(e.getReason(), e.getClass().getSimpleName())
                + "; check the path and its disk";
    }
}
