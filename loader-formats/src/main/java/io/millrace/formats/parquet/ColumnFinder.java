package io.millrace.formats.parquet;

import io.millrace.formats.internal.table.Heading;
import io.millrace.formats.internal.table.HuggingFace;
import io.millrace.formats.internal.table.Request;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Chooses the columns that a Parquet schema gives. Each member of a struct is one, also within a list. */
final class ColumnFinder {
    private final Footer footer;
    private final Request request;
    private final HuggingFace features;
    private final List<String> arrowUnits;
    private final List<ParquetColumn> found = new ArrayList<>();

    private ColumnFinder(Footer footer, Request request) throws IOException {
        this.footer = footer;
        this.request = request;
        features = new HuggingFace(footer.metadata(HuggingFace.KEY));
        request.keepImageFiles(features);
        arrowUnits = ArrowUnits.of(
                footer.metadata(ArrowUnits.KEY), footer.schema().getColumns().size());
    }

    /** Returns all columns, taken or not. */
    static List<ParquetColumn> all(Footer footer, Request request) throws IOException {
        ColumnFinder columns = new ColumnFinder(footer, request);
        SchemaNode.of(footer.schema()).children().forEach(field -> columns.add(field, List.of()));
        return columns.found;
    }

    /** Takes the lists around a node, outermost first. */
    private void add(SchemaNode node, List<SchemaNode> lists) {
        if (node.column() != null) {
            found.add(array(node, lists));
        } else if (VectorColumn.isVector(node, leaf -> leaf(leaf, true).type())) {
            found.add(new VectorColumn(
                    node.name(),
                    node.children().stream()
                            .map(member -> member.isList()
                                    ? array(member.children().get(0), List.of(member))
                                    : array(member, List.of()))
                            .toList()));
        } else if (node.isList() && lists.size() == 1 && request.fallsBack(node.name())) {
            found.add(new JsonColumn(
                    lists.get(0),
                    node,
                    node.leaves().map(leaf -> leaf(leaf, true)).toList()));
        } else {
            List<SchemaNode> around = node.isList()
                    ? Stream.concat(lists.stream(), Stream.of(node)).toList()
                    : lists;
            node.children().forEach(child -> add(child, around));
        }
    }

    private ArrayColumn array(SchemaNode node, List<SchemaNode> lists) {
        Leaf leaf = leaf(node, false);
        Heading heading =
                leaf.heading(node.name(), features).withGaps(lists.isEmpty() && footer.hasNulls(leaf.column()));
        return new ArrayColumn(
                lists.size() > 1 ? heading.withFallback(lists.get(1).name()) : heading, leaf, lists);
    }

    private Leaf leaf(SchemaNode node, boolean asJson) {
        return new Leaf(node, arrowUnits.get(footer.indexOf(node.descriptor())), request, asJson);
    }
}
