package io.millrace.cli;

import io.millrace.Extent;
import io.millrace.ReadOptions;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options for data at a URL. */
final class CacheOptions {
    private static final int ORDER = 120;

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

    ReadOptions addTo(ReadOptions options) {
        ReadOptions cached = folder == null ? options : options.withCache(folder);
        return size == null ? cached : cached.withCacheSize(bytes(size));
    }

    private static long bytes(String text) {
        try {
            Extent size = Extent.parse(text.matches("\\d+") ? text + "B" : text);
            if (size.unit() == Extent.Unit.BYTES) {
                return size.amount();
            }
        } catch (IllegalArgumentException e) {
            // Its message speaks of shuffle windows, so the one below replaces it.
        }
        throw new IllegalArgumentException(
                "--cache-size takes a number of bytes, or a size such as 500MB or 40GiB, not " + text);
    }
}
