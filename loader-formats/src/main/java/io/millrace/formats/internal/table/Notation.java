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
import java.util.stream.IntStream;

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
    private static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");
    private static final String SPACES = " \u00a0\u202f";
    private static final char MINUS_SIGN = '\u2212';

    private static final int LONG_DIGITS = 18;
    private static final int MAX_NUMBER_CHARS = 1100;

    private static final double[] EXACT_POWERS =
            DoubleStream.iterate(1, power -> power * 10).limit(23).toArray();

    private final Mark mark;
    private final String thousands;
    private final Set<String> markers;

    private final int longestMarker;
    private final boolean markersMayBeNumbers;

    /** Takes the markers from the setting {@code missing}; {@code thousands} is empty if digits are not grouped. */
    public Notation(Request request, Mark mark, String thousands) {
        this.mark = mark;
        this.thousands = thousands.equals(" ") ? SPACES : thousands;
        markers = Set.copyOf(request.list("missing").orElse(DEFAULT_MARKERS));

        longestMarker = markers.stream().mapToInt(String::length).max().orElse(0);
        markersMayBeNumbers = markers.stream().anyMatch(marker -> marker.chars().anyMatch(Character::isDigit));
    }

    /** Returns the {@link Kind} of each of some literals. */
    public List<Byte> kindsOf(List<String> literals) {
        Cells cells = new Cells(Heading.inferred(""), new CellReading(this, CellReading.Form.NUMBERS, null));
        literals.forEach(literal -> add(literal, true, cells));
        return IntStream.range(0, cells.size()).mapToObj(cells::kind).toList();
    }

    /** Adds a literal if it is a plain number, or in a column of times a time. That is quick. Tells whether it was one. */
    boolean addPlain(char[] text, int from, int to, Cells cells) {
        if (markersMayBeNumbers && markers.contains(new String(text, from, to - from))) {
            return false;
        }
        TimeUnit clock = cells.reading().clock();
        return clock == null
                ? addNumber(text, from, to, cells)
                : addTime(TimeUnits.Time.parse(text, from, to), clock, cells);
    }

    /** Adds any literal or string. Unless the column must be numeric, a string is a number only if JSON cannot write that. */
    void add(String written, boolean literal, Cells cells) {
        TimeUnit clock = cells.reading().clock();
        boolean asNumber = literal || clock != null || mustBeNumeric(cells) || NOT_FINITE.contains(written);
        String word = asNumber ? written.strip() : written;
        if (word.isEmpty() || (word.length() <= longestMarker && markers.contains(word))) {
            cells.add(asNumber && word.isEmpty() ? Kind.MISSING : Kind.MARKER, 0);
        } else if (asNumber
                && (word.equalsIgnoreCase("nan")
                        || word.equalsIgnoreCase("-nan")
                        || (clock != null && word.equals("NaT")))) {
            cells.add(Kind.MISSING, 0);
        } else if (clock == null || !addTime(TimeUnits.Time.parse(word), clock, cells)) {
            if (asNumber && (clock == null || mustBeNumeric(cells))) {
                addValue(word, cells);
            } else {
                cells.add(Kind.TEXT, 0);
            }
        }
    }

    /** A time that the unit is too coarse for calls for a finer one, unless the unit was given. */
    private static boolean addTime(Optional<TimeUnits.Time> time, TimeUnit unit, Cells cells) {
        OptionalLong count = time.isEmpty() ? OptionalLong.empty() : time.get().exactlyIn(unit);
        if (count.isPresent()) {
            cells.add(time.get().zoned() ? Kind.ZONED_TIME : Kind.LOCAL_TIME, count.getAsLong());
        } else if (time.isPresent() && !mustBeNumeric(cells) && unit != TimeUnit.NANOSECONDS) {
            cells.fallBack();
        }
        return count.isPresent();
    }

    /** Adds a number or a bool in any spelling, or else text. */
    private void addValue(String word, Cells cells) {
        if (addNumber(word.replace(MINUS_SIGN, '-'), cells)) {
            return;
        }
        switch (word.toLowerCase(Locale.ROOT)) {
            case "true" -> cells.add(Kind.BOOL, 1);
            case "false" -> cells.add(Kind.BOOL, 0);
            case "inf", "+inf", "infinity", "+infinity" -> cells.addFloat(Kind.FLOAT, Double.POSITIVE_INFINITY);
            case "-inf", "-infinity" -> cells.addFloat(Kind.FLOAT, Double.NEGATIVE_INFINITY);
            default -> {
                Matcher groups = GROUPED.matcher(word);
                if (groups.matches() && !thousands.contains(groups.group(1))) {
                    cells.add(Kind.GROUPED, 0);
                } else if (!groups.matches() || !addNumber(word.replace(groups.group(1), ""), cells)) {
                    cells.add(Kind.TEXT, 0);
                }
            }
        }
    }

    private boolean addNumber(String word, Cells cells) {
        return word.length() <= MAX_NUMBER_CHARS && addNumber(word.toCharArray(), 0, word.length(), cells);
    }

    private boolean addNumber(char[] text, int from, int to, Cells cells) {
        boolean negative = text[from] == '-';
        int first = negative || text[from] == '+' ? from + 1 : from;
        int at = first;
        long digits = 0;
        for (; at < to && isDigit(text[at]); at++) {
            digits = digits * 10 + (text[at] - '0');
        }
        int whole = at - first;
        if ((whole > 1 && text[first] == '0' && !mustBeNumeric(cells)) || to - from > MAX_NUMBER_CHARS) {
            return false;
        }
        if (at == to && whole > LONG_DIGITS) {
            return addLongInteger(new BigInteger(new String(text, from, to - from)), cells);
        }
        if (at == to && whole > 0) {
            cells.addInteger(negative ? -digits : digits);
            return true;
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
        if (at == to && whole + fraction <= LONG_DIGITS && digits <= Kind.EXACT_INTEGERS) {
            // Both operands are exact, so the quotient is correctly rounded.
            double value = (double) digits / EXACT_POWERS[fraction];
            cells.addFloat(kind, negative ? -value : value);
            return true;
        }
        double value = kind == Kind.FLOAT || kind == Kind.POINT
                ? NumberInput.parseDouble(text, from, to - from, true)
                : NumberInput.parseDouble(new String(text, from, to - from).replace(',', '.'), true);
        boolean fits = Double.isFinite(value) && (value != 0 || digits == 0);
        if (fits) {
            cells.addFloat(kind, value);
        }
        return fits;
    }

    private static boolean addLongInteger(BigInteger value, Cells cells) {
        boolean signed = value.bitLength() < Long.SIZE;
        boolean fits = signed || (value.signum() > 0 && value.bitLength() == Long.SIZE);
        if (fits) {
            cells.add(signed ? Kind.ofInteger(value.longValue()) : Kind.UNSIGNED, value.longValue());
        }
        return fits;
    }

    private static boolean mustBeNumeric(Cells cells) {
        return cells.reading().form() == CellReading.Form.NUMBERS;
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
}
