package io.millrace.internal.assembly;

import java.util.List;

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

    /** The numbers of a text column's categories, or their one-hot vectors. */
    record Categories(String column, Vocabulary vocabulary, boolean oneHot) implements OfColumn {}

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
}
