package io.millrace.internal.scan;

import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.source.Source;
import java.io.IOException;
import java.util.List;

/** A text, or the digits of a whole number, and how often a column holds it. */
public record Frequency(String name, long count) {
    /** Returns the values of a column that come at least so often, in their own order, from one pass. */
    public static List<Frequency> of(Source source, String name, long minCount) throws IOException {
        int index = source.schema().indexOf(name, source.name());
        Column column = source.schema().column(index);
        if (column.type() == ElementType.TEXT) {
            return TextCounts.of(source, index, minCount);
        }
        if (!column.type().isNumeric() || column.isSparse()) {
            throw new IllegalArgumentException("categories are for text and dense whole numbers, not for " + column);
        }
        return NumberCounts.of(source, index, minCount);
    }
}
