package io.millrace.formats.internal.table;

import com.fasterxml.jackson.core.io.NumberInput;
import io.millrace.schema.TimeUnits;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;

/**
 * Reads the numbers, bools and missing values in a table's text. What a number would not preserve, such as a leading
 * zero or a 20-digit identifier, is text. Any threads may share it.
 */
public final class Notation {
    /** Which decimal marks a table may have. {@link Survey} sees to it that a table keeps to one. */
    public enum Mark {
        POINT,
        COMMA,
        /** Either, and a comma before three digits may also separate thousands. */
        EITHER,
        /** Either, and a comma is always a decimal mark, as in files separated by semicolons. */
        EITHER_UNGROUPED
    }

    private static final List<String> DEFAULT_MARKERS =
            List.of("NA", "N/A", "n/a", "#N/A", "<NA>", "null", "NULL", "None", "\\N", "?");
    private static final Pattern GROUPED =
            Pattern.compile("[+-]?[1-9]\\d{0,2}([.,' \u00a0\u202f\u2019])\\d{3}(?:\\1\\d{3}){0,8}(?:(?!\\1)[.,]\\d+)?");
    private static final String SPACES = " \u00a0\u202f";
    private static final char MINUS_SIGN = '\u2212';
    private static final int LONGEST_WORD = "-infinity".length();
    private static final int LONG_DIGITS = 18;
    private static final int MAX_NUMBER_CHARS = 1100;
    private static final long EXACT_INTEGERS = 1L << 53;
    private static final double[] EXACT_POWERS =
            DoubleStream.iterate(1, power -> power * 10).limit(23).toArray();

    private final Mark mark;
    private final String thousands;
    private final Set<String> markers;

    private final boolean markersMayBeNumbers;
    /** What was read: its {@link Kind}, and an integer or a double's bits. */
    static final class Result {
        byte kind;
        long bits;

        private boolean set(byte newKind, long newBits) {
            kind = newKind;
            bits = newBits;
            return newKind != Kind.TEXT;
        }

        private boolean setFloat(byte newKind, double value) {
            return set(newKind, Double.doubleToRawLongBits(value));
        }
    }

    /** Takes the markers from the setting {@code missing}; {@code thousands} is empty if digits are not grouped. */
    public Notation(Request request, Mark mark, String thousands) {
        this.mark = mark;
        this.thousands = thousands.equals(" ") ? SPACES : thousands;
        markers = Set.copyOf(request.list("missing").orElse(DEFAULT_MARKERS));

        markersMayBeNumbers = markers.stream().anyMatch(marker -> marker.chars().anyMatch(Character::isDigit));
    }

    /** Returns the {@link Kind} of a literal. */
    public byte kindOf(String literal) {
        Result result = new Result();
        read(literal, true, result);
        return result.kind;
    }

    /**
     * Reads a literal if it is a plain number, and tells whether it was one. If it must be {@code numeric}, it may have
     * leading zeros.
     */
    boolean readPlain(char[] text, int from, int to, boolean numeric, Result result) {
        return number(text, from, to, numeric, result)
                && result.kind != Kind.COMMA_OR_GROUPED
                && !(markersMayBeNumbers && markers.contains(new String(text, from, to - from)));
    }

    /** Reads any literal. */
    void read(String literal, boolean numeric, Result result) {
        String word = stripBlanks(literal);
        if (word.isEmpty() || markers.contains(word)) {
            result.set(word.isEmpty() ? Kind.MISSING : Kind.MARKER, 0);
        } else if (!number(word, numeric, result)) {
            other(word, result);
        }
    }

    /** Reads a string, which is text unless it stands for a number that JSON cannot write, or for a missing one. */
    void readString(String string, Result result) {
        if (string.equals("NaN") || string.equals("Infinity") || string.equals("-Infinity")) {
            other(string, result);
        } else {
            result.set(string.isEmpty() || markers.contains(string) ? Kind.MARKER : Kind.TEXT, 0);
        }
    }

    /**
     * Reads a time, or if {@code counts} are taken, also a plain number. It tells whether the unit is fine enough; if not,
     * the result is text.
     */
    boolean readTime(String literal, TimeUnit unit, boolean counts, Result result) {
        String word = stripBlanks(literal);
        Optional<TimeUnits.Time> time = TimeUnits.Time.parse(word);
        if (time.isEmpty()) {
            read(word.equals("NaT") ? "" : word, true, result);
            if (!counts && !Kind.in(result.kind, Kind.ABSENT)) {
                result.set(Kind.TEXT, 0);
            }
            return true;
        }
        OptionalLong count = time.get().exactlyIn(unit);
        byte kind = time.get().zoned() ? Kind.ZONED_TIME : Kind.LOCAL_TIME;
        result.set(count.isPresent() ? kind : Kind.TEXT, count.orElse(0));
        return count.isPresent() || counts || unit == TimeUnit.NANOSECONDS;
    }

