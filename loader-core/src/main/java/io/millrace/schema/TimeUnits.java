package io.millrace.schema;

import java.math.BigDecimal;
import java.math.MathContext;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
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
    private static final int NANO_DIGITS = 9;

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
            // A DateTimeFormatter would take several times as long as all the rest of an import.
            ParsePosition at = new ParsePosition(0);
            try {
                LocalDate date =
                        LocalDate.of(digits(text, at, "", 4), digits(text, at, "-", 2), digits(text, at, "-", 2));
                LocalTime time = at.getIndex() == text.length() ? LocalTime.MIN : timeOfDay(text, at);
                boolean zoned = at.getIndex() < text.length();
                ZoneOffset offset =
                        zoned ? ZoneOffset.of(text.substring(at.getIndex()).replace('z', 'Z')) : ZoneOffset.UTC;
                return Optional.of(new Time(date.atTime(time).toInstant(offset), zoned));
            } catch (DateTimeException e) {
                return Optional.empty();
            }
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
                    .movePointRight(NANO_DIGITS)
                    .add(BigDecimal.valueOf(instant.getNano()))
                    .divide(BigDecimal.valueOf(unit.toNanos(1)), MathContext.DECIMAL128);
        }

        private static LocalTime timeOfDay(String text, ParsePosition at) {
            int hour = digits(text, at, "Tt ", 2);
            int minute = digits(text, at, ":", 2);
            if (!text.startsWith(":", at.getIndex())) {
                return LocalTime.of(hour, minute);
            }
            int second = digits(text, at, ":", 2);
            int nanos = 0;
            if (text.startsWith(".", at.getIndex())) {
                int next = at.getIndex() + 1;
                for (int place = 0; place < NANO_DIGITS; place++) {
                    nanos = 10 * nanos + (isDigit(text, next) ? text.charAt(next++) - '0' : 0);
                }
                at.setIndex(next);
            }
            return LocalTime.of(hour, minute, second, nanos);
        }

        /** Reads one of some {@code separators}, if there are any, and then so many digits. */
        private static int digits(String text, ParsePosition at, String separators, int count) {
            int next = at.getIndex();
            boolean valid =
                    separators.isEmpty() || (next < text.length() && separators.indexOf(text.charAt(next++)) >= 0);
            int number = 0;
            for (int end = next + count; next < end; next++) {
                if (!valid || !isDigit(text, next)) {
                    throw new DateTimeException(text);
                }
                number = 10 * number + text.charAt(next) - '0';
            }
            at.setIndex(next);
            return number;
        }

        private static boolean isDigit(String text, int index) {
            return index < text.length() && text.charAt(index) >= '0' && text.charAt(index) <= '9';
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
