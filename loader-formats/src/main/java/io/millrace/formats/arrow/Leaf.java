package io.millrace.formats.arrow;

import io.millrace.source.Spans;
import java.io.IOException;

/** The innermost field of a column that is read in place: its numbers, bools or strings. */
interface Leaf {
    /** Gives the spans the elements of each entry's slice. The sizes of the value's axes have been set. */
    void locate(Slices slices, Spans spans, int from, int to) throws IOException;

    /** Reads ahead some elements of a record batch. */
    void readAhead(int batch, long from, long to) throws IOException;
}
