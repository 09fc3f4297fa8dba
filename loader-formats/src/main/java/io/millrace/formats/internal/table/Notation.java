package io.millrace.formats.internal.table;

import com.fasterxml.jackson.core.io.NumberInput;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;

/**
 * Reads the numbers, bools and missing values in a table's text. What a number would not preserve, such as a leading
 * zero or a 20-digit identifier, is text. For one thread.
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
    private static final int MAX_NUMBER_BYTES = 1100;
    private static final long EXACT_INTEGERS = 1L << 53;
    private static final double[] EXACT_POWERS =
            DoubleStream.iterate(1, power -> power * 10).limit(23).toArray();

    private final Mark mark;
    private final String thousands;
    private final Set<String> markers;
    private final int longestMarker;
    private final boolean markersMayBeNumbers;
    private final char[] scratch = new char[MAX_NUMBER_BYTES];
    private long bits;

    /** Takes the markers from the setting {@code missing}; {@code thousands} is empty if digits are not grouped. */
    public Notation(Request request, Mark mark, String thousands) {
        this.mark = mark;
        this.thousands = thousands.equals(" ") ? SPACES : thousands;
        markers = Set.copyOf(request.list("missing").orElse(DEFAULT_MARKERS));
        longestMarker = markers.stream()
                .mapToInt(marker -> marker.getBytes(StandardCharsets.UTF_8).length)
                .max()
                .orElse(0);
        markersMayBeNumbers = markers.stream().anyMatch(marker -> marker.chars().anyMatch(Character::isDigit));
    }

    /** Returns the {@link Kind} of a literal. */
    public byte kindOf(String literal) {
        byte[] text = literal.getBytes(StandardCharsets.UTF_8);
        return read(text, 0, text.length, true);
    }

    /** Returns the value of what was last read: an integer, or a double's bits. */
    long bits() {
        return bits;
    }

    /** Reads a literal and returns its kind. If it must be {@code numeric}, leading zeros do not make it text. */
    byte read(byte[] text, int start, int end, boolean numeric) {
        int from = start;
        int to = end;
        while (from < to && isBlank(text[from])) {
            from++;
        }
        while (from < to && isBlank(text[to - 1])) {
            to--;
        }
        if (from == to) {
            return Kind.MISSING;
        }
        if (markersMayBeNumbers && isMarker(text, from, to)) {
            return Kind.MARKER;
        }
        byte kind = number(text, from, to, numeric);
        return kind != Kind.TEXT ? kind : other(text, from, to);
    }

    /** Reads a string, which is text unless it stands for a number that JSON cannot write, or for a missing one. */
    byte readString(byte[] text, int from, int to) {
        if (from == to || isMarker(text, from, to)) {
            return Kind.MARKER;
        }
        return switch (to - from > LONGEST_WORD ? "" : string(text, from, to)) {
            case "NaN", "Infinity", "-Infinity" -> other(text, from, to);
            default -> Kind.TEXT;
        };
    }

    private byte number(String literal) {
        byte[] text = literal.getBytes(StandardCharsets.UTF_8);
        return number(text, 0, text.length, false);
    }

    private byte number(byte[] text, int from, int to, boolean numeric) {
        boolean negative = text[from] == '-';
        int first = negative || text[from] == '+' ? from + 1 : from;
        int at = first;
        long digits = 0;
        for (; at < to && isDigit(text[at]); at++) {
            digits = digits * 10 + (text[at] - '0');
        }
        int whole = at - first;
        if ((whole > 1 && text[first] == '0' && !numeric) || to - from > MAX_NUMBER_BYTES) {
            return Kind.TEXT;
        }
        if (at == to && whole > 0) {
            bits = negative ? -digits : digits;
            return whole <= LONG_DIGITS ? Kind.INTEGER : longInteger(text, from, to);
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
            return Kind.TEXT;
        }
        if (at == to && whole + fraction <= LONG_DIGITS && digits <= EXACT_INTEGERS) {
            // Both operands are exact, so the quotient is correctly rounded.
            double value = (double) digits / EXACT_POWERS[fraction];
            bits = Double.doubleToRawLongBits(negative ? -value : value);
        } else if (!longFloat(text, from, to, digits == 0)) {
            return Kind.TEXT;
        }
        boolean mayBeGrouped = kind == Kind.COMMA && mark == Mark.EITHER && fraction == 3 && at == to;
        return mayBeGrouped && whole >= 1 && whole <= 3 && text[first] != '0' ? Kind.COMMA_OR_GROUPED : kind;
    }

    private byte longInteger(byte[] text, int from, int to) {
        BigInteger value = new BigInteger(string(text, from, to));
        bits = value.longValue();
        if (value.bitLength() < Long.SIZE) {
            return Kind.INTEGER;
        }
        return value.signum() > 0 && value.bitLength() == Long.SIZE ? Kind.UNSIGNED : Kind.TEXT;
    }

    /** Reads any float, and tells whether it is within float64's range. */
    private boolean longFloat(byte[] text, int from, int to, boolean zero) {
        for (int at = from; at < to; at++) {
            scratch[at - from] = text[at] == ',' ? '.' : (char) text[at];
        }
        double value = NumberInput.parseDouble(scratch, 0, to - from, true);
        bits = Double.doubleToRawLongBits(value);
        return Double.isFinite(value) && (value != 0 || zero);
    }

    /** Reads what is no plain number. */
    private byte other(byte[] text, int from, int to) {
        if (isDigit(text[to - 1])) {
            String literal = string(text, from, to);
            return literal.charAt(0) == MINUS_SIGN ? number("-" + literal.substring(1)) : grouped(literal);
        }
        if (isMarker(text, from, to)) {
            return Kind.MARKER;
        }
        return switch (to - from > LONGEST_WORD ? "" : string(text, from, to).toLowerCase(Locale.ROOT)) {
            case "true" -> found(Kind.BOOL, 1);
            case "false" -> found(Kind.BOOL, 0);
            case "nan", "-nan" -> Kind.MISSING;
            case "inf", "+inf", "infinity", "+infinity" ->
                found(Kind.FLOAT, Double.doubleToRawLongBits(Double.POSITIVE_INFINITY));
            case "-inf", "-infinity" -> found(Kind.FLOAT, Double.doubleToRawLongBits(Double.NEGATIVE_INFINITY));
            default -> Kind.TEXT;
        };
    }

    private byte grouped(String literal) {
        Matcher groups = GROUPED.matcher(literal);
        if (!groups.matches()) {
            return Kind.TEXT;
        }
        if (!thousands.contains(groups.group(1))) {
            return Kind.GROUPED;
        }
        return number(literal.replace(groups.group(1), ""));
    }

    private byte found(byte kind, long value) {
        bits = value;
        return kind;
    }

    private boolean isMarker(byte[] text, int from, int to) {
        return to - from <= longestMarker && markers.contains(string(text, from, to));
    }

    private static boolean isExponent(byte[] text, int from, int to) {
        int first = from + 1 < to && (text[from + 1] == '-' || text[from + 1] == '+') ? from + 2 : from + 1;
        int at = first;
        while (at < to && isDigit(text[at])) {
            at++;
        }
        return (text[from] == 'e' || text[from] == 'E') && at == to && at > first;
    }

    private static boolean isDigit(byte b) {
        return b >= '0' && b <= '9';
    }

    private static boolean isBlank(byte b) {
        return b == ' ' || b == '\t';
    }

    private static String string(byte[] text, int from, int to) {
        return new String(text, from, to - from, StandardCharsets.UTF_8);
    }
}
