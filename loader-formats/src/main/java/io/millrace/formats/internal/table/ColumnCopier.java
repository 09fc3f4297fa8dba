package io.millrace.formats.internal.table;

import io.millrace.ColumnValues;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Remedy;
import io.millrace.source.Conversion;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.agrona.ExpandableArrayBuffer;
import org.agrona.collections.IntArrayList;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * Turns one column's cells into the values of a writer's block. The rule for missing values is here: a number is marked,
 * text becomes empty, and a list becomes empty or, if its shape is fixed, missing in every element. Reusable.
 */
final class ColumnCopier {
    /** From here on, a literal such as 9007199254740993.0 may have been rounded to another integer. */
    private static final double EXACT_INTEGERS = 0x1p53;

    private static final ColumnValues NOTHING = ColumnValues.of(new byte[0]);

    private final ExpandableArrayBuffer converted = new ExpandableArrayBuffer(0);
    private final IntArrayList sizes = new IntArrayList();

    /**
     * Returns values that are valid until the next call, or useless if a row did not fit.
     *
     * @param reason why the column has its type
     */
    ColumnValues copy(Cells cells, Column column, String reason, Misfit.Listener misfits) {
        sizes.clear();
        if ((column.rank() > 0 || cells.lists().count() > 0) && !checkShapes(cells, column, misfits)) {
            return NOTHING;
        }
        Cells elements = column.rank() > 0 && cells.lists().count() < cells.rows() ? withoutGaps(cells, column) : cells;
        if (!column.type().isNumeric()) {
            return strings(elements).withSizes(sizes.toIntArray());
        }
        IntConsumer misfit = cell -> misfits.add(
                elements.lists().rowOf(cell),
                new Misfit(describe(elements, cell) + column.type() + ", " + reason, Remedy.GIVE_TYPE));
        return ColumnValues.of(column.type(), numbers(elements, column.type(), misfit))
                .withMissing(missing(elements, column.type(), misfit))
                .withSizes(sizes.toIntArray());
    }

    /** Notes each row's variable sizes, and tells whether all rows have the column's shape. */
    private boolean checkShapes(Cells cells, Column column, Misfit.Listener misfits) {
        Lists lists = cells.lists();
        boolean allFit = true;
        for (int row = 0, cell = 0, list = 0, rows = cells.rows(); row < rows; row++) {
            boolean isList = list < lists.count() && lists.row(list) == row;
            int rank = isList ? lists.rank(list) : 0;
            boolean empty = isList ? rank > 0 && lists.end(list) == cell : cells.kind(cell) == Kind.MISSING;
            boolean fits = rank == column.rank() || (empty && rank < column.rank());
            for (int axis = 0; fits && axis < column.rank(); axis++) {
                if (column.size(axis) == Column.VARIABLE) {
                    sizes.addInt(axis < rank ? lists.length(list, axis) : 0);
                } else {
                    fits = axis >= rank || lists.length(list, axis) == column.size(axis);
                }
            }
            if (!fits) {
                misfits.add(
                        row,
                        new Misfit(
                                shape(lists, list, rank) + " does not fit " + column.signature()
                                        + "; mend the data, or leave the column out with the setting drop",
                                Remedy.GIVE_SETTING));
            }
            allFit &= fits;
            cell = isList ? lists.end(list++) : cell + 1;
        }
        return allFit;
    }

    /** Turns each missing row into a list. */
    private static Cells withoutGaps(Cells cells, Column column) {
        Lists lists = cells.lists();
        Cells elements = cells.emptyCopy();
        int missingElements = column.variableAxes() > 0 ? 0 : column.fixedElements();
        for (int row = 0, list = 0, rows = cells.rows(); row < rows; row++) {
            elements.beginList();
            if (list < lists.count() && lists.row(list) == row) {
                for (int cell = lists.start(list), end = lists.end(list++); cell < end; cell++) {
                    elements.copy(cells, cell);
                }
            } else {
                for (int element = 0; element < missingElements; element++) {
                    elements.addMissing();
                }
            }
            elements.endList();
        }
        return elements;
    }

    private static ColumnValues strings(Cells cells) {
        Cells texts = cells;
        if (!cells.reading().keepsText()) {
            texts = cells.scratch(ElementType.TEXT);
            for (int cell = 0; cell < cells.size(); cell++) {
                texts.addString(CellText.of(cells, cell));
            }
        }
        int[] lengths = new int[texts.size()];
        int start = 0;
        for (int cell = 0; cell < lengths.length; cell++) {
            lengths[cell] = texts.textEnd(cell) - start;
            start += lengths[cell];
        }
        return ColumnValues.ofStrings(ByteBuffer.wrap(texts.text(), 0, start), lengths);
    }