    private boolean number(String literal, boolean numeric, Result result) {
        return literal.length() <= MAX_NUMBER_CHARS
                && number(literal.toCharArray(), 0, literal.length(), numeric, result);
    }

    private boolean number(char[] text, int from, int to, boolean numeric, Result result) {
        boolean negative = text[from] == '-';
        int first = negative || text[from] == '+' ? from + 1 : from;
        int at = first;
        long digits = 0;
        for (; at < to && isDigit(text[at]); at++) {
            digits = digits * 10 + (text[at] - '0');
        }
        int whole = at - first;
        if ((whole > 1 && text[first] == '0' && !numeric) || to - from > MAX_NUMBER_CHARS) {
            return false;
        }
        if (at == to && whole > 0) {
            return whole <= LONG_DIGITS
                    ? result.set(Kind.ofInteger(digits), negative ? -digits : digits)
                    : longInteger(new String(text, from, to - from), result);
        }
        byte kind = Kind.FLOAT;
        int fraction = 0;
        if (at < to && (text[at] == '.' ? mark != Mark.COMMA : text[at] == ',' && mark != Mark.POINT)) {
            kind = text[at] == '.' ? Kind.POINT : Kind.COMMA;
            int fractionStart = ++at;
            for (; at < to && isDigit(text[at]); at++) {
                digits = digits * 10 + (text[at] - '0');
            }
            fraction = at - fractionStart;
        }
        if (whole + fraction == 0 || (at < to && !isExponent(text, at, to))) {
            return false;
        }
        if (kind == Kind.COMMA
                && mark == Mark.EITHER
                && fraction == 3
                && at == to
                && whole >= 1
                && whole <= 3
                && text[first] != '0') {
            kind = Kind.COMMA_OR_GROUPED;
        }
        if (at == to && whole + fraction <= LONG_DIGITS && digits <= EXACT_INTEGERS) {
            // Both operands are exact, so the quotient is correctly rounded.
            double value = (double) digits / EXACT_POWERS[fraction];
            return result.setFloat(kind, negative ? -value : value);
        }
        double value = kind == Kind.FLOAT || kind == Kind.POINT
                ? NumberInput.parseDouble(text, from, to - from, true)
                : NumberInput.parseDouble(new String(text, from, to - from).replace(',', '.'), true);
        return Double.isFinite(value) && (value != 0 || digits == 0) && result.setFloat(kind, value);
    }

    private static boolean longInteger(String literal, Result result) {
        BigInteger value = new BigInteger(literal);
        if (value.bitLength() < Long.SIZE) {
            return result.set(Kind.ofInteger(value.longValue()), value.longValue());
        }
        return value.signum() > 0 && value.bitLength() == Long.SIZE && result.set(Kind.UNSIGNED, value.longValue());
    }

    /** Reads what is no plain number. */
    private void other(String word, Result result) {
        result.set(Kind.TEXT, 0);
        if (word.charAt(0) == MINUS_SIGN) {
            number("-" + word.substring(1), false, result);
        } else if (isDigit(word.charAt(word.length() - 1))) {
            grouped(word, result);
        } else {
            switch (word.length() > LONGEST_WORD ? "" : word.toLowerCase(Locale.ROOT)) {
                case "true" -> result.set(Kind.BOOL, 1);
                case "false" -> result.set(Kind.BOOL, 0);
                case "nan", "-nan" -> result.set(Kind.MISSING, 0);
                case "inf", "+inf", "infinity", "+infinity" -> result.setFloat(Kind.FLOAT, Double.POSITIVE_INFINITY);
                case "-inf", "-infinity" -> result.setFloat(Kind.FLOAT, Double.NEGATIVE_INFINITY);
                default -> {}
            }
        }
    }

    private void grouped(String literal, Result result) {
        Matcher groups = GROUPED.matcher(literal);
        if (!groups.matches()) {
            return;
        }
        if (thousands.contains(groups.group(1))) {
            number(literal.replace(groups.group(1), ""), false, result);
        } else {
            result.set(Kind.GROUPED, 0);
        }
    }

    private static boolean isExponent(char[] text, int from, int to) {
        int first = from + 1 < to && (text[from + 1] == '-' || text[from + 1] == '+') ? from + 2 : from + 1;
        int at = first;
        while (at < to && isDigit(text[at])) {
            at++;
        }
        return (text[from] == 'e' || text[from] == 'E') && at == to && at > first;
    }

    private static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    private static String stripBlanks(String text) {
        int from = 0;
        int to = text.length();
        while (from < to && isBlank(text.charAt(from))) {
            from++;
        }
        while (from < to && isBlank(text.charAt(to - 1))) {
            to--;
        }
        return text.substring(from, to);
    }

    private static boolean isBlank(char c) {
        return c == ' ' || c == '\t';
    }
}
