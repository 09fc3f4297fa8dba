package io.millrace.formats.arrow;

import io.millrace.formats.arrow.Steps.Step;
import io.millrace.formats.internal.ipc.ArrowType.Kind;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Limits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.agrona.collections.IntArrayList;

/**
 * A column that is read where it lies. That takes no dictionary, no null but among floats and single strings, and no list
 * of varying size within another.
 *
 * @param path the way to its field
 * @param column what the values are
 * @param marksMissing whether some numbers are null
 * @param steps what finds the values of some rows
 */
record InPlaceColumn(FieldPath path, Column column, boolean marksMissing, List<Step> steps) {
    /**
     * Follows a path through a file's arrays, and returns its column if their bytes allow.
     *
     * @param keepsVariable whether its first axis varies even if all its lists are equally long
     */
    static Optional<InPlaceColumn> find(ArrowFile file, FieldPath path, boolean keepsVariable) throws IOException {
        FieldArrays field = FieldArrays.of(file.ipc(), path);
        if (path.isSparseOrTensor()) {
            return path.notes().dimension().isPresent() ? sparse(file, path, field) : tensors(file, path, field);
        }
        if (path.rank() > 1 && !path.innerList().equals(path.name())) {
            return Optional.empty(); // An import may keep it as JSON, with the other members of its list.
        }
        List<Step> steps = new ArrayList<>();
        IntArrayList shape = new IntArrayList();
        for (int index : path.below()) {
            if (field.isFull(Kind.LIST) || field.isFull(Kind.FIXED_LIST)) {
                int size = field.listSize(
                        steps.isEmpty() && (keepsVariable || path.notes().isPresent()));
                if (size == Column.VARIABLE && !steps.isEmpty()) {
                    return Optional.empty();
                }
                steps.add(
                        size == Column.VARIABLE
                                ? Steps.variableLists(field)
                                : Steps.fixedLists(size, field.firstItems()));
                shape.addInt(size);
            } else if (!field.isFull(Kind.STRUCT)) {
                return Optional.empty();
            }
            field = field.child(index);
        }
        return dense(file, path, field, shape.toIntArray(), steps);
    }

    private static Optional<InPlaceColumn> sparse(ArrowFile file, FieldPath path, FieldArrays rows) {
        if (!rows.isFull(Kind.LIST)
                || !isPair(rows.child(0))
                || !isInts(rows.child(0).child(0), Kind.LIST)) {
            return Optional.empty();
        }
        FieldArrays lists = rows.child(0).child(1);
        if (!lists.isFull(Kind.LIST) || !isNumbers(lists.child(0))) {
            return Optional.empty();
        }
        Column column = Column.sparse(
                path.name(),
                lists.child(0).type().element(),
                path.notes().dimension().getAsInt());
        return of(file, path, column, lists.child(0), List.of(Steps.variableLists(rows), Steps.samples(rows.child(0))));
    }

    private static Optional<InPlaceColumn> tensors(ArrowFile file, FieldPath path, FieldArrays rows) {
        if (!isPair(rows)
                || !rows.child(0).isFull(Kind.LIST)
                || !isInts(rows.child(1), Kind.FIXED_LIST)
                || rows.child(1).type().width() > Limits.RANK
                || Tensors.isPermuted(path.top())) {
            return Optional.empty();
        }
        int[] shape = Tensors.variableShape(path.top(), rows.child(1).type().width());
        return dense(file, path, rows.child(0).child(0), shape, List.of(Steps.tensors(rows, shape)));
    }

    private static Optional<InPlaceColumn> dense(
            ArrowFile file, FieldPath path, FieldArrays elements, int[] shape, List<Step> lists) {
        List<Step> steps = new ArrayList<>(lists);
        if (isNumbers(elements)) {
            steps.add(Steps.numbers(elements));
        } else if (shape.length == 0 ? elements.is(Kind.STRINGS) : elements.isFull(Kind.STRINGS)) {
            steps.add(shape.length == 0 ? Steps.string(elements) : Steps.strings(elements));
        } else {
            return Optional.empty();
        }
        return of(file, path, Column.of(path.name(), elements.type().element(), shape), elements, steps);
    }

    /** What other programs' integers become when some are null is for the importer to say, as it sees them all. */
    private static Optional<InPlaceColumn> of(
            ArrowFile file, FieldPath path, Column bare, FieldArrays elements, List<Step> steps) {
        boolean marksMissing = bare.type().isNumeric() && elements.hasNulls();
        return marksMissing && bare.type().isInteger() && !path.notes().marksMissing()
                ? Optional.empty()
                : Optional.of(
                        new InPlaceColumn(path, file.withMeaning(bare, path, elements.type()), marksMissing, steps));
    }

    private static boolean isNumbers(FieldArrays field) {
        return field.is(Kind.NUMBERS) || field.isFull(Kind.BITS);
    }

    private static boolean isPair(FieldArrays field) {
        return field.isFull(Kind.STRUCT) && field.field().children().size() == 2;
    }

    private static boolean isInts(FieldArrays lists, Kind kind) {
        return lists.isFull(kind)
                && lists.child(0).isFull(Kind.NUMBERS)
                && lists.child(0).type().element() == ElementType.INT32;
    }
}
