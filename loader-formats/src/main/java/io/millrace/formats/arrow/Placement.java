package io.millrace.formats.arrow;

import io.millrace.formats.internal.ipc.ArrowField;
import io.millrace.formats.internal.ipc.ArrowType.Kind;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Limits;
import io.millrace.source.Spans;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * How a column is found where it lies: down some levels of lists, to its elements.
 *
 * @param column what the values are
 * @param marksMissing whether some numbers are null
 * @param levels the fields from the rows down
 * @param leaf the field of the elements
 */
record Placement(Column column, boolean marksMissing, List<Level> levels, Leaf leaf) {
    private static final String FIXED_TENSOR = "arrow.fixed_shape_tensor";

    /**
     * Returns the placement of a field, if its bytes allow one.
     *
     * @param keepsVariable whether its first axis varies even if all its lists are equally long
     */
    static Optional<Placement> of(Node field, boolean keepsVariable) throws IOException {
        Notes notes = Notes.in(field.field().metadata());
        if (notes.dimension().isPresent() && field.isFull(Kind.LIST) && isSamples(field.child(0))) {
            Node values = field.child(0).child(1).child(0);
            Column column = Column.sparse(
                    field.column(), values.type().element(), notes.dimension().getAsInt());
            return of(
                    column,
                    notes,
                    values,
                    List.of(new Level.Variable(new Offsets(field))),
                    new SampleLeaf(field.child(0)));
        }
        if (field.field().extension().equals(Fields.VARIABLE_TENSOR) && isTensors(field)) {
            return tensors(field, notes);
        }
        List<Level> levels = new ArrayList<>();
        List<Integer> shape = new ArrayList<>();
        Node node = field;
        for (; node.isFull(Kind.FIXED_LIST) || node.isFull(Kind.LIST); node = node.child(0)) {
            long[] firsts = new long[node.arrays().size()];
            int size = node.type().width();
            if (node.is(Kind.LIST)) {
                Offsets offsets = new Offsets(node);
                boolean varies = levels.isEmpty() && (keepsVariable || notes.isPresent());
                size = varies ? Column.VARIABLE : offsets.commonSize().orElse(Column.VARIABLE);
                if (size == Column.VARIABLE && !levels.isEmpty()) {
                    return Optional.empty();
                }
                for (int batch = 0; size != Column.VARIABLE && batch < firsts.length; batch++) {
                    firsts[batch] = offsets.start(batch, 0);
                }
            }
            levels.add(size == Column.VARIABLE ? new Level.Variable(new Offsets(node)) : new Level.Fixed(size, firsts));
            shape.add(size);
        }
        return dense(
                field,
                notes,
                node,
                reshaped(field, shape.stream().mapToInt(size -> size).toArray()),
                levels);
    }

    /** Finds the values of some slices, which start as rows. */
    void locate(Slices slices, Spans spans, int from, int to) throws IOException {
        for (int level = 0; level < levels.size(); level++) {
            levels.get(level).descend(slices, spans, from, to);
        }
        leaf.locate(slices, spans, from, to);
    }

    void readAhead(int batch, long fromRow, long toRow) throws IOException {
        long from = fromRow;
        long to = toRow;
        for (Level level : levels) {
            level.readAhead(batch, from, to);
            from = level.start(batch, from);
            to = level.start(batch, to);
        }
        leaf.readAhead(batch, from, to);
    }

    private static Optional<Placement> tensors(Node field, Notes notes) throws IOException {
        int[] shape = new int[field.child(1).type().width()];
        List<?> uniform = axes(field, "uniform_shape");
        Arrays.setAll(
                shape,
                axis -> uniform.size() == shape.length && uniform.get(axis) instanceof Integer size
                        ? size
                        : Column.VARIABLE);
        return isPermuted(field)
                ? Optional.empty()
                : dense(field, notes, field.child(0).child(0), shape, List.of(new TensorLevel(field)));
    }

    /** Returns the shape of Arrow's tensors of one shape, which it stores flat, or else the shape as it is. */
    private static int[] reshaped(Node field, int[] shape) throws IOException {
        if (!field.field().extension().equals(FIXED_TENSOR) || shape.length != 1 || isPermuted(field)) {
            return shape;
        }
        int[] sizes = axes(field, "shape").stream()
                .mapToInt(axis -> axis instanceof Integer size && size >= 0 ? size : Integer.MAX_VALUE)
                .toArray();
        return Arrays.stream(sizes).asDoubleStream().reduce(1, (a, b) -> a * b) == shape[0] ? sizes : shape;
    }

    private static boolean isPermuted(Node tensors) throws IOException {
        List<?> order = axes(tensors, "permutation");
        return !order.equals(IntStream.range(0, order.size()).boxed().toList());
    }

    private static List<?> axes(Node tensors, String key) throws IOException {
        return Json.items(Json.parse(tensors.field().metadata().get(ArrowField.EXTENSION_METADATA))
                .get(key));
    }

    private static Optional<Placement> dense(Node field, Notes notes, Node elements, int[] shape, List<Level> levels) {
        boolean strings = shape.length == 0 ? elements.is(Kind.STRINGS) : elements.isFull(Kind.STRINGS);
        if (!strings && !isNumbers(elements)) {
            return Optional.empty();
        }
        Column column = Column.of(field.column(), elements.type().element(), shape);
        return of(column, notes, elements, levels, strings ? new StringLeaf(elements) : new NumberLeaf(elements));
    }

    /** What other programs' integers become when some are null is for the importer to say, as it sees them all. */
    private static Optional<Placement> of(Column column, Notes notes, Node elements, List<Level> levels, Leaf leaf) {
        boolean marksMissing = column.type().isNumeric() && elements.hasNulls();
        if (marksMissing && column.type().isInteger() && !notes.marksMissing()) {
            return Optional.empty();
        }
        String unit = elements.type().unit();
        Column noted = notes.applyTo(column);
        return Optional.of(new Placement(unit.isEmpty() ? noted : noted.withUnit(unit), marksMissing, levels, leaf));
    }

    private static boolean isNumbers(Node node) {
        return node.is(Kind.NUMBERS) || node.isFull(Kind.BITS);
    }

    private static boolean isSamples(Node node) {
        return isPair(node)
                && isInts(node.child(0), Kind.LIST)
                && node.child(1).isFull(Kind.LIST)
                && isNumbers(node.child(1).child(0));
    }

    private static boolean isTensors(Node node) {
        return isPair(node)
                && node.child(0).isFull(Kind.LIST)
                && isInts(node.child(1), Kind.FIXED_LIST)
                && node.child(1).type().width() <= Limits.RANK;
    }

    private static boolean isPair(Node node) {
        return node.isFull(Kind.STRUCT) && node.field().children().size() == 2;
    }

    private static boolean isInts(Node lists, Kind kind) {
        return lists.isFull(kind)
                && lists.child(0).isFull(Kind.NUMBERS)
                && lists.child(0).type().element() == ElementType.INT32;
    }
}
