package io.millrace.formats.parquet;

import io.millrace.formats.internal.table.Heading;
import io.millrace.formats.internal.table.HuggingFace;
import io.millrace.formats.internal.table.Request;
import io.millrace.schema.Limits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.parquet.column.ColumnDescriptor;

/** Chooses the columns that a Parquet schema gives. Each member of a struct is one, also within a list. */
final class Columns {
    private final Footer footer;
    private final Request request;
    private final HuggingFace features;
    private final List<String> arrowUnits;
    private final List<ParquetColumn> found = new ArrayList<>();

    private Columns(Footer footer, Request request) throws IOException {
        this.footer = footer;
        this.request = request;
        features = new HuggingFace(footer.metadata(HuggingFace.KEY));
        request.keepImageFiles(features);
        arrowUnits = ArrowUnits.of(
                footer.metadata(ArrowUnits.KEY), footer.schema().getColumns().size());
    }

    /** Returns all columns, taken or not. */
    static List<ParquetColumn> of(Footer footer, Request request) throws IOException {
        Columns columns = new Columns(footer, request);
        Node.of(footer.schema()).children().forEach(field -> columns.add(field, List.of()));
        return columns.found;
    }

    /** Takes the lists around a node, outermost first. */
    private void add(Node node, List<Node> lists) {
        if (node.column() != null) {
            found.add(array(node, lists));
        } else if (VectorColumn.isVector(node, leaf -> type(leaf, true).type())) {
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
                    node.leaves().map(leaf -> type(leaf, true)).toList()));
        } else {
            List<Node> around = node.isList()
                    ? Stream.concat(lists.stream(), Stream.of(node)).toList()
                    : lists;
            node.children().forEach(child -> add(child, around));
        }
    }

    private ArrayColumn array(Node leaf, List<Node> lists) {
        LeafType type = type(leaf, false);
        Heading heading = type.column(leaf.name(), Math.min(lists.size(), Limits.RANK))
                .map(column -> Heading.of(features.apply(column)))
                .orElse(Heading.inferred(leaf.name()))
                .withGaps(lists.isEmpty() && footer.hasNulls(leaf.descriptor()));
        return new ArrayColumn(
                lists.size() > 1 ? heading.withFallback(lists.get(1).name()) : heading, leaf, type, lists);
    }

    private LeafType type(Node leaf, boolean asJson) {
        ColumnDescriptor column = leaf.descriptor();
        return new LeafType(leaf, arrowUnits.get(footer.indexOf(column)), request, asJson);
    }
}
