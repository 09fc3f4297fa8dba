package io.millrace.formats.parquet;

import io.millrace.formats.internal.table.Cells;
import io.millrace.formats.internal.table.Heading;
import java.io.IOException;
import java.util.List;

/** A column of the import, and how it is made from the entries of one or more leaves. */
interface ParquetColumn {
    Heading heading();

    List<Leaf> leaves();

    /** Adds the next rows of a row group, given the entries of each of the {@link #leaves}. */
    void read(List<Entries> entries, int rows, Cells cells) throws IOException;
}
