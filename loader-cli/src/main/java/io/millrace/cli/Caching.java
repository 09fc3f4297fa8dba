package io.millrace.cli;

import io.millrace.Dataset;
import io.millrace.Extent;
import io.millrace.ReadOptions;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options for data at a URL, and what tells a URL from a path. */
final class Caching {
    private static final int ORDER = 120;
    private static final Pattern URL = Pattern.compile("(?i)(https?|s3)://.*", Pattern.DOTALL);

    @Option(
            names = "--cache",
            paramLabel = "FOLDER",
            order = ORDER,
            description = "URLs: where fetched data is kept (default: the temporary folder).")
    @Nullable
    Path folder;

    @Option(
            names = "--cache-size",
            paramLabel = "SIZE",
            order = ORDER + 1,
            description = "URLs: the most disk that the cache takes (default 16GiB).")
    @Nullable
    String size;

    static boolean isUrl(String input) {
        return URL.matcher(input).matches();
    }

    /** Returns a message without the passwords and queries of the URLs in it, which an argument may have put there. */
    static String withoutSecrets(String message) {
        return message.replaceAll("(://?)[^\\s/]*@", "$1").replaceAll("(://?[^\\s?]*)\\?[^\\s']*", "$1");
    }

    /** Opens a URL or a path. */
    Dataset open(String input, ReadOptions options) throws IOException {
        ReadOptions placed = folder == null ? options : options.withCache(folder);
        ReadOptions sized = size == null ? placed : placed.withCacheSize(bytes(size));
        return isUrl(input) ? Dataset.open(url(input), sized) : Dataset.open(Path.of(input), options);
    }

    /** A bucket's keys are taken as they are written, as its own tools take them. */
    private static URI url(String input) {
        try {
            String[] parts = input.split("://|(?=/)", 3);
            return parts[0].equalsIgnoreCase("s3") && parts.length == 3
                    ? new URI(parts[0], parts[1], parts[2], null, null)
                    : new URI(input);
        } catch (URISyntaxException e) {
            // The exception quotes the URL.
            throw new IllegalArgumentException("the URL is malformed at character " + (e.getIndex() + 1) + " ("
                    + e.getReason() + "); percent-encode special characters, as %20 for a space");
        }
    }

    private static long bytes(String text) {
        try {
            Extent size = Extent.parse(text.matches("\\d+") ? text + "B" : text);
            if (size.unit() == Extent.Unit.BYTES) {
                return size.amount();
            }
        } catch (IllegalArgumentException e) {
            // Its words are about windows.
        }
        throw new IllegalArgumentException(
                "--cache-size takes a number of bytes, or a size such as 500MB or 40GiB, not " + text);
    }
}
