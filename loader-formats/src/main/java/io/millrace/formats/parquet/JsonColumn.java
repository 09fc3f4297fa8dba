package io.millrace.formats.parquet;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.millrace.formats.internal.table.CellText;
import io.millrace.formats.internal.table.Cells;
import io.millrace.formats.internal.table.Heading;
import java.io.IOException;
import java.io.StringWriter;
import java.util.List;

/**
 * A list within a list, whose values make no rectangular array. Each element of the outer list gives a JSON text.
 *
 * @param leaves those of the inner list
 */
record JsonColumn(SchemaNode outer, SchemaNode inner, List<Leaf> leaves) implements ParquetColumn {
    private static final JsonFactory JSON = new JsonFactory();

    /** A leaf's entries, and where its next value waits to be written. */
    private record Cursor(Entries entries, Cells value) {
        int level() throws IOException {
            return entries.definition(value);
        }
    }

    @Override
    public Heading heading() {
        return Heading.json(inner.name());
    }

    @Override
    public void read(List<Entries> entries, int rows, Cells cells) throws IOException {
        List<Cursor> cursors = entries.stream()
                .map(leaf -> new Cursor(leaf, cells.scratch(leaf.leaf().type())))
                .toList();
        Cursor first = cursors.get(0);
        for (int row = 0; row < rows; row++) {
            if (first.level() < outer.level()) {
                skip(cursors);
                cells.addMissing();
                continue;
            }
            cells.beginList();
            if (first.level() == outer.level()) {
                skip(cursors);
            } else {
                do {
                    StringWriter text = new StringWriter();
                    try (JsonGenerator json = JSON.createGenerator(text)) {
                        write(inner, cursors, json);
                    }
                    cells.addString(text.toString());
                } while (first.entries().continues(outer.rank(), first.value()));
            }
            cells.endList();
        }
    }

    /** Takes the cursors of the node's own leaves. */
    private static void write(SchemaNode node, List<Cursor> cursors, JsonGenerator json) throws IOException {
        Cursor first = cursors.get(0);
        if (first.level() < node.level()) {
            skip(cursors);
            json.writeNull();
        } else if (node.column() != null) {
            first.value().truncate(0);
            first.entries().copy(1, first.value());
            CellText.writeJson(first.value(), 0, json);
        } else if (node.isList()) {
            json.writeStartArray();
            if (first.level() == node.level()) {
                skip(cursors);
            } else {
                do {
                    write(node.children().get(0), cursors, json);
                } while (first.entries().continues(node.rank(), first.value()));
            }
            json.writeEndArray();
        } else {
            json.writeStartObject();
            int from = 0;
            for (SchemaNode member : node.children()) {
                int to = from + (int) member.leaves().count();
                json.writeFieldName(member.member());
                write(member, cursors.subList(from, to), json);
                from = to;
            }
            json.writeEndObject();
        }
    }

    /** Passes over what is null or empty, which has one entry in each leaf. */
    private static void skip(List<Cursor> cursors) throws IOException {
        for (Cursor cursor : cursors) {
            cursor.level();
            cursor.entries().skip();
        }
    }
}
