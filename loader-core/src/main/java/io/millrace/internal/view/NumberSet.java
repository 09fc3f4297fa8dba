package io.millrace.internal.view;

import io.millrace.internal.kernel.Elements;
import io.millrace.schema.Attribute;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Statistics;
import io.millrace.schema.TimeUnits;
import io.millrace.source.Fingerprint;
import io.millrace.source.Spans;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A numeric column's lying inside, or outside, some ranges. Numbers of any type are compared as <em>keys</em>: longs in
 * the same order, so that no comparison rounds.
 */
final class NumberSet implements Criterion {
    private static final Pattern NON_FINITE = Pattern.compile("(?i)[+-]?(inf|infinity|nan)");
    private static final BigDecimal BEYOND_INTEGERS = new BigDecimal("1e20");
    private static final BigDecimal HALF = new BigDecimal("0.5");

    private final int column;
    private final ElementType type;
    private final boolean hasMissing;
    private final boolean inside;
    // NaN was asked for. It matches nothing, but records that may have one are not ruled out unread.
    private final boolean nan;
    // Each range's least and greatest key. They ascend and do not overlap; an empty set has the one range 1 to 0.
    private final long[] lows;
    private final long[] highs;

    private record Range(long low, long high) {}

    private NumberSet(
            int column, ElementType type, boolean hasMissing, List<Range> ranges, boolean inside, boolean nan) {
        this.hasMissing = hasMissing;
        this.nan = nan;
        this.column = column;
        this.type = type;
        this.inside = inside;
        lows = ranges.stream().mapToLong(Range::low).toArray();
        highs = ranges.stream().mapToLong(Range::high).toArray();
    }

    static NumberSet of(int index, Column column, boolean hasMissing, Relation relation, String value) {
        ElementType type = column.type();
        String literal = literal(column, value);
        if (literal.equals("NaN")) {
            return new NumberSet(index, type, hasMissing, List.of(new Range(1, 0)), true, true);
        }
        BigInteger floor = bound(type, literal, RoundingMode.FLOOR);
        BigInteger ceiling = bound(type, literal, RoundingMode.CEILING);
        BigInteger least = BigInteger.valueOf(Long.MIN_VALUE);
        BigInteger greatest = BigInteger.valueOf(Long.MAX_VALUE);
        BigInteger low = least.max(
                switch (relation) {
                    case LESS, AT_MOST -> least;
                    case GREATER -> floor.add(BigInteger.ONE);
                    default -> ceiling;
                });
        BigInteger high = greatest.min(
                switch (relation) {
                    case GREATER, AT_LEAST -> greatest;
                    case LESS -> ceiling.subtract(BigInteger.ONE);
                    default -> floor;
                });
        Range range = low.compareTo(high) > 0 ? new Range(1, 0) : new Range(low.longValue(), high.longValue());
        return new NumberSet(index, type, hasMissing, List.of(range), relation != Relation.UNEQUAL, false);
    }

    @Override
    public int column() {
        return column;
    }

    @Override
    public boolean inside() {
        return inside;
    }

    @Override
    public Criterion with(List<Criterion> others) {
        List<Range> merged = new ArrayList<>();
        Stream.concat(Stream.of(this), others.stream().map(NumberSet.class::cast))
                .flatMap(set -> IntStream.range(0, set.lows.length).mapToObj(i -> new Range(set.lows[i], set.highs[i])))
                .filter(range -> range.low() <= range.high())
                .sorted(Comparator.comparingLong(Range::low))
                .forEachOrdered(range -> {
                    int last = merged.size() - 1;
                    if (last < 0 || range.low() > merged.get(last).high()) {
                        merged.add(range);
                    } else if (range.high() > merged.get(last).high()) {
                        merged.set(last, new Range(merged.get(last).low(), range.high()));
                    }
                });
        boolean anyNan = nan || others.stream().anyMatch(other -> ((NumberSet) other).nan);
        return new NumberSet(
                column, type, hasMissing, merged.isEmpty() ? List.of(new Range(1, 0)) : merged, inside, anyNan);
    }

    @Override
    public Matcher within(Formula.Known known) throws IOException {
        if (column < 0) {
            return Criterion.reading(column, (sizes, entry) -> matches(sizes.axis(entry, 0)));
        }
        Statistics statistics = known.statistics(column).orElse(null);
        if (statistics != null && !(nan && statistics.nonFinite() > 0)) {
            boolean mayBeInfinite = statistics.nonFinite() > statistics.missing();
            boolean infinityMatches =
                    mayBeInfinite && (matches(key(Double.NEGATIVE_INFINITY)) || matches(key(Double.POSITIVE_INFINITY)));
            long min = key(statistics.min());
            long max = key(statistics.max());
            int range = rangeAt(max);
            long low = lows[range];
            long high = highs[range];
            boolean allInside = low <= min && max <= high;
            boolean allOutside = low > high || max < low || high < min;
            if ((statistics.count() == 0 || (inside ? allOutside : allInside)) && !infinityMatches) {
                return Matcher.NONE;
            }
            if (statistics.nonFinite() == 0 && (inside ? allInside : allOutside)) {
                return Matcher.ALL;
            }
        }
        return Criterion.reading(column, this::passes);
    }

