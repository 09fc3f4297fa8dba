package io.millrace.formats.cntk;

import io.millrace.schema.DataException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * A stretch of a configuration, with comments left out and included files put in.
 *
 * @param text the characters
 * @param places what messages call each line of the whole configuration
 * @param firstLine the index in {@code places} of the line on which the text starts
 */
record ConfigText(String text, List<String> places, int firstLine) {
    static final int MAX_CHARS = 1 << 20;

    private static final int MAX_FILES = 100;
    private static final String INCLUDE = "include=";

    /** Returns text that is no file's, such as a setting. */
    static ConfigText of(String text, String place) {
        return new ConfigText(text, List.of(place), 0);
    }

    static ConfigText read(Path file, Function<String, Path> paths) throws IOException {
        StringBuilder text = new StringBuilder();
        List<String> places = new ArrayList<>();
        append(file, paths, text, places, new HashSet<>());
        return new ConfigText(text.toString(), places.isEmpty() ? List.of(file.toString()) : places, 0);
    }

    /** Returns other text that messages place where this is. */
    ConfigText with(String other) {
        return new ConfigText(other, places, firstLine);
    }

    /** Returns a part that starts some lines further on. */
    ConfigText part(int from, int to, int linesOn) {
        return new ConfigText(text.substring(from, to).stripTrailing(), places, firstLine + linesOn);
    }

    DataException error(String fault) {
        return new DataException(place() + ": " + fault);
    }

    /** Returns the file that a name in this text stands for. As in CNTK, it is relative to the working folder. */
    Path existingFile(String name, Function<String, Path> paths) throws DataException {
        Path path;
        try {
            path = paths.apply(name);
        } catch (InvalidPathException e) {
            throw error("\"" + name + "\" cannot be a file's name");
        }
        if (!Files.isRegularFile(path)) {
            throw error("there is no file " + path.toAbsolutePath()
                    + (path.isAbsolute() ? "" : "; as in CNTK, a relative path starts at the working folder"));
        }
        return path;
    }

    private String place() {
        return places.get(Math.min(firstLine, places.size() - 1));
    }

    private static void append(
            Path file, Function<String, Path> paths, StringBuilder text, List<String> places, Set<Path> seen)
            throws IOException {
        if (!seen.add(file.toRealPath())) {
            return;
        }
        if (Files.size(file) > MAX_CHARS - text.length() || seen.size() > MAX_FILES) {
            throw new DataException(file + " takes the configuration past its limit of 1 MiB in " + MAX_FILES
                    + " files; if it is a CNTK model, open its training data instead");
        }
        String content = new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
        if (content.indexOf('\0') >= 0) {
            throw new DataException(file + " is not ASCII or UTF-8 text; if it is a configuration, save it as UTF-8");
        }
        int number = 0;
        for (String raw : content.replaceFirst("^\uFEFF", "").lines().toList()) {
            // Text pasted from a web page has no-break spaces, which would turn a key into an unknown one.
            String line = withoutComment(raw.replace('\u00a0', ' '));
            String place = file + ", line " + ++number;
            if (line.startsWith(INCLUDE)) {
                for (String name : line.substring(INCLUDE.length()).split("\\+", -1)) {
                    append(
                            of(line, place).existingFile(name.strip().replace("\"", ""), paths),
                            paths,
                            text,
                            places,
                            seen);
                }
            } else {
                text.append(line).append('\n');
                places.add(place);
            }
        }
    }

    /** Only a line's first # can start a comment, and only at its start or after white space. */
    private static String withoutComment(String line) {
        int hash = line.indexOf('#');
        return hash == 0 || (hash > 0 && Character.isWhitespace(line.charAt(hash - 1)))
                ? line.substring(0, hash)
                : line;
    }
}
