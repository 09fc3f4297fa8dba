package io.millrace.internal.assembly;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one part of a field holds. */
public sealed interface Content {
    /** A part that is made from one column. */
    sealed interface OfColumn extends Content {
        String column();
    }

    /** A column's own values. */
    record Values(String column) implements OfColumn {}

    /** One-hot vectors whose positions stand for the numbers {@code min} to {@code max}. */
    record OneHot(String column, long min, long max) implements OfColumn {}

    /** One-hot vectors whose range comes from the data: from 0, or from the least value if {@code observed}. */
    record OneHotOfData(String column, boolean observed) implements OfColumn {}

    /** The numbers of a column's categories or hash buckets, or their one-hot vectors. */
    record Categories(String column, Numbering numbering, boolean oneHot) implements OfColumn {}

    /** Whether each of a column's elements is missing. */
    record Missing(String column) implements OfColumn {}

    /** For each token of a column, the next one, unless a column of a loss mask has 0 for that. */
    record NextTokens(String column, @Nullable String lossMask) implements OfColumn {}

    /** The size of a column's first axis. */
    record Lengths(String column) implements OfColumn {}

    /** A number for each sample of a sequence column. */
    record Marks(String column, Mark mark) implements OfColumn {}

    /** Zeros, for a transform to write over. */
    record Blank(List<Integer> shape) implements Content {}

    /** What {@link Marks} says of a sample. */
    enum Mark {
        ONE,
        SEGMENT,
        POSITION
    }

    /** Tells whether it gives labels: one-hot vectors, or the numbers of categories. */
    default boolean isLabels() {
        return this instanceof OneHot || this instanceof OneHotOfData || this instanceof Categories;
    }

    /** Tells whether it gives numbers that a user's padding is meant for, unlike a mask or a one-hot vector. */
    default boolean holdsValues() {
        return this instanceof Values
                || this instanceof NextTokens
                || (this instanceof Categories categories && !categories.oneHot());
    }
}
