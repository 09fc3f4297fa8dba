package io.millrace.internal.view;

import io.millrace.internal.scan.Tiles;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import io.millrace.source.Spans;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;

/** One column's lying inside, or outside, a set of values. It has been checked against a schema. */
interface Criterion {
    /** What a comparison names, if no column has that name, to test the length of a column's first axis. */
    Pattern LENGTH = Pattern.compile("(?is)length\\((.*)\\)");
    /** Tests the records of one chunk. */
    interface Matcher {
        Matcher NONE = (columns, first, count) -> new BitSet();
        Matcher ALL = (columns, first, count) -> {
            BitSet all = new BitSet(count);
            all.set(0, count);
            return all;
        };

        /** Returns a new set of the matching records, counted from {@code first}. It reads through a thread's tiles. */
        BitSet match(IntFunction<Tiles> columns, long first, int count) throws IOException;
    }

    /** Tests an entry's value. */
    interface Test {
        boolean passes(Spans spans, int entry);
    }

    /** Returns the matcher for some records: {@link Matcher#NONE} or {@link Matcher#ALL} if their statistics decide. */
    Matcher within(Formula.Known known) throws IOException;

    /** Returns the column's index, or {@link #lengthsOf} it. */
    int column();

    /** Returns the negative number that stands for a column's lengths. Given that, it returns the column. */
    static int lengthsOf(int column) {
        return ~column;
    }

    boolean inside();

    /** Returns this criterion with the values of others added to its set. They are of its own column. */
    Criterion with(List<Criterion> others);

    /** Returns a hash of what a single comparison means, however that was spelled. */
    long fingerprint();

    /** Returns the comparison of a scalar column with a value, which is read in the way that the column calls for. */
    static Criterion comparing(
            Schema schema, String sourceName, Expression.Comparison comparison, IntPredicate marksMissing) {
        String name = comparison.column();
        java.util.regex.Matcher length = LENGTH.matcher(name);
        if (!schema.has(name) && length.matches()) {
            int measured = schema.indexOf(length.group(1).strip(), sourceName);
            if (schema.column(measured).rank() == 0) {
                throw new IllegalArgumentException("column \"" + length.group(1) + "\" of " + sourceName + " is "
                        + schema.column(measured).signature() + ", which is no sequence and so has no length");
            }
            return NumberSet.of(
                    lengthsOf(measured),
                    Column.of(name, ElementType.INT32),
                    false,
                    comparison.relation(),
                    comparison.value());
        }
        int index = schema.indexOf(name, sourceName);
        Column column = schema.column(index);
        if (column.isFixed() && column.fixedElements() == 1) {
            return NumberSet.of(index, column, marksMissing.test(index), comparison.relation(), comparison.value());
        }
        if (column.type() == ElementType.TEXT && column.rank() == 0) {
            return TextSet.of(index, column, comparison.relation(), comparison.value());
        }
        throw new IllegalArgumentException("column \"" + name + "\" of " + sourceName + " is " + column.signature()
                + "; a condition needs a column with one number or text in each record, or length(" + name + ")");
    }

    /** Returns a matcher that reads a column. */
    static Matcher reading(int column, Test test) {
        return (columns, first, count) -> {
            long[] words = new long[(count + Long.SIZE - 1) / Long.SIZE];
            Tiles tiles = columns.apply(column);
            Spans spans = tiles.spans(0);
            tiles.visit(first, first + count, (firstId, entries) -> {
                for (int entry = 0, bit = (int) (firstId - first); entry < entries; entry++, bit++) {
                    words[bit / Long.SIZE] |= (test.passes(spans, entry) ? 1L : 0) << bit;
                }
            });
            return BitSet.valueOf(words);
        };
    }
}
