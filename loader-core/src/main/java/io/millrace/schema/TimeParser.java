package io.millrace.schema;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Optional;

/** Reads ISO 8601 times. A {@code DateTimeFormatter} would take several times as long as all the rest of an import. */
final class TimeParser {
    static final int NANO_DIGITS = 9;

    // Where each part of 2024-03-01T12:30:05.25 ends.
    private static final int YEAR = 4;
    private static final int MONTH = 7;
    private static final int DAY = 10;
    private static final int HOUR = 13;
    private static final int MINUTE = 16;
    private static final int SECOND = 19;

    /** Stands for digits that are none. It makes any part negative. */
    private static final int INVALID = -10_000;

    private TimeParser() {}

    static Optional<TimeUnits.Time> parse(char[] text, int from, int to) {
        if (to - from < DAY || text[from + YEAR] != '-' || text[from + MONTH] != '-') {
            return Optional.empty();
        }
        int at = from + DAY;
        int hour = 0;
        int minute = 0;
        int second = 0;
        int nanos = 0;
        if (at < to) {
            if (to - from < MINUTE
                    || (text[at] != 'T' && text[at] != ' ' && text[at] != 't')
                    || text[from + HOUR] != ':') {
                return Optional.empty();
            }
            hour = pairBefore(text, from + HOUR);
            at = from + MINUTE;
            minute = pairBefore(text, at);
            if (to - from >= SECOND && text[at] == ':') {
                at = from + SECOND;
                second = pairBefore(text, at);
                if (at < to && text[at] == '.') {
                    at++;
                    for (int place = 0; place < NANO_DIGITS; place++) {
                        nanos = 10 * nanos + (at < to && text[at] >= '0' && text[at] <= '9' ? text[at++] - '0' : 0);
                    }
                }
            }
        }
        int year = 100 * pairBefore(text, from + YEAR - 2) + pairBefore(text, from + YEAR);
        try {
            ZoneOffset offset =
                    at == to ? ZoneOffset.UTC : ZoneOffset.of(new String(text, at, to - at).replace('z', 'Z'));
            long seconds = LocalDate.of(year, pairBefore(text, from + MONTH), pairBefore(text, from + DAY))
                    .toEpochSecond(LocalTime.of(hour, minute, second), offset);
            return year < 0
                    ? Optional.empty()
                    : Optional.of(new TimeUnits.Time(Instant.ofEpochSecond(seconds, nanos), at < to));
        } catch (DateTimeException e) {
            return Optional.empty();
        }
    }

    /** Returns the number that the two digits before an index make. */
    private static int pairBefore(char[] text, int end) {
        int tens = text[end - 2] - '0';
        int ones = text[end - 1] - '0';
        return (tens | ones | (9 - tens) | (9 - ones)) < 0 ? INVALID : 10 * tens + ones;
    }
}
