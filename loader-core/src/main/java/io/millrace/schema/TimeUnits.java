package io.millrace.schema;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The {@linkplain Column#unit units} of times. Columns can be combined only if theirs are worded alike. */
public final class TimeUnits {
    private static final Pattern SINCE_EPOCH = Pattern.compile("(\\w+) since 1970-01-01( UTC)?");

    /** What a date or a timestamp counts since the start of 1970: on a local clock, or in UTC if it is {@code zoned}. */
    public record Clock(TimeUnit unit, boolean zoned) {
        /** Returns the clock of a column of dates or timestamps. */
        public static Optional<Clock> of(Column column) {
            Matcher words = SINCE_EPOCH.matcher(column.unit().orElse(""));
            return Arrays.stream(TimeUnit.values())
                    .filter(unit -> words.matches() && duration(unit).equals(words.group(1)))
                    .findFirst()
                    .map(unit -> new Clock(unit, words.group(2) != null));
        }

        /** Returns the words for a column's unit. */
        @Override
        public String toString() {
            return zoned ? instant(unit) : local(unit);
        }
    }

    /** A time since the start of 1970, which is in UTC if its text was {@code zoned}. */
    public record Time(Instant instant, boolean zoned) {
        /** Reads an ISO 8601 date, or a date and a time with or without an offset. A space may stand for the T. */
        public static Optional<Time> parse(String text) {
            return parse(text.toCharArray(), 0, text.length());
        }

        /** Does the same for the chars {@code from} to {@code to} (exclusive). */
        public static Optional<Time> parse(char[] text, int from, int to) {
            return TimeParser.parse(text, from, to);
        }

        /** Counts it in a unit, if it is a whole number of them that int64 holds. */
        public OptionalLong exactlyIn(TimeUnit unit) {
            long seconds = instant.getEpochSecond();
            long perSecond = unit.convert(1, TimeUnit.SECONDS);
            if (instant.getNano() % unit.toNanos(1) != 0 || (perSecond == 0 && seconds % unit.toSeconds(1) != 0)) {
                return OptionalLong.empty();
            }
            long count = unit.convert(Duration.ofSeconds(seconds, instant.getNano()));
            return count == Long.MIN_VALUE || count == Long.MAX_VALUE ? OptionalLong.empty() : OptionalLong.of(count);
        }

        /** Counts it in a unit. The count has a fraction if the time lies between two of them. */
        public BigDecimal in(TimeUnit unit) {
            return BigDecimal.valueOf(instant.getEpochSecond())
                    .movePointRight(TimeParser.NANO_DIGITS)
                    .add(BigDecimal.valueOf(instant.getNano()))
                    .divide(BigDecimal.valueOf(unit.toNanos(1)), MathContext.DECIMAL128);
        }
    }

    private TimeUnits() {}

    public static String duration(TimeUnit unit) {
        return unit.name().toLowerCase(Locale.ROOT);
    }

    public static String timeOfDay(TimeUnit unit) {
        return duration(unit) + " since midnight";
    }

    /** Returns the unit of a date, or of a timestamp with no time zone. */
    public static String local(TimeUnit unit) {
        return duration(unit) + " since 1970-01-01";
    }

    public static String instant(TimeUnit unit) {
        return local(unit) + " UTC";
    }
}
