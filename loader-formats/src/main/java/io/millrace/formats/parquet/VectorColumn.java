package io.millrace.formats.parquet;

import io.millrace.formats.internal.table.Cells;
import io.millrace.formats.internal.table.Heading;
import io.millrace.formats.internal.table.MlVectors;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;

/**
 * A column of Spark ML's vectors, each of which is stored dense or sparse. All become dense.
 *
 * @param members the kind of each vector, and a sparse one's size, indices and values
 */
record VectorColumn(String name, List<ArrayColumn> members) implements ParquetColumn {

    static boolean isVector(SchemaNode node, Function<SchemaNode, ElementType> types) {
        return node.rank() == 0
                && MlVectors.hasMembers(
                        node.children().stream().map(SchemaNode::member).toList(),
                        node.leaves().map(SchemaNode::rank).toList(),
                        node.leaves().map(types));
    }

    @Override
    public Heading heading() {
        return Heading.of(Column.of(name, members.get(members.size() - 1).leaf().type(), Column.VARIABLE));
    }

    @Override
    public List<Leaf> leaves() {
        return members.stream().map(ArrayColumn::leaf).toList();
    }

    @Override
    public void read(List<Entries> entries, int rows, Cells cells) throws IOException {
        List<Cells> parts = members.stream()
                .map(member -> cells.scratch(member.leaf().type()))
                .toList();
        for (int row = 0; row < rows; row++) {
            for (int member = 0; member < parts.size(); member++) {
                parts.get(member).truncate(0);
                members.get(member).read(entries.subList(member, member + 1), 1, parts.get(member));
            }
            MlVectors.add(parts, cells);
        }
    }
}
