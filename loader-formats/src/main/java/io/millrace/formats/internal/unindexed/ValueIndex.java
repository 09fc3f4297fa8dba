package io.millrace.formats.internal.unindexed;

import io.millrace.schema.DataException;
import io.millrace.source.Spans;

/** A table of contents: for each record, a file position and the sizes of one variable value. Immutable once built. */
public sealed interface ValueIndex permits RunIndex, TableIndex {
    /** Returns the index of records that are {@code stride} bytes apart and have no sizes. */
    static ValueIndex strided(long position, long stride, long records) {
        return new RunIndex(new long[] {0, records}, new long[] {position, stride}, new int[0]);
    }

    long position(long record);

    int size(long record, int which);

    /** Gives some entries their sizes. */
    void setSizes(Spans spans, int from, int to);

    /** Places some entries {@code offset} bytes after their records' positions. */
    void place(Spans spans, int from, int to, long offset) throws DataException;
}