    /** The bits of a missing cell are 0, which every type holds. */
    private ByteBuffer numbers(Cells cells, ElementType type, IntConsumer misfit) {
        int kinds = cells.kinds() & ~Kind.ABSENT;
        boolean asTheyAre =
                switch (type) {
                    case FLOAT64 -> (kinds & ~Kind.FLOATS) == 0;
                    case INT64 -> (kinds & ~Kind.SIGNED) == 0;
                    default -> false;
                };
        if (asTheyAre) {
            return ByteBuffer.wrap(cells.bits(), 0, cells.size() * Long.BYTES);
        }
        converted.checkLimit(cells.size() * type.bytes());
        UnsafeBuffer target = new UnsafeBuffer(converted.byteArray());
        if (type == ElementType.FLOAT64 && (kinds & ~(Kind.FLOATS | 1 << Kind.INTEGER | 1 << Kind.BOOL)) == 0) {
            for (int cell = 0; cell < cells.size(); cell++) {
                target.putDouble(cell * Double.BYTES, cells.number(cell));
            }
        } else {
            convertRuns(cells, type, target, misfit);
        }
        return ByteBuffer.wrap(converted.byteArray(), 0, cells.size() * type.bytes());
    }

    /** Converts a run of cells at a time, whose bits all mean the same. */
    private static void convertRuns(Cells cells, ElementType type, UnsafeBuffer target, IntConsumer misfit) {
        UnsafeBuffer source = new UnsafeBuffer(cells.bits());
        for (int first = 0, end = 0; first < cells.size(); ) {
            byte kind = cells.kind(first);
            int alike = Kind.ABSENT
                    | (Kind.in(kind, Kind.FLOATS)
                            ? Kind.FLOATS
                            : Kind.in(kind, Kind.SIGNED | Kind.ABSENT) ? Kind.SIGNED : 1 << kind);
            end = (cells.kinds() & ~alike) == 0 ? cells.size() : first + 1;
            while (end < cells.size() && Kind.in(cells.kind(end), alike)) {
                end++;
            }
            ElementType given = Kind.in(kind, Kind.FLOATS)
                    ? ElementType.FLOAT64
                    : kind == Kind.UNSIGNED ? ElementType.UINT64 : ElementType.INT64;
            for (int from = first; from < end; ) {
                int found = Kind.in(kind, Kind.UNREAD)
                        ? 0
                        : new Conversion(given, type)
                                .run(source, from * Long.BYTES, end - from, target, from * type.bytes());
                if (found != Conversion.ALL_FIT && !Kind.in(cells.kind(from + found), Kind.ABSENT)) {
                    misfit.accept(from + found);
                }
                from = found == Conversion.ALL_FIT ? end : from + found + 1;
            }
            Column declared = cells.heading().declared();
            boolean mayBeRounded = given.isFloat()
                    && type.isInteger()
                    && (declared == null || !declared.type().isNumeric());
            for (; first < end; first = mayBeRounded ? first + 1 : end) {
                if (mayBeRounded && Math.abs(cells.number(first)) >= EXACT_INTEGERS) {
                    misfit.accept(first);
                }
            }
        }
    }

    private static BitSet missing(Cells cells, ElementType type, IntConsumer misfit) {
        long[] words = new long[(cells.kinds() & Kind.ABSENT) == 0 ? 0 : (cells.size() + Long.SIZE - 1) / Long.SIZE];
        for (int cell = 0; words.length > 0 && cell < cells.size(); cell++) {
            words[cell / Long.SIZE] |= (long) (Kind.ABSENT >>> cells.kind(cell) & 1) << cell;
        }
        BitSet missing = BitSet.valueOf(words);
        if (!type.canBeMissing()) {
            missing.stream().forEach(misfit);
        }
        return missing;
    }

    private static String describe(Cells cells, int cell) {
        if (Kind.in(cells.kind(cell), Kind.ABSENT)) {
            return "a missing value does not fit ";
        }
        return CellText.quote(cells, cell)
                + (Kind.in(cells.kind(cell), Kind.UNREAD) ? " is no number that fits " : " would change in ");
    }

    private static String shape(Lists lists, int list, int rank) {
        if (rank <= 0) {
            return rank == 0 ? "a single value" : "a list that is no rectangular array";
        }
        return "a list of shape "
                + Arrays.toString(IntStream.range(0, rank)
                        .map(axis -> lists.length(list, axis))
                        .toArray());
    }
}
