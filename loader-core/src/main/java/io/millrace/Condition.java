package io.millrace;

import io.millrace.internal.view.Criterion;
import io.millrace.internal.view.Junction;
import io.millrace.internal.view.Relation;
import io.millrace.source.Source;
import java.math.BigDecimal;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Says which records {@link Dataset#where} keeps, by columns that hold one number or text in each. Immutable.
 *
 * <pre>{@code
 * data.where(Condition.parse("label<5").and(Condition.of("language", "=", "en")))
 * }</pre>
 *
 * Integers are compared exactly. Against a float column, a number means the nearest value of the column's type. NaN,
 * and so a missing value, meets no comparison, not even {@code !=}. A column with a {@code classes} attribute also
 * takes a class's name, and a bool column {@code true} and {@code false}.
 */
public final class Condition {
    private static final Pattern COMPARISON = Pattern.compile("(.+?)([<>=!]=|[<>=])(?![<>=])(.*)", Pattern.DOTALL);
    private static final Pattern QUOTED = Pattern.compile("([\"'])(.*)\\1", Pattern.DOTALL);

    private final String text;
    private final Function<Source, Criterion> binding;

    private Condition(String text, Function<Source, Criterion> binding) {
        this.text = text;
        this.binding = binding;
    }

    /** Reads one comparison, such as {@code label<5}. Spaces around its parts, and quotes around the value, are dropped. */
    public static Condition parse(String comparison) {
        Matcher parts = COMPARISON.matcher(comparison);
        if (!parts.matches()) {
            throw new IllegalArgumentException("\"" + comparison + "\" is not a condition; write a column, one of"
                    + " < <= > >= = == != and a value, as in label<5");
        }
        String value = parts.group(3).strip();
        Matcher quoted = QUOTED.matcher(value);
        return of(parts.group(1).strip(), parts.group(2), quoted.matches() ? quoted.group(2) : value);
    }

    /** Compares a column with a number, by one of {@code < <= > >= = == !=}. */
    public static Condition of(String column, String comparison, Number value) {
        double wide = value.doubleValue();
        boolean printsInexactly =
                (value instanceof Double || value instanceof Float) && Double.isFinite(wide) && wide == Math.rint(wide);
        return of(column, comparison, printsInexactly ? new BigDecimal(wide).toString() : value.toString());
    }

    /** Compares a text column with a string, by {@code =} or {@code !=}; or a numeric one with a number or class name. */
    public static Condition of(String column, String comparison, String value) {
        Relation relation = Relation.parse(comparison);
        return new Condition(column + relation + value, source -> Criterion.comparing(source, column, relation, value));
    }

    public Condition and(Condition other) {
        return new Condition(
                text + " and " + other.text, source -> new Junction(bind(source), true, other.bind(source)));
    }

    public Condition or(Condition other) {
        return new Condition(
                "(" + text + " or " + other.text + ")",
                source -> new Junction(bind(source), false, other.bind(source)));
    }

    @Override
    public String toString() {
        return text;
    }

    Criterion bind(Source source) {
        return binding.apply(source);
    }
}
