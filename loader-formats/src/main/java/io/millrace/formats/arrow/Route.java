package io.millrace.formats.arrow;

import io.millrace.formats.internal.ipc.ArrowField;
import io.millrace.formats.internal.ipc.ArrowSchema;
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
 * @param turns for each field, its index in the schema or among its parent's children
 * @param innerList the name of the second list on the way, or else nothing
 */
record Route(String name, List<ArrowField> fields, List<Integer> turns, String innerList) {
    /** Returns the routes to all leaves, and to the fields that a test takes as a whole. */
    static List<Route> all(ArrowSchema schema, Predicate<Route> isWhole) {
        List<Route> found = new ArrayList<>();
        for (int index = 0; index < schema.fields().size(); index++) {
            ArrowField field = schema.fields().get(index);
            new Route(field.name(), List.of(field), List.of(index), "").collect(isWhole, found);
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

    ArrowField end() {
        return fields.get(fields.size() - 1);
    }

    /** Returns the number of lists on the way, its end included. */
    int rank() {
        return (int) fields.stream().filter(Route::isList).count();
    }

    /** Returns the routes to the children of its end, which for runs are only the values. */
    List<Route> children() {
        Kind kind = end().type().kind();
        boolean opens = isList(end()) || kind == Kind.STRUCT || kind == Kind.RUNS;
        return IntStream.range(
                        kind == Kind.RUNS ? 1 : 0, opens ? end().children().size() : 0)
                .mapToObj(this::into)
                .toList();
    }

    private Route into(int index) {
        ArrowField child = end().child(index);
        String longer = end().type().kind() == Kind.STRUCT ? name + "." + child.name() : name;
        return new Route(
                longer, plus(fields, child), plus(turns, index), isList(child) && rank() == 1 ? longer : innerList);
    }

    private void collect(Predicate<Route> isWhole, List<Route> found) {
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
