package io.millrace.internal.mill;

import io.millrace.schema.Column;
import io.millrace.schema.Limits;
import io.millrace.source.ValueLayout;
import java.util.Arrays;

/**
 * A column of a caller's block. Making one checks all of it, so that copying cannot fail; after that any threads may
 * copy from it. This part divides the column's items (elements, or sparse samples) among the records.
 */
abstract class GivenColumn implements ColumnInput {
    final Column column;
    final int records;
    private final int index;
    private final long firstRecord;
    private final int axes;
    private final int[] sizes;
    private final int itemsPerRecord;
    // Where each record's items start, unless all records have equally many.
    private final int[] starts;

    GivenColumn(Column column, int index, long firstRecord, int records, Given given, int items) {
        this.column = column;
        this.index = index;
        this.firstRecord = firstRecord;
        this.records = records;
        axes = column.variableAxes();
        sizes = given.sizes();
        itemsPerRecord = column.fixedElements();
        if (sizes.length != (long) axes * records) {
            throw refusal(
                    0,
                    "was given " + sizes.length + " sizes for a block of " + records + " records, which needs "
                            + (long) axes * records + ": one for each variable axis of each record");
        }
        starts = new int[axes == 0 ? 0 : records + 1];
        long needed = axes == 0 ? (long) records * itemsPerRecord : findStarts(items);
        if (needed != items) {
            throw refusal(
                    needed < items ? Math.max(records - 1, 0) : recordOf(items),
                    "was given " + items + (column.isSparse() ? " samples" : " elements") + " for a block of " + records
                            + " records, which needs " + needed);
        }
    }

    static GivenColumn of(Column column, int index, long firstRecord, int records, Given given) {
        if (given.content() instanceof Given.ImageFiles) {
            throw Refusals.of(firstRecord, column, ImageInput.NOT_ENCODED);
        }
        boolean numbers = given.content() instanceof Given.Numbers;
        if (numbers != column.type().isNumeric()) {
            throw Refusals.of(firstRecord, column, "cannot take " + (numbers ? "numbers" : "strings"));
        }
        if (!column.isSparse() && (given.counts().length > 0 || given.indices().length > 0)) {
            throw Refusals.of(firstRecord, column, "cannot take sparse values");
        }
        if (given.content() instanceof Given.Numbers content) {
            NumberReader reader = new NumberReader(content, column.type(), given.missing());
            return column.isSparse()
                    ? new GivenSparse(column, index, firstRecord, records, given, reader)
                    : new GivenDense(column, index, firstRecord, records, given, reader);
        }
        return new GivenStrings(column, index, firstRecord, records, given);
    }

    @Override
    public final int index() {
        return index;
    }

    @Override
    public final int size(int record, int which) {
        return which < axes ? sizes[record * axes + which] : lastSize(record);
    }

    /** Returns the size that follows the axes: the bytes of strings, or the entries of a sparse value. */
    int lastSize(int record) {
        throw new IllegalStateException("dense numbers have only their axes");
    }

    /** Returns a record's first item; for the record after the last, the number of items. */
    final int start(int record) {
        return axes == 0 ? record * itemsPerRecord : starts[record];
    }

    final int recordOf(int item) {
        if (axes == 0) {
            return item / itemsPerRecord;
        }
        int record = 0;
        while (starts[record + 1] <= item) {
            record++;
        }
        return record;
    }

    /** Returns where each of some consecutive runs starts, and at the end their {@code total}, which they must have. */
    final int[] startsOf(int[] lengths, int total, String unit) {
        int[] all = new int[lengths.length + 1];
        for (int i = 0; i < lengths.length; i++) {
            if (lengths[i] < 0 || lengths[i] > total - all[i]) {
                throw refusal(
                        recordOf(i),
                        "cannot take a length of " + lengths[i] + " with " + (total - all[i]) + " " + unit + " left");
            }
            all[i + 1] = all[i] + lengths[i];
        }
        if (all[lengths.length] != total) {
            throw refusal(
                    Math.max(records - 1, 0),
                    "was given " + total + " " + unit + " for a block that needs " + all[lengths.length]);
        }
        return all;
    }

    final IllegalArgumentException refusal(int record, String fault) {
        return Refusals.of(firstRecord + record, column, fault);
    }

    /** Returns how many items the sizes ask for. Starts past the {@code items} that there are stay just past them. */
    private long findStarts(int items) {
        ValueLayout layout = new ValueLayout(column);
        long total = 0;
        for (int record = 0; record < records; record++) {
            long count = column.isSparse() ? sizes[record] : layout.elements(sizes, record * axes);
            if (count < 0 || count > Limits.RECORD_BYTES) {
                int[] own = Arrays.copyOfRange(sizes, record * axes, (record + 1) * axes);
                throw refusal(record, "cannot take the sizes " + Arrays.toString(own));
            }
            total += count;
            starts[record + 1] = (int) Math.min(total, items + 1L);
        }
        return total;
    }
}
