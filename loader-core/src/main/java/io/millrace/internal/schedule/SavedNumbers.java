package io.millrace.internal.schedule;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The numbers in one line of a checkpoint. Text that does not fit is an {@link IllegalArgumentException}. */
record SavedNumbers(MatchResult groups) {
    /** Compiles a regular expression in which {@code #} is a group of one number, and {@code ##} one of several. */
    static Pattern pattern(String regex) {
        return Pattern.compile(regex.replace("##", "([\\d ]+)").replace("#", "(\\d+)"));
    }

    static SavedNumbers match(Pattern pattern, String line) {
        Matcher matcher = pattern.matcher(line);
        if (!matcher.matches()) {
            throw new IllegalArgumentException("the checkpoint has \"" + line + "\", which this release cannot read");
        }
        return new SavedNumbers(matcher);
    }

    /** Parses one number, which may be malformed or too large. */
    static <N extends Number> N number(String word, Function<String, N> parser) {
        try {
            return parser.apply(word);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("the checkpoint has the bad number \"" + word + "\"", e);
        }
    }

    /** Returns a label and some numbers after it, or nothing if there are none. */
    static String listed(String label, List<? extends Number> numbers) {
        return numbers.isEmpty()
                ? ""
                : numbers.stream().map(String::valueOf).collect(Collectors.joining(" ", label, ""));
    }

    boolean has(int group) {
        return groups.group(group) != null;
    }

    /** Returns a group's number, or 0 if it is left out. */
    long one(int group) {
        return has(group) ? number(groups.group(group), Long::valueOf) : 0;
    }

    List<Long> longs(int group) {
        return words(group).map(word -> number(word, Long::valueOf)).toList();
    }

    List<Integer> ints(int group) {
        return words(group).map(word -> number(word, Integer::valueOf)).toList();
    }

    private Stream<String> words(int group) {
        return has(group) ? Arrays.stream(groups.group(group).split(" ", -1)) : Stream.empty();
    }
}
