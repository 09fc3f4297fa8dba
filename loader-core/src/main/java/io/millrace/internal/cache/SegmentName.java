package io.millrace.internal.cache;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a file of the cache is called, which tells what it is charged without opening it.
 *
 * @param id a log segment's number, or the key of the file that it is a copy of
 * @param capacity its room for data
 */
record SegmentName(boolean isLog, long id, long capacity) {
    private static final Pattern TEXT = Pattern.compile("(log|copy)-([0-9a-f]{16})-(\\d{1,18})");
    private static final int DATA_PER_JOURNAL_BYTE = 256;
    private static final int DISK_BLOCK_BYTES = 4096;

    /** Lists a cache's segments, by id. */
    static List<SegmentName> list(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> TEXT.matcher(file.getFileName().toString()))
                    .filter(Matcher::matches)
                    .map(name -> new SegmentName(
                            name.group(1).equals("log"),
                            HexFormat.fromHexDigitsToLong(name.group(2)),
                            Long.parseLong(name.group(3))))
                    .sorted(Comparator.comparingLong(SegmentName::id))
                    .toList();
        }
    }

    /** Returns the most disk that a segment of some capacity takes, with its journal. */
    static long charge(long capacity) {
        return ((capacity + capacity / DATA_PER_JOURNAL_BYTE) / DISK_BLOCK_BYTES + 2) * DISK_BLOCK_BYTES;
    }

    long charge() {
        return charge(capacity);
    }

    Path in(Path folder) {
        return folder.resolve((isLog ? "log-" : "copy-") + HexFormat.of().toHexDigits(id) + "-" + capacity);
    }
}
