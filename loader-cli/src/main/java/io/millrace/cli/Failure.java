package io.millrace.cli;

import io.millrace.schema.DataException;
import io.millrace.schema.Remedy;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;

/** What the user is told about an exception, and the exit status that goes with it. */
record Failure(int status, List<String> lines) {
    static final int BAD_DATA = 1;
    static final int BAD_USAGE = 2;

    Failure(int status, String sentence) {
        this(status, List.of(sentence));
    }

    static Failure of(Throwable thrown) {
        if (thrown instanceof UncheckedIOException wrapper) {
            return of(Objects.requireNonNull(wrapper.getCause()));
        }
        String message = Objects.requireNonNullElse(thrown.getMessage(), thrown.toString());
        for (Remedy remedy : Remedy.of(thrown)) {
            message = reword(message, remedy);
        }
        if (thrown instanceof IllegalArgumentException) {
            return new Failure(BAD_USAGE, message);
        }
        if (thrown instanceof FileSystemException refusal) {
            return new Failure(BAD_DATA, describe(refusal));
        }
        if (thrown instanceof DataException && thrown.getSuppressed().length > 1) { // It has a line for each fault.
            return new Failure(BAD_DATA, message.lines().toList());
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

    /** Says what to type, where the library says what to call. */
    private static String reword(String message, Remedy remedy) {
        int at = message.lastIndexOf(remedy.toString());
        UnaryOperator<String> instead = words -> at < 0
                ? message
                : message.substring(0, at)
                        + words
                        + message.substring(at + remedy.toString().length());
        return switch (remedy) {
            case FIT_CATEGORIES ->
                instead.apply(
                        "number the categories with category(COLUMN,from=TRAINING_DATA) or"
                                + " onehot(COLUMN,NAME,NAME...), or give a column of digits a numeric type with --type COLUMN=TYPE");
            case MAKE_DENSE -> instead.apply("write dense(COLUMN)");
            case RECONSIDER_CHANNELS_FIRST -> instead.apply("chw");
            case GIVE_ONE_HOT_RANGE -> instead.apply("write onehot(COLUMN,MIN,MAX) or onehot(COLUMN,observed)");
            case ALLOW_NEW_WEIGHTS -> instead.apply("add --new-weights");
            case TRUNCATE -> instead.apply("add --truncate N");
            case HANDLE_MISSING_IN_FIELD ->
                instead.apply("replace them with fill(COLUMN,VALUE), keep them as NaN with missing(COLUMN), or leave"
                        + " their records out with --where");
            case HANDLE_MISSING_IN_DATASET ->
                instead.apply("replace them with --fill COLUMN=VALUE, or keep them as NaN with --allow-missing COLUMN");
            case MATCH_CLASSES -> instead.apply("add --like with a dataset that has all the classes");
            case MATCH_UNITS ->
                instead.apply("write both with one unit, or if one has none, give it the other's with --like");
            case MATCH_TYPES -> instead.apply("give them one type with --type COLUMN=TYPE");
            case MATCH_NAMES -> instead.apply("make their columns alike first, or in a mix add one with --constant");
            case MATCH_COLUMNS -> message;
            case READ_AS_TIME -> instead.apply("add --type COLUMN=timestamp");
            case MAKE_ROOM_FOR_MISSING -> instead.apply("give it a wider type, or text, with --type COLUMN=TYPE");
            case SKIP_BAD -> instead.apply("leave bad records out with --skip-bad");
            case GIVE_FORMAT -> instead.apply("--format");
            case GIVE_TYPE -> message + " (a type is given as --type COLUMN=TYPE)";
            case GIVE_SETTING -> message + " (a setting is given as --set NAME=VALUE)";
        };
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
            return file + ": permission is denied; "
                    + Objects.requireNonNullElse(e.getReason(), "check the permissions of it and of its folder");
        }
        if (e instanceof NotDirectoryException) {
            return file + " is not a folder; check the path";
        }
        return file + " cannot be used: "
                + Objects.requireNonNullElse(e.getReason(), e.getClass().getSimpleName())
                + "; check the path and its disk";
    }
}
