package io.millrace.internal.mill;

import io.millrace.source.RangeIndex;
import io.millrace.source.Source;
import io.millrace.source.Spans;
import java.io.IOException;

/**
 * Locates entries across many files with the same rows. A shuffled batch has only a few entries in each file, so each
 * step is taken for the whole batch, which lets its cache misses overlap as they do within one file.
 */
public final class Gather {
    private final RowLayout rows;
    private final RangeIndex records;
    private final Opener files;

    /** Gives a file by its number. */
    public interface Opener {
        MillSource file(int index) throws IOException;
    }

    public Gather(RowLayout rows, RangeIndex records, Opener files) {
        this.rows = rows;
        this.records = records;
        this.files = files;
    }

    /** Implements {@link Source#locate}. */
    public void locate(int column, Spans spans, int from, int to) throws IOException {
        if (rows.isFixed(column)) {
            locateInRows(rows.offset(column), spans, from, to);
            return;
        }
        Spans slots = spans.index(rows.length(column));
        locateInRows(rows.offset(column), slots, from, to);
        slots.touch(from, to, 1);
        int sizeCount = rows.sizeCount(column);
        for (int entry = from; entry < to; entry++) {
            long id = spans.id(entry);
            int file = records.find(id);
            files.file(file).locateValue(slots, sizeCount, spans, entry, id - records.start(file));
        }
    }

    private void locateInRows(int offsetInRow, Spans spans, int from, int to) throws IOException {
        for (int entry = from; entry < to; entry++) {
            long id = spans.id(entry);
            int file = records.find(id);
            files.file(file).locateInRow(offsetInRow, spans, entry, id - records.start(file));
        }
    }
}
