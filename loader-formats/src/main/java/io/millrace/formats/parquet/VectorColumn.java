package io.millrace.formats.parquet;

import io.millrace.formats.internal.table.Cells;
import io.millrace.formats.internal.table.Heading;
import io.millrace.formats.internal.table.UnfitException;
import io.millrace.schema.Column;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A column of Spark ML's vectors, each of which is stored dense or sparse. All become dense.
 *
 * @param members the kind of each vector, and a sparse one's size, indices and values
 */
record VectorColumn(String name, List<ArrayColumn> members) implements ParquetColumn {
    private static final List<String> MEMBERS = List.of("type", "size", "indices", "values");
    private static final List<Integer> RANKS = List.of(0, 0, 1, 1);
    private static final int SPARSE = 0;
    private static final int DENSE = 1;

    /** Tells whether a struct has a vector's members. Tools that rewrite a file drop Spark's own note of that. */
    static boolean isVector(Node node) {
        return node.rank() == 0
                && node.children().stream().map(Node::member).toList().equals(MEMBERS)
                && node.leaves().map(Node::rank).toList().equals(RANKS)
                && node.leaves()
                        .map(leaf -> leaf.descriptor()
                                .getPrimitiveType()
                                .getPrimitiveTypeName()
                                .name())
                        .collect(Collectors.joining(" "))
                        .matches("(INT(32|64) ){3}(DOUBLE|FLOAT)");
    }

    @Override
    public Heading heading() {
        return Heading.of(Column.of(name, type(MEMBERS.size() - 1).type(), Column.VARIABLE));
    }

    @Override
    public List<Node> leaves() {
        return members.stream().map(ArrayColumn::leaf).toList();
    }

    @Override
    public LeafType type(int leaf) {
        return members.get(leaf).type();
    }

    @Override
    public void read(List<Entries> entries, int rows, Cells cells) throws IOException {
        List<Cells> parts = members.stream()
                .map(member -> cells.scratch(member.type().type()))
                .toList();
        for (int row = 0; row < rows; row++) {
            for (int member = 0; member < parts.size(); member++) {
                parts.get(member).clear();
                members.get(member).read(entries.subList(member, member + 1), 1, parts.get(member));
            }
            add(parts.get(0).number(0), parts.get(1).number(0), parts.get(2), parts.get(3), cells);
        }
    }

    private static void add(double kind, double size, Cells indices, Cells values, Cells cells) {
        if (Double.isNaN(kind)) {
            cells.addMissing();
            return;
        }
        if (kind != DENSE && (kind != SPARSE || !(size >= 0) || indices.size() != values.size())) {
            throw new UnfitException("it is no valid vector");
        }
        cells.beginList();
        int start = cells.size();
        for (int entry = 0; entry < values.size(); entry++) {
            double index = kind == DENSE ? entry : indices.number(entry);
            if (kind == SPARSE && !(index >= cells.size() - start && index < size)) {
                throw new UnfitException("a sparse vector's indices do not ascend within its size");
            }
            padWithZeros(cells, start + index);
            cells.addFloat(values.number(entry));
        }
        padWithZeros(cells, kind == SPARSE ? start + size : 0);
        cells.endList();
    }

    private static void padWithZeros(Cells cells, double size) {
        while (cells.size() < size) {
            cells.addFloat(0);
        }
    }
}
