package io.millrace.formats.arrow;

import io.millrace.formats.internal.ipc.ArrowType.Kind;
import io.millrace.formats.internal.ipc.IpcFile;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Limits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.agrona.collections.IntArrayList;

/**
 * Follows a route through a file's arrays, to see whether its column can be read in place. That takes no dictionary,
 * no null but among floats and single strings, and no list of varying size within another.
 */
final class Placer {

    private final Route route;
    private final Meanings meanings;
    private final Node top;
    private final Notes notes;
    private final List<Level> levels = new ArrayList<>();

    Placer(IpcFile file, Route route, Meanings meanings) {
        this.route = route;
        this.meanings = meanings;
        top = Node.of(file, route);
        notes = Notes.in(route.top().metadata());
    }

    Optional<Placement> place(boolean keepsVariable) throws IOException {
        if (Placement.isWhole(route)) {
            return notes.dimension().isPresent() ? samples(notes.dimension().getAsInt()) : tensors();
        }
        if (route.rank() > 1 && !route.innerList().equals(route.name())) {
            return Optional.empty(); // An import may keep it as JSON, with the other members of its list.
        }
        IntArrayList shape = new IntArrayList();
        Node node = top;
        for (int turn : route.turns().subList(1, route.turns().size())) {
            if (node.isFull(Kind.LIST) || node.isFull(Kind.FIXED_LIST)) {
                int size = size(node, levels.isEmpty() && (keepsVariable || notes.isPresent()));
                if (size == Column.VARIABLE && !levels.isEmpty()) {
                    return Optional.empty();
                }
                levels.add(
                        size == Column.VARIABLE
                                ? new Level.Variable(new Offsets(node))
                                : new Level.Fixed(size, firsts(node)));
                shape.addInt(size);
            } else if (!node.isFull(Kind.STRUCT)) {
                return Optional.empty();
            }
            node = node.child(turn);
        }
        return dense(node, shape.toIntArray());
    }

    /** As in any table, lists that all have one size above 0 make a fixed axis. */
    private static int size(Node lists, boolean varies) throws IOException {
        if (lists.is(Kind.FIXED_LIST)) {
            return lists.type().width();
        }
        int common = varies ? 0 : new Offsets(lists).commonSize().orElse(0);
        return common > 0 ? common : Column.VARIABLE;
    }

    /** Returns the item at which the lists of each record batch start. */
    private static long[] firsts(Node lists) throws IOException {
        long[] firsts = new long[lists.arrays().size()];
        if (lists.is(Kind.LIST)) {
            Offsets offsets = new Offsets(lists);
            for (int batch = 0; batch < firsts.length; batch++) {
                firsts[batch] = offsets.start(batch, 0);
            }
        }
        return firsts;
    }

    private Optional<Placement> samples(int dimension) {
        if (!top.isFull(Kind.LIST)
                || !isPair(top.child(0))
                || !isInts(top.child(0).child(0), Kind.LIST)) {
            return Optional.empty();
        }
        Node values = top.child(0).child(1);
        if (!values.isFull(Kind.LIST) || !isNumbers(values.child(0))) {
            return Optional.empty();
        }
        levels.add(new Level.Variable(new Offsets(top)));
        return of(
                Column.sparse(route.name(), values.child(0).type().element(), dimension),
                values.child(0),
                new SampleLeaf(top.child(0)));
    }

    private Optional<Placement> tensors() {
        if (!isPair(top)
                || !top.child(0).isFull(Kind.LIST)
                || !isInts(top.child(1), Kind.FIXED_LIST)
                || top.child(1).type().width() > Limits.RANK
                || Tensors.isPermuted(route.top())) {
            return Optional.empty();
        }
        levels.add(new TensorLevel(top));
        return dense(
                top.child(0).child(0),
                Tensors.variableShape(route.top(), top.child(1).type().width()));
    }

    private Optional<Placement> dense(Node elements, int[] shape) {
        boolean strings = shape.length == 0 ? elements.is(Kind.STRINGS) : elements.isFull(Kind.STRINGS);
        if (!strings && !isNumbers(elements)) {
            return Optional.empty();
        }
        return of(
                Column.of(route.name(), elements.type().element(), shape),
                elements,
                strings ? new StringLeaf(elements) : new NumberLeaf(elements));
    }

    /** What other programs' integers become when some are null is for the importer to say, as it sees them all. */
    private Optional<Placement> of(Column bare, Node elements, Leaf leaf) {
        boolean marksMissing = bare.type().isNumeric() && elements.hasNulls();
        return marksMissing && bare.type().isInteger() && !notes.marksMissing()
                ? Optional.empty()
                : Optional.of(
                        new Placement(route, meanings.apply(bare, route, elements.type()), marksMissing, levels, leaf));
    }

    private static boolean isNumbers(Node node) {
        return node.is(Kind.NUMBERS) || node.isFull(Kind.BITS);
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
