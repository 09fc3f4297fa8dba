package io.millrace;

import io.millrace.internal.view.ConditionParser;
import io.millrace.internal.view.Expression;
import io.millrace.internal.view.Formula;
import io.millrace.internal.view.Relation;
import io.millrace.schema.Schema;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Says which records {@link Dataset#where} keeps, by columns that hold one number or text in each. Immutable.
 *
 * <pre>{@code
 * data.where(Condition.parse("label<5").and(Condition.of("language", "=", "en")))
 * }</pre>
 *
 * {@code length(tokens)} stands for the size of a column's first axis. Integers are compared exactly. Against a float column, a number means the nearest value of the column's type. NaN,
 * and so a missing value, meets no comparison, not even {@code !=}. A column with a {@code classes} attribute also
 * takes a class's name, a bool column {@code true} and {@code false},
 * and a column of dates or timestamps an ISO 8601 time such as {@code 2024-03-01} or {@code 2024-03-01T12:30Z}.
 */
public final class Condition {
    private final Expression expression;

    private Condition(Expression expression) {
        this.expression = expression;
    }

    /**
     * Reads a condition such as {@code stars>3 and (language in (en, fr) or title='War and Peace')}. {@code and} binds
     * more tightly than {@code or}. A name or value may hold spaces; one that could be read as more than that needs
     * quotes, within which a quote is doubled.
     *
     * @throws IllegalArgumentException if it is no condition, saying at which character
     */
    public static Condition parse(String condition) {
        return new Condition(ConditionParser.parse(condition));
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
        return new Condition(new Expression.Comparison(column, Relation.parse(comparison), value));
    }

    public Condition and(Condition other) {
        return new Condition(new Expression.Junction(expression, true, other.expression));
    }

    public Condition or(Condition other) {
        return new Condition(new Expression.Junction(expression, false, other.expression));
    }

    /**
     * Returns those of a dataset's {@code chunks} whose statistics leave a match possible, for a program that tests the
     * records itself. Such a program may treat NaN as a value: a chunk that has one is kept by a comparison with NaN
     * and, unless it stands for a missing value, by any that an infinity would meet.
     */
    public List<Dataset.Chunk> possibleIn(Dataset data, List<Dataset.Chunk> chunks) throws IOException {
        Formula formula = new Formula(expression, data.source());
        List<Dataset.Chunk> possible = new ArrayList<>();
        for (Dataset.Chunk chunk : chunks) {
            if (formula.isPossible(
                    column -> data.statistics(data.schema().column(column).name(), chunk))) {
                possible.add(chunk);
            }
        }
        return possible;
    }

    /** Like {@link #possibleIn}, for all the records of a dataset folder. */
    public boolean isPossibleIn(Manifest manifest) throws IOException {
        Schema schema = manifest.schema();
        return new Formula(expression, schema, "the manifest")
                .isPossible(column ->
                        Optional.of(manifest.statistics(schema.column(column).name())));
    }

    /** Returns text that {@link #parse} reads. */
    @Override
    public String toString() {
        return expression.toString();
    }

    Expression expression() {
        return expression;
    }
}