    @Override
    public long fingerprint() {
        return new Fingerprint()
                .add(column)
                .add(lows[0])
                .add(highs[0])
                .add(inside ? "inside" : "outside")
                .value();
    }

    private boolean passes(Spans spans, int entry) {
        if (!type.isFloat()) {
            long whole = Elements.getLong(type, spans.buffer(entry), spans.offset(entry));
            return !(hasMissing && whole == type.reserved()) && matches(whole + bias(type));
        }
        double value = Elements.getDouble(type, spans.buffer(entry), spans.offset(entry));
        return !Double.isNaN(value) && matches(key(value));
    }

    @SuppressWarnings("ShortCircuitBoolean") // A branch would be mispredicted.
    private boolean matches(long key) {
        int range = lows.length == 1 ? 0 : rangeAt(key);
        return ((lows[range] <= key) & (key <= highs[range])) == inside;
    }

    /** Returns the last range that starts at or before a key, or else the first. */
    private int rangeAt(long key) {
        int found = Arrays.binarySearch(lows, key);
        return found >= 0 ? found : Math.max(-found - 2, 0);
    }

    private long key(@Nullable Number number) {
        if (number == null) {
            return 0;
        }
        return type.isFloat() ? key(number.doubleValue()) : number.longValue() + bias(type);
    }

    private static long key(double value) {
        long bits = Double.doubleToRawLongBits(value + 0.0); // -0.0 equals 0.0
        return bits ^ (bits >> (Long.SIZE - 1) >>> 1);
    }

    /** Returns what is added to an integer to make its key. */
    private static long bias(ElementType type) {
        return type == ElementType.UINT64 ? Long.MIN_VALUE : 0;
    }

    /** Returns the number that a value stands for: a decimal, or NaN or an infinity as Java spells them. */
    private static String literal(Column column, String value) {
        if (NON_FINITE.matcher(value).matches()) {
            return value.toLowerCase(Locale.ROOT).endsWith("nan")
                    ? "NaN"
                    : value.startsWith("-") ? "-Infinity" : "Infinity";
        }
        try {
            return new BigDecimal(value).toString();
        } catch (NumberFormatException e) {
            Optional<TimeUnits.Clock> clock = TimeUnits.Clock.of(column);
            if (clock.isPresent()) {
                return time(column, clock.get(), value).toString();
            }
            Attribute classes = column.attributes().get(Column.CLASSES);
            List<?> names = classes != null
                    ? classes.elements()
                    : column.type() == ElementType.BOOL ? List.of("false", "true") : List.of();
            if (!names.contains(value)) {
                throw new IllegalArgumentException(
                        "column \"" + column.name() + "\" is " + column.type() + ", but \"" + value
                                + "\" is not a number" + (names.isEmpty() ? "" : " or one of its classes"),
                        e);
            }
            return Integer.toString(names.indexOf(value));
        }
    }

    /** A time without an offset is read on the column's own clock. */
    private static BigDecimal time(Column column, TimeUnits.Clock clock, String value) {
        String counts = "column \"" + column.name() + "\" counts " + clock;
        TimeUnits.Time time = TimeUnits.Time.parse(value)
                .orElseThrow(() -> new IllegalArgumentException(counts + ", but \"" + value
                        + "\" is neither a number nor a time such as 2024-03-01 or 2024-03-01T12:30:00"));
        if (time.zoned() && !clock.zoned()) {
            throw new IllegalArgumentException(counts + " in no time zone, so give \"" + value + "\" without one");
        }
        return time.in(clock.unit());
    }

    /** Returns the key at or next to a number, which may lie past the range of a long. */
    private static BigInteger bound(ElementType type, String literal, RoundingMode direction) {
        if (type.isFloat()) {
            return BigInteger.valueOf(key(nearest(type, literal)));
        }
        BigDecimal number = new BigDecimal(literal.replace("Infinity", "1e99"))
                .min(BEYOND_INTEGERS)
                .max(BEYOND_INTEGERS.negate());
        if (number.abs().compareTo(HALF) < 0) { // Rounding 1e-999999999 as it is would take hours.
            number = HALF.multiply(BigDecimal.valueOf(number.signum()));
        }
        return number.setScale(0, direction).toBigInteger().add(BigInteger.valueOf(bias(type)));
    }

    /** Rounds a number as storing it would. One that is too large to store stays finite. */
    private static double nearest(ElementType type, String literal) {
        double wide = Double.parseDouble(literal);
        if (literal.endsWith("Infinity")) {
            return wide;
        }
        UnsafeBuffer stored = new UnsafeBuffer(new byte[Double.BYTES]);
        Elements.putDouble(type, stored, 0, type == ElementType.FLOAT32 ? Float.parseFloat(literal) : wide);
        double rounded = Elements.getDouble(type, stored, 0);
        return Double.isFinite(rounded) ? rounded : Math.copySign(Double.MAX_VALUE, wide);
    }
}
