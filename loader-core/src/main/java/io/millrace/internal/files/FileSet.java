package io.millrace.internal.files;

import io.millrace.schema.DataException;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The files of a table that comes in parts, as Spark, Hive and Hugging Face lay them out. */
public final class FileSet {
    private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");
    private static final Pattern HIDDEN = Pattern.compile("\\..*|_[^=]*");
    private static final Pattern MARKER = Pattern.compile("_SUCCESS|_(common_)?metadata|_(started|committed)_\\d+");
    private static final Pattern DESCRIPTION =
            Pattern.compile("(README|LICEN[CS]E)(\\.(md|rst|txt))?|dataset_infos?\\.json");
    private static final Pattern ESCAPES = Pattern.compile("(%\\p{XDigit}{2})+");
    private static final List<String> TRANSACTION_LOGS = List.of("_delta_log", ".hoodie");
    private static final String NO_VALUE = "__HIVE_DEFAULT_PARTITION__";

    private FileSet() {}

    /** Tells whether a path is a pattern. One that exists never is. */
    public static boolean isGlob(Path path) {
        return WILDCARD.matcher(path.toString()).find() && !Files.exists(path);
    }

    /** Tells whether a file only says that a job has finished. A shell lists it with the data. */
    public static boolean isMarker(Path path) {
        return MARKER.matcher(String.valueOf(path.getFileName())).matches();
    }

    /** Returns the files and folders that match a glob, by name. {@code **} stands for any folders, or none. As in a shell,
     * a hidden name matches only a part of the glob that starts as it does.
     */
    public static List<Path> matching(Path glob) throws IOException {
        Path base = glob;
        while (base != null && isGlob(base)) {
            base = base.getParent();
        }
        Path folder = base == null ? glob.getFileSystem().getPath("") : base;
        Path pattern = base == null ? glob : glob.subpath(base.getNameCount(), glob.getNameCount());
        String text = pattern.toString().replace(glob.getFileSystem().getSeparator(), "/");
        PathMatcher matcher = glob.getFileSystem().getPathMatcher("glob:" + text.replace("**/", "{**/,}"));
        int depth = text.contains("**") ? Integer.MAX_VALUE : pattern.getNameCount();
        Predicate<Path> named = name -> Arrays.stream(text.split("/"))
                .anyMatch(part -> part.startsWith(name.toString().substring(0, 1))
                        && glob.getFileSystem().getPathMatcher("glob:" + part).matches(name));
        List<Path> found = Files.isDirectory(folder)
                ? walk(
                        folder,
                        depth,
                        name -> isVisible(name) || named.test(name),
                        path -> matcher.matches(folder.relativize(path)))
                : List.of();
        if (found.isEmpty()) {
            throw new NoSuchFileException(glob.toString(), null, "there is no such file, and none matches it");
        }
        return found;
    }

    /** Returns the files within a folder, by name, without the hidden ones and those that describe the data. */
    public static List<Path> within(Path folder) throws IOException {

        return walk(folder, Integer.MAX_VALUE, FileSet::isVisible, path -> !Files.isDirectory(path)).stream()
                .filter(path ->
                        !DESCRIPTION.matcher(String.valueOf(path.getFileName())).matches())
                .filter(path ->
                        !(path.endsWith("state.json") && Files.exists(path.resolveSibling("dataset_info.json"))))
                .toList();
    }

    /** Returns what the folders right above a file say, as {@code label=0} does. A missing value is empty. */
    public static Map<String, String> partition(Path file) {
        Deque<String> folders = new ArrayDeque<>();
        for (int index = file.getNameCount() - 2;
                index >= 0 && file.getName(index).toString().indexOf('=') > 0;
                index--) {
            folders.push(file.getName(index).toString());
        }
        Map<String, String> values = new LinkedHashMap<>();
        for (String folder : folders) {
            String[] sides = folder.split("=", 2);
            values.put(unescape(sides[0]), sides[1].equals(NO_VALUE) ? "" : unescape(sides[1]));
        }
        return values;
    }

    private static String unescape(String text) {
        return ESCAPES.matcher(text)
                .replaceAll(run -> Matcher.quoteReplacement(URLDecoder.decode(run.group(), StandardCharsets.UTF_8)));
    }

    private static boolean isVisible(Path name) {
        return !HIDDEN.matcher(name.toString()).matches();
    }

    /** Returns the wanted paths among those whose names are {@code seen}, and does not look into the folders among them. */
    private static List<Path> walk(Path folder, int depth, Predicate<Path> seen, Predicate<Path> wanted)
            throws IOException {
        for (String log : TRANSACTION_LOGS) {
            if (Files.exists(folder.resolve(log))) {
                throw new DataException(
                        folder.resolve(log) + " shows that some files beside it may hold deleted or outdated"
                                + " rows; export the table to plain Parquet files");
            }
        }
        List<Path> entries;
        try (Stream<Path> listed = Files.list(folder)) {
            entries = listed.filter(path -> seen.test(path.getFileName()))
                    .sorted()
                    .toList();
        }
        List<Path> found = new ArrayList<>();
        for (Path entry : entries) {
            if (wanted.test(entry)) {
                found.add(entry);
            } else if (depth > 1 && Files.isDirectory(entry)) {
                if (Files.isSymbolicLink(entry) && folder.toRealPath().startsWith(entry.toRealPath())) {
                    throw new DataException(entry + " is a link to a folder that it lies in; remove the link");
                }
                found.addAll(walk(entry, depth - 1, seen, wanted));
            }
        }
        return found;
    }
}
