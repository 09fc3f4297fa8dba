package io.millrace.formats.internal.table;

import io.millrace.schema.DataException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Consecutive rows of one file, held by column, and few enough to stay in the processor's cache. */
public final class CellBlock {
    private final Map<String, Cells> columns = new LinkedHashMap<>();
    private final List<Fault> faults = new ArrayList<>();
    private final Request request;
    private final Notation notation;
    private final Inference inference;
    private final Deque<Cells> spare = new ArrayDeque<>();

    /** What messages call each row, until the rows count up by one. */
    private long[] numbers = {};

    private int listed;
    private long nextNumber;
    private int rows;

    /** Takes the memory of some columns that are no longer used. */
    CellBlock(Request request, Notation notation, Inference inference, Collection<Cells> unused) {
        this.request = request;
        this.notation = notation;
        this.inference = inference;
        spare.addAll(unused);
    }

    /** Returns a column, which is added after the others if it is new. Its rows so far are left to {@link Cells#padTo}. */
    public Cells column(Heading heading) {
        Cells cells = columns.get(heading.name());
        if (cells == null) {
            CellReading reading = inference.reading(heading, request, notation);
            cells = spare.isEmpty() ? new Cells(heading, reading) : spare.poll().reset(heading, reading);
            columns.put(heading.name(), cells);
        }
        return cells;
    }

    public boolean has(String column) {
        return columns.containsKey(column);
    }

    /** Takes back a column that only a bad row has. */
    public void remove(String column) {
        columns.remove(column);
    }

    public int rows() {
        return rows;
    }

    /** Returns what messages call a row. */
    public long number(int row) {
        return row < listed ? numbers[row] : nextNumber - (rows - row);
    }

    /** Ends a row, which messages name by {@code number}. Columns that lack it have a missing value. */
    public void endRow(long number) {
        if (number != nextNumber) {
            numbers = numbers.length < rows ? Arrays.copyOf(numbers, 2 * rows) : numbers;
            for (; listed < rows; listed++) {
                numbers[listed] = number(listed);
            }
        }
        nextNumber = number + 1;
        rows++;
    }

    /** Takes back the cells of the row that has not been ended. */
    public void dropRow() {
        columns.values().forEach(cells -> cells.truncate(rows));
    }

    /** Leaves out a row that cannot be a record, however many of its cells have been added. */
    public void dropBadRow(long number, DataException error) {
        dropRow();
        faults.add(new Fault(number, error));
    }

    /** Gives an empty block so many rows, which messages number from {@code first} on. */
    void setRows(long first, int count) {
        nextNumber = first + count;
        rows = count;
    }

    Request request() {
        return request;
    }

    Collection<Cells> columns() {
        return columns.values();
    }

    /** Returns a column, with nothing but missing values if the block lacks it. */
    Cells columnOrGaps(String name) {
        Cells cells = columns.get(name);
        if (cells == null) {
            cells = new Cells(Heading.inferred(name), new CellReading(notation, CellReading.Form.INFERRED, null));
            cells.padTo(rows);
        }
        return cells;
    }

    /** Tells whether the block has the text of each of these columns that it has. */
    boolean keepsTextOf(Set<String> texts) {
        return columns.values().stream()
                .allMatch(cells -> cells.keepsText()
                        || !texts.contains(cells.name())
                        || cells.heading().declaresNumbers());
    }

    /** Returns the faults of the rows that have been left out. */
    List<Fault> faults() {
        return faults;
    }

    /**
     * Completes a filled block: adds the columns of its file's partition, and leaves out the rows that cannot be records,
     * so that they have no say in any type.
     *
     * @param known a fault of this file that an earlier pass found
     */
    CellBlock finished(Map<String, String> partition, @Nullable Fault known) {
        partition.forEach((name, value) -> {
            if (request.takes(name) && !has(name)) {
                Cells cells = column(Heading.inferred(name));
                char[] utf8 = TextFile.encode(value).toCharArray();
                for (int row = 0; row < rows; row++) {
                    cells.addLiteral(utf8, 0, utf8.length);
                }
            }
        });
        BadRows bad = new BadRows(this);
        for (Cells cells : columns.values()) {
            cells.padTo(rows);
            CellChecks.check(cells, request, bad);
        }
        if (known != null && rows > 0 && number(rows - 1) == known.row() && !bad.rows.get(rows - 1)) {
            bad.rows.set(rows - 1);
            bad.faults.add(known);
        }
        CellBlock kept = without(bad.rows);
        kept.faults.addAll(bad.faults);
        return kept;
    }

    /** Returns a block that lacks some rows, which is this one if there are none. */
    CellBlock without(BitSet leftOut) {
        if (leftOut.isEmpty()) {
            return this;
        }
        CellBlock kept = new CellBlock(request, notation, inference, List.of());
        columns.forEach((name, cells) -> kept.columns.put(name, cells.without(leftOut)));
        kept.faults.addAll(faults);
        for (int row = leftOut.nextClearBit(0); row < rows; row = leftOut.nextClearBit(row + 1)) {
            kept.endRow(number(row));
        }
        return kept;
    }
}
