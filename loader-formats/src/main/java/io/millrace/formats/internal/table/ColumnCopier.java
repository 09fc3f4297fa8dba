package io.millrace.formats.internal.table;

import io.millrace.ColumnValues;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Remedy;
import io.millrace.source.Conversion;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * Turns one column's cells into the values of a writer's block. The rule for missing values is here: a number is marked,
 * text becomes empty, and a list becomes empty or, if its shape is fixed, missing in every element. Reusable.
 */
final class ColumnCopier {
    private static final ColumnValues NOTHING = ColumnValues.of(new byte[0]);

    private byte[] converted = {};

    /**
     * Returns values that are valid until the next call, or useless if a row did not fit.
     *
     * @param reason why the column has its type
     */
    ColumnValues copy(Cells cells, Column column, String reason, BadRows bad) {
        int[] sizes = new int[cells.rows() * column.variableAxes()];
        if ((column.rank() > 0 || cells.shapes().count() > 0) && !checkShapes(cells, column, sizes, bad)) {
            return NOTHING;
        }
        Cells elements = column.rank() > 0 && Kind.in(Kind.MISSING, cells.kinds()) ? withoutGaps(cells, column) : cells;
        ElementType type = column.type();
        if (!type.isNumeric()) {
            return strings(elements).withSizes(sizes);
        }
        IntConsumer misfit = cell -> bad.add(
                cells,
                elements.shapes().rowOf(cell),
                describe(elements, cell) + type + ", " + reason,
                Remedy.GIVE_TYPE);
        ByteBuffer numbers = ByteBuffer.wrap(numbers(elements, type, misfit), 0, elements.size() * type.bytes());
        BitSet missing = missing(elements);
        if (!type.canBeMissing()) {
            missing.stream().forEach(misfit);
        }
        return ColumnValues.of(type, numbers).withMissing(missing).withSizes(sizes);
    }

    /** Notes each row's variable sizes, and tells whether all rows have the column's shape. */
    private static boolean checkShapes(Cells cells, Column column, int[] sizes, BadRows bad) {
        RowShapes shapes = cells.shapes();
        int[] wanted = column.shape();
        boolean allFit = true;
        for (int row = 0, next = 0; row < cells.rows(); row++) {
            int rank = shapes.rank(row);
            boolean fits = rank == wanted.length || (rank < wanted.length && isEmpty(cells, row));
            for (int axis = 0; fits && axis < wanted.length; axis++) {
                if (wanted[axis] == Column.VARIABLE) {
                    sizes[next++] = axis < rank ? shapes.length(row, axis) : 0;
                } else {
                    fits = axis >= rank || shapes.length(row, axis) == wanted[axis];
                }
            }
            if (!fits) {
                String fault = describeShape(shapes, row) + " does not fit " + column.signature();
                bad.add(cells, row, fault + Request.MEND_OR_DROP, Remedy.GIVE_SETTING);
            }
            allFit &= fits;
        }
        return allFit;
    }

    /** Tells whether a row is missing, or a list without elements. */
    private static boolean isEmpty(Cells cells, int row) {
        int rank = cells.shapes().rank(row);
        int start = cells.shapes().start(row);
        return rank == 0
                ? cells.kind(start) == Kind.MISSING
                : rank > 0 && cells.shapes().start(row + 1) == start;
    }

    /** Turns each missing row into a list. */
    private static Cells withoutGaps(Cells cells, Column column) {
        RowShapes shapes = cells.shapes();
        Cells elements = cells.emptyCopy();
        int missingElements = column.variableAxes() > 0 ? 0 : column.fixedElements();
        for (int row = 0; row < cells.rows(); row++) {
            boolean isGap = shapes.rank(row) == 0;
            int start = shapes.start(row);
            elements.beginList();
            for (int element = 0, count = isGap ? missingElements : shapes.start(row + 1) - start;
                    element < count;
                    element++) {
                elements.copy(cells, isGap ? start : start + element);
            }
            elements.endList();
        }
        return elements;
    }

    private static ColumnValues strings(Cells cells) {
        if (!cells.keepsText()) {
            Cells texts = cells.scratch(ElementType.TEXT);
            for (int cell = 0; cell < cells.size(); cell++) {
                texts.addString(CellText.of(cells, cell));
            }
            return strings(texts);
        }
        int[] starts = cells.textStarts();
        int[] lengths = new int[cells.size()];
        for (int cell = 0; cell < lengths.length; cell++) {
            lengths[cell] = starts[cell + 1] - starts[cell];
        }
        return ColumnValues.ofStrings(ByteBuffer.wrap(cells.text(), 0, starts[lengths.length]), lengths);
    }

