package io.millrace.cli;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The numbers from {@code from} up to but excluding {@code to}, written {@code A:B}. Either may be left out. */
record Range(long from, long to) {
    private static final long OPEN = Long.MAX_VALUE;
    private static final Pattern TEXT = Pattern.compile("([0-9]{0,18}):([0-9]{0,18})");

    static final Range ALL = new Range(0, OPEN);

    static Range parse(String text) {
        Matcher ends = TEXT.matcher(text);
        if (!ends.matches()) {
            throw new IllegalArgumentException("a range is A:B, which counts from 0 and excludes B, not " + text);
        }
        Range range = new Range(
                Long.parseLong("0" + ends.group(1)), ends.group(2).isEmpty() ? OPEN : Long.parseLong(ends.group(2)));
        if (range.to < range.from) {
            throw new IllegalArgumentException("the range " + text + " ends before it starts");
        }
        return range;
    }

    /** Returns this range of the {@code count} things that {@code owner} has, with an open end closed. */
    Range within(long count, String things, Object owner) {
        if (from > count || (to != OPEN && to > count)) {
            throw new IllegalArgumentException(owner + " has " + count + " " + things + ", so " + from + ":"
                    + (to == OPEN ? "" : to) + " goes past its end; choose a range within 0:" + count);
        }
        return new Range(from, Math.min(to, count));
    }
}
