package io.millrace.formats.internal.table;

import java.io.Closeable;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** One pass over a file of rows. One thread cuts it into blocks, and any threads fill those. */
public interface Table extends Closeable {
    /** Fills some of a block's columns. Work starts in the order in which it was handed out, so it may wait for earlier work. */
    interface Work {
        void run() throws IOException;
    }

    /**
     * Assigns the next rows to an empty block, and returns the work that fills it: none at the table's end. If there is
     * more than one, this call must itself add the block's columns and rows.
     */
    List<Work> next(CellBlock block) throws IOException;

    /** Returns how much of the file has been handed out, from 0 to 1. */
    double share();

    /** Returns the names of the columns, taken or not. */
    Collection<String> names();

    /** Tells whether all {@link #names} are known before the rows are read. */
    default boolean hasHeader() {
        return true;
    }

    /** Returns how the table's literals are read. */
    default Notation notation(Request request) {
        return new Notation(request, Notation.Mark.POINT, "");
    }

    /** Sees each filled block, in order. */
    default void accept(CellBlock block) {}

    /** After the last block, returns the last row if the whole file shows that it is no record. */
    default Optional<Fault> lastFault() {
        return Optional.empty();
    }

    /** After the last block, returns what the user should be told. */
    default Optional<String> warning() {
        return Optional.empty();
    }
}
