package io.millrace.formats.internal.table;

import io.millrace.schema.DataException;
import io.millrace.schema.Remedy;

/** What is wrong with a cell, and the remedy that those words propose. */
record Misfit(String what, Remedy remedy) {
    /** Takes the rows of a block whose cells are wrong. */
    interface Listener {
        void add(int row, Misfit misfit);
    }

    DataException at(Request request, long row, String column) {
        return request.fault(row, column, what).proposing(remedy);
    }
}