    /** Returns an array that starts with the numbers. The bits of a missing cell are 0, which every type holds. */
    private byte[] numbers(Cells cells, ElementType type, IntConsumer misfit) {
        int kinds = cells.kinds() & ~Kind.ABSENT;
        if (type == ElementType.FLOAT64
                ? (kinds & ~Kind.FLOATS) == 0
                : type == ElementType.INT64 && (kinds & ~Kind.SIGNED) == 0) {
            return cells.bits();
        }
        if (converted.length < cells.size() * type.bytes()) {
            converted = new byte[cells.bits().length / Long.BYTES * type.bytes()];
        }
        UnsafeBuffer target = new UnsafeBuffer(converted);
        if (type == ElementType.FLOAT64 && (kinds & ~(Kind.FLOATS | 1 << Kind.INTEGER | 1 << Kind.BOOL)) == 0) {
            for (int cell = 0; cell < cells.size(); cell++) {
                target.putDouble(cell * Double.BYTES, cells.number(cell));
            }
            return converted;
        }
        for (int first = 0, end; first < cells.size(); first = end) {
            byte kind = cells.kind(first);
            int alike = Kind.ABSENT | Kind.storedLike(kind);
            end = (kinds & ~alike) == 0 ? cells.size() : first + 1;
            while (end < cells.size() && Kind.in(cells.kind(end), alike)) {
                end++;
            }
            convert(cells, first, end, type, target, misfit);
        }
        return converted;
    }

    /** Converts a run of cells whose bits all mean what those of the first do. */
    private static void convert(
            Cells cells, int first, int end, ElementType type, UnsafeBuffer target, IntConsumer misfit) {
        byte kind = cells.kind(first);
        ElementType given = Kind.in(kind, Kind.FLOATS)
                ? ElementType.FLOAT64
                : kind == Kind.UNSIGNED ? ElementType.UINT64 : ElementType.INT64;
        Conversion conversion = new Conversion(given, type);
        UnsafeBuffer source = new UnsafeBuffer(cells.bits());
        for (int from = first; from < end; ) {
            int found = Kind.in(kind, Kind.UNREAD)
                    ? 0
                    : conversion.run(source, from * Long.BYTES, end - from, target, from * type.bytes());
            if (found != Conversion.ALL_FIT && !Kind.in(cells.kind(from + found), Kind.ABSENT)) {
                misfit.accept(from + found);
            }
            from = found == Conversion.ALL_FIT ? end : from + found + 1;
        }
        // A literal such as 9007199254740993.0 may have been rounded to another integer.
        boolean mayBeRounded =
                given.isFloat() && type.isInteger() && !cells.heading().declaresNumbers();
        for (int cell = first; mayBeRounded && cell < end; cell++) {
            if (Math.abs(cells.number(cell)) >= Kind.EXACT_INTEGERS) {
                misfit.accept(cell);
            }
        }
    }

    private static BitSet missing(Cells cells) {
        long[] words = new long[(cells.kinds() & Kind.ABSENT) == 0 ? 0 : (cells.size() + Long.SIZE - 1) / Long.SIZE];
        for (int cell = 0; words.length > 0 && cell < cells.size(); cell++) {
            words[cell / Long.SIZE] |= (long) (Kind.ABSENT >>> cells.kind(cell) & 1) << cell;
        }
        return BitSet.valueOf(words);
    }

    private static String describe(Cells cells, int cell) {
        if (Kind.in(cells.kind(cell), Kind.ABSENT)) {
            return "a missing value does not fit ";
        }
        return CellText.quote(cells, cell)
                + (Kind.in(cells.kind(cell), Kind.UNREAD) ? " is no number that fits " : " would change in ");
    }

    private static String describeShape(RowShapes shapes, int row) {
        int rank = shapes.rank(row);
        if (rank <= 0) {
            return rank == 0 ? "a single value" : "a list that is no rectangular array";
        }
        return "a list of shape "
                + IntStream.range(0, rank)
                        .mapToObj(axis -> shapes.length(row, axis))
                        .toList();
    }
}
