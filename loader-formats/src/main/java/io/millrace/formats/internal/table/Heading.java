package io.millrace.formats.internal.table;

import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Limits;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What a file says about a column apart from its values.
 *
 * @param name the column's name
 * @param declared its type, rank and attributes, if the file states them
 * @param padding whether it is left out if it never has a value
 * @param hasGaps whether some of its single values are known to be missing, which spares a wrong guess
 * @param fallback the column that replaces it if its values {@linkplain Cells#fallBack need another form}
 */
public record Heading(String name, @Nullable Column declared, boolean padding, boolean hasGaps, String fallback) {
    public static Heading inferred(String name) {
        return new Heading(name, null, false, false, name);
    }

    public static Heading padding(String name) {
        return new Heading(name, null, true, false, name);
    }

    /** Takes a column whose axes all vary. Its values tell which of them are fixed. */
    public static Heading of(Column declared) {
        return new Heading(declared.name(), declared, false, false, declared.name());
    }

    /** Returns a column of elements within so many lists, for {@link #of}. */
    public static Column inLists(String name, ElementType type, int lists) {
        int[] shape = new int[Math.min(lists, Limits.RANK)];
        Arrays.fill(shape, Column.VARIABLE);
        return Column.of(name, type, shape);
    }

    /** Returns the heading of lists that make no rectangular array, whose elements are kept as JSON text. */
    public static Heading json(String name) {
        return of(Column.of(name, ElementType.TEXT, Column.VARIABLE));
    }

    boolean declaresNumbers() {
        return declared != null && declared.type().isNumeric();
    }

    public Heading withGaps(boolean gaps) {
        return new Heading(name, declared, padding, gaps, fallback);
    }

    public Heading withFallback(String column) {
        return new Heading(name, declared, padding, hasGaps, column);
    }
}
