package io.millrace.formats.arrow;

import io.millrace.formats.internal.ipc.ArrowField;
import io.millrace.formats.internal.ipc.ArrowType;
import io.millrace.formats.internal.ipc.ArrowType.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The way from a table's row down to one column. As in Parquet, each member of a struct is a column, also within a list.
 *
 * @param name the members on the way, joined by dots
 * @param fields the fields on the way, from the outermost
 * @param indexes for each field, its index in the schema or among its parent's children
 * @param innerList the name of the second list on the way, or else nothing
 */
record FieldPath(String name, List<ArrowField> fields, List<Integer> indexes, String innerList) {
    /** Returns the paths to all leaves, and to the fields that a test takes as a whole. */
    static List<FieldPath> all(List<ArrowField> outermost, Predicate<FieldPath> isWhole) {
        List<FieldPath> found = new ArrayList<>();
        for (int index = 0; index < outermost.size(); index++) {
            ArrowField field = outermost.get(index);
            new FieldPath(field.name(), List.of(field), List.of(index), "").collect(isWhole, found);
        }
        return found;
    }

    static boolean isList(ArrowField field) {
        Kind kind = field.type().kind();
        return kind == Kind.LIST || kind == Kind.FIXED_LIST || kind == Kind.LIST_VIEW || kind == Kind.MAP;
    }

    ArrowField top() {
        return fields.get(0);
    }

    int topIndex() {
        return indexes.get(0);
    }

    /** Returns the indexes of the fields below the top. */
    List<Integer> below() {
        return indexes.subList(1, indexes.size());
    }

    /** Returns what Millrace noted of the column, if it wrote the file. */
    Notes notes() {
        return Notes.in(top().metadata());
    }

    /** Tells whether it ends at a sparse column or at tensors of varying shapes, which can only be read in place. */
    boolean isSparseOrTensor() {
        return fields.size() == 1
                && !end().children().isEmpty()
                && (Fields.isTensor(end()) || notes().dimension().isPresent());
    }

    ArrowField end() {
        return fields.get(fields.size() - 1);
    }

    /** Returns the number of lists on the way, its end included. */
    int rank() {
        return (int) fields.stream().filter(FieldPath::isList).count();
    }

    /** Returns the paths to the children of its end, which for runs are only the values. */
    List<FieldPath> children() {
        Kind kind = end().type().kind();
        boolean opens = isList(end()) || kind == Kind.STRUCT || kind == Kind.RUNS;
        return IntStream.range(
                        kind == Kind.RUNS ? 1 : 0, opens ? end().children().size() : 0)
                .mapToObj(this::into)
                .toList();
    }

    private FieldPath into(int index) {
        ArrowField child = end().child(index);
        String longer = end().type().kind() == Kind.STRUCT ? name + "." + child.name() : name;
        return new FieldPath(
                longer, plus(fields, child), plus(indexes, index), isList(child) && rank() == 1 ? longer : innerList);
    }

    private void collect(Predicate<FieldPath> isWhole, List<FieldPath> found) {
        if (isWhole.test(this) || (children().isEmpty() && !end().type().equals(ArrowType.STRUCT))) {
            found.add(this);
        } else {
            children().forEach(child -> child.collect(isWhole, found));
        }
    }

    private static <T> List<T> plus(List<T> list, T last) {
        return Stream.concat(list.stream(), Stream.of(last)).toList();
    }
}
