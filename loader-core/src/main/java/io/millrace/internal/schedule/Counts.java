package io.millrace.internal.schedule;

import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads and writes the numbers in a checkpoint. Text that is no count is an {@link IllegalArgumentException}. */
final class Counts {
    private Counts() {}

    static long parse(String key, String text, long max) {
        if (!text.matches("[0-9]{1,19}") || Long.compareUnsigned(Long.parseUnsignedLong(text), max) > 0) {
            throw new IllegalArgumentException(
                    "the checkpoint has \"" + text + "\" for " + key + ", which is no count");
        }
        return Long.parseLong(text);
    }

    static List<Long> parseAll(String key, @Nullable String text, long max) {
        return text == null
                ? List.of()
                : Arrays.stream(text.split(" ", -1))
                        .map(count -> parse(key, count, max))
                        .toList();
    }

    static List<Integer> ints(String key, @Nullable String text) {
        return parseAll(key, text, Integer.MAX_VALUE).stream()
                .map(Long::intValue)
                .toList();
    }

    /** Returns a label and some counts after it, or nothing if there are none. */
    static String listed(String label, List<? extends Number> counts) {
        return counts.isEmpty() ? "" : counts.stream().map(String::valueOf).collect(Collectors.joining(" ", label, ""));
    }

    /** Returns the parts of a line that has to fit a pattern. */
    static Matcher match(Pattern pattern, String line) {
        Matcher parts = pattern.matcher(line);
        if (!parts.matches()) {
            throw new IllegalArgumentException("the checkpoint has \"" + line + "\", which is no place");
        }
        return parts;
    }
}
