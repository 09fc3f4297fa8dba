package io.millrace.spark;

import static io.millrace.spark.Condition.Compare.ABOVE;
import static io.millrace.spark.Condition.Compare.ANYWHERE;
import static io.millrace.spark.Condition.Compare.BELOW;
import static io.millrace.spark.Condition.Compare.EQUAL;

import io.millrace.Manifest;
import io.millrace.schema.Column;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.Literal;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.types.Decimal;

/** Translates Spark's predicates on numeric scalar columns into conditions. All else is {@link Condition#UNKNOWN}. */
record Predicates(Manifest manifest) {
    /** Returns the condition under which an expression is true or, if {@code negated}, false. Null is neither. */
    Condition translate(Expression expression, boolean negated) {
        if (!(expression instanceof Predicate predicate)) {
            return Condition.UNKNOWN;
        }
        Expression[] operands = predicate.children();
        return switch (predicate.name()) {
            case "NOT" -> translate(operands[0], !negated);
            case "AND" -> combine(!negated, Arrays.stream(operands).map(part -> translate(part, negated)));
            case "OR" -> combine(negated, Arrays.stream(operands).map(part -> translate(part, negated)));
            case "IS_NULL" -> isNull(operands[0], negated);
            case "IS_NOT_NULL" -> isNull(operands[0], !negated);
            case "=" -> compare(operands[0], EQUAL, operands[1], negated);
            case "<=>" -> negated ? Condition.UNKNOWN : compare(operands[0], EQUAL, operands[1], false);
            case "<>" -> compare(operands[0], BELOW | ABOVE, operands[1], negated);
            case "<" -> compare(operands[0], BELOW, operands[1], negated);
            case "<=" -> compare(operands[0], BELOW | EQUAL, operands[1], negated);
            case ">" -> compare(operands[0], ABOVE, operands[1], negated);
            case ">=" -> compare(operands[0], ABOVE | EQUAL, operands[1], negated);
            case "IN" ->
                combine(negated, Arrays.stream(operands).skip(1).map(one -> compare(operands[0], EQUAL, one, negated)));
            default -> Condition.UNKNOWN;
        };
    }

    private static Condition combine(boolean all, Stream<Condition> conditions) {
        List<Condition> parts = conditions.toList();
        if (all) {
            return parts.stream().allMatch(Condition.UNKNOWN::equals) ? Condition.UNKNOWN : new Condition.All(parts);
        }
        return parts.contains(Condition.UNKNOWN) ? Condition.UNKNOWN : new Condition.Any(parts);
    }

    private Condition isNull(Expression operand, boolean negated) {
        return column(operand)
                .map(name -> {
                    if (negated) {
                        return new Condition.Compare(name, ANYWHERE, 0L);
                    }
                    return manifest.statistics(name).missing() > 0
                            ? new Condition.IsNull(name)
                            : (Condition) new Condition.Any(List.of());
                })
                .orElse(Condition.UNKNOWN);
    }

    /** Spark puts the column on the left before it pushes a comparison. */
    private Condition compare(Expression left, int sides, Expression right, boolean negated) {
        Optional<String> column = column(left);
        Optional<Number> number = number(right);
        return column.isPresent() && number.isPresent()
                ? new Condition.Compare(column.get(), negated ? ANYWHERE & ~sides : sides, number.get())
                : Condition.UNKNOWN;
    }

    private Optional<String> column(Expression operand) {
        if (!(operand instanceof NamedReference reference) || reference.fieldNames().length != 1) {
            return Optional.empty();
        }
        return Optional.of(reference.fieldNames()[0])
                .filter(manifest.schema()::has)
                .map(manifest.schema()::column)
                .filter(column -> column.rank() == 0 && column.type().isNumeric())
                .map(Column::name);
    }

    private static Optional<Number> number(Expression operand) {
        Object value = operand instanceof Literal<?> literal ? literal.value() : null;
        if (value instanceof Boolean bool) {
            return Optional.of(bool ? 1L : 0L);
        }
        if (value instanceof Decimal decimal) {
            return Optional.of(decimal.toJavaBigDecimal());
        }
        if (value instanceof Float || value instanceof Double) {
            return Optional.of(((Number) value).doubleValue());
        }
        boolean whole =
                value instanceof Byte || value instanceof Short || value instanceof Integer || value instanceof Long;
        return whole && value instanceof Number number ? Optional.of(number.longValue()) : Optional.empty();
    }
}
