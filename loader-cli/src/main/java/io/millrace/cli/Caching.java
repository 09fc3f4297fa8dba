package io.millrace.cli;

import io.millrace.Dataset;
import io.millrace.Extent;
import io.millrace.ReadOptions;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options for data at a URL, and what tells a URL from a path. */
final class Caching {
    private static final int ORDER = 120;
    private static final Pattern URL = Pattern.compile("(?i)(?!file:)[a-z][a-z0-9]+://.*", Pattern.DOTALL);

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

    /** Adds these options to others. */
    ReadOptions placed(ReadOptions options) {
        ReadOptions placed = folder == null ? options : options.withCache(folder);
        return size == null ? placed : placed.withCacheSize(bytes(size));
    }

    /** Opens paths and URLs as one dataset. */
    static Dataset open(List<String> inputs, ReadOptions options) throws IOException {
        if (inputs.stream().noneMatch(Caching::isUrl)) {
            return Dataset.open(inputs.stream().map(Path::of).toList(), options);
        }
        List<Dataset> parts = new ArrayList<>();
        try {
            for (String input : inputs) {
                parts.add(isUrl(input) ? Dataset.open(url(input), options) : Dataset.open(Path.of(input), options));
            }
            return parts.size() == 1 ? parts.get(0) : Dataset.concat(parts).owning(parts);
        } catch (IOException | RuntimeException e) {
            CloseHelper.quietCloseAll(parts);
            throw e;
        }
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
