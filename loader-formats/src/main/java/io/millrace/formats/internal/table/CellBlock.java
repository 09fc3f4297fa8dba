package io.millrace.formats.internal.table;

import io.millrace.schema.DataException;
import io.millrace.source.Utf8;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.agrona.collections.LongArrayList;
import org.jspecify.annotations.Nullable;

/** Consecutive rows of one file, held by column, and few enough to stay in the processor's cache. Reusable. */
public final class CellBlock {
    private final Map<String, Cells> columns = new LinkedHashMap<>();
    private final Deque<Cells> spare = new ArrayDeque<>();
    private final List<Fault> faults = new ArrayList<>();
    private final Set<String> partitionColumns = new HashSet<>();
    private final BitSet bad = new BitSet();
    private LongArrayList numbers = new LongArrayList();
    private Request request;
    private Notation notation;
    private Plan plan;

    CellBlock(Request request, Notation notation, Plan plan) {
        this.request = request;
        this.notation = notation;
        this.plan = plan;
    }

    /** Returns a column, which is added after the others if it is new. Its rows so far are left to {@link Cells#padTo}. */
    public Cells column(Heading heading) {
        return columns.computeIfAbsent(heading.name(), name -> {
            CellReading reading = plan.reading(heading, notation);
            return spare.isEmpty() ? new Cells(heading, reading) : spare.poll().reset(heading, reading);
        });
    }

    public boolean has(String column) {
        return columns.containsKey(column);
    }

    /** Takes back a column that only a bad row has. */
    public void remove(String column) {
        columns.remove(column);
    }

    /** Returns about how much memory the cells take. */
    public long bytes() {
        return columns.values().stream().mapToLong(Cells::bytes).sum();
    }

    public int rows() {
        return numbers.size();
    }

    /** Ends a row, which messages name by {@code number}. Columns that lack it have a missing value. */
    public void endRow(long number) {
        numbers.addLong(number);
    }

    /** Ends a row that cannot be a record, however many of its cells have been added. */
    public void endBadRow(long number, DataException error) {
        bad.set(rows());
        faults.add(new Fault(number, error, true));
        endRow(number);
        for (Cells cells : columns.values()) {
            cells.abandonLists();
            cells.padTo(rows());
        }
    }

    CellBlock reset(Request newRequest, Notation newNotation, Plan newPlan) {
        request = newRequest;
        notation = newNotation;
        plan = newPlan;
        spare.clear();
        spare.addAll(columns.values());
        columns.clear();
        partitionColumns.clear();
        faults.clear();
        bad.clear();
        numbers.clear();
        return this;
    }

    Request request() {
        return request;
    }

    Collection<Cells> columns() {
        return columns.values();
    }

    /** Returns a column, with nothing but missing values if the block lacks it. */
    Cells columnOrGaps(String name, Plan wanted) {
        Cells cells = columns.get(name);
        if (cells == null) {
            cells = new Cells(Heading.inferred(name), wanted.reading(Heading.inferred(name), notation));
            cells.padTo(rows());
        }
        return cells;
    }

    /** Tells whether the cells were taken in as a plan would have them. */
    boolean suits(Plan other) {
        return columns.values().stream()
                .allMatch(cells -> cells.reading().keepsText()
                        == other.reading(cells.heading(), notation).keepsText());
    }

    boolean isPartition(Cells cells) {
        return partitionColumns.contains(cells.heading().name());
    }

    /** Returns what messages call a row. */
    public long number(int row) {
        return numbers.getLong(row);
    }

    /** Returns the faults of the rows that have been taken out. */
    List<Fault> faults() {
        return faults;
    }

    /**
     * Completes a filled block: adds the columns of its file's partition, and takes out the rows that cannot be records,
     * so that they have no say in any type.
     *
     * @param known a fault of this file that an earlier pass found
     */
    void finish(Map<String, String> partition, @Nullable Fault known) {
        partition.forEach((name, value) -> {
            if (request.takes(name) && !columns.containsKey(name)) {
                partitionColumns.add(name);
                Cells cells = column(Heading.inferred(name));
                char[] utf8 = TextFile.encode(value).toCharArray();
                for (int row = 0; row < rows(); row++) {
                    cells.addLiteral(utf8, 0, utf8.length);
                }
            }
        });
        Utf8 utf8 = new Utf8();
        for (Cells cells : columns.values()) {
            cells.padTo(rows());
            CellChecks.check(cells, request, utf8, (row, fault) -> {
                if (!bad.get(row)) {
                    bad.set(row);
                    faults.add(new Fault(
                            number(row),
                            fault.at(request, number(row), cells.heading().name()),
                            true));
                }
            });
        }
        int knownRow = known == null ? -1 : numbers.indexOf(known.row());
        if (known != null && knownRow >= 0 && !bad.get(knownRow)) {
            bad.set(knownRow);
            faults.add(known);
        }
        if (!bad.isEmpty()) {
            columns.replaceAll((name, cells) -> cells.without(bad));
            LongArrayList kept = new LongArrayList();
            for (int row = bad.nextClearBit(0); row < rows(); row = bad.nextClearBit(row + 1)) {
                kept.addLong(number(row));
            }
            numbers = kept;
        }
    }
}
