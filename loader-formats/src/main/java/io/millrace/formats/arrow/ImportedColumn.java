package io.millrace.formats.arrow;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.millrace.formats.internal.ipc.ArrayReader;
import io.millrace.formats.internal.ipc.ArrowField;
import io.millrace.formats.internal.ipc.ArrowType;
import io.millrace.formats.internal.ipc.ArrowType.Kind;
import io.millrace.formats.internal.table.CellText;
import io.millrace.formats.internal.table.Cells;
import io.millrace.formats.internal.table.Decimals;
import io.millrace.formats.internal.table.Heading;
import io.millrace.formats.internal.table.MlVectors;
import io.millrace.formats.internal.table.Request;
import io.millrace.formats.internal.table.UnfitException;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;

/** Turns the values at the end of a path into a table's cells. For any threads. */
record ImportedColumn(FieldPath path, int rank, Heading heading, Adder end) {
    private static final JsonFactory JSON = new JsonFactory();

    /** Adds a run of values, of which none is null. */
    interface Adder {
        void add(ArrayReader values, long from, long to, Cells cells) throws IOException;
    }

    /** Tells whether a path ends at a field that is one column although it has children. */
    static boolean isOneColumn(FieldPath path, Request request) {
        return isVector(path) || (FieldPath.isList(path.end()) && path.rank() == 2 && request.fallsBack(path.name()));
    }

    static boolean isVector(FieldPath path) {
        List<FieldPath> members =
                path.rank() == 0 && path.end().type().kind() == Kind.STRUCT ? path.children() : List.of();
        return MlVectors.hasMembers(
                members.stream().map(member -> member.end().name()).toList(),
                members.stream().map(member -> leafOf(member).rank()).toList(),
                members.stream().map(member -> leafOf(member).end().type().element()));
    }

    /** Takes whether the outermost field has nulls. */
    static ImportedColumn of(ArrowFile file, FieldPath path, boolean hasNulls, Request request) throws IOException {
        if (isVector(path)) {
            ElementType type = leafOf(path.children().get(3)).end().type().element();
            return new ImportedColumn(
                    path, 1, Heading.of(Column.of(path.name(), type, Column.VARIABLE)), ImportedColumn::addVectors);
        }
        if (FieldPath.isList(path.end())) {
            return new ImportedColumn(path, 1, Heading.json(path.name()), ImportedColumn::addJson);
        }
        ArrowType stored = path.end().type();
        ElementType type =
                stored.kind() == Kind.DECIMALS ? Decimals.type(path.name(), stored.scale(), request) : stored.element();

        Heading heading = stored.kind() == Kind.NULL
                ? Heading.inferred(path.name())
                : Heading.of(file.withMeaning(Heading.inLists(path.name(), type, path.rank()), path, stored));
        return new ImportedColumn(
                path,
                path.rank(),
                path.rank() > 1
                        ? heading.withFallback(path.innerList())
                        : heading.withGaps(hasNulls && path.rank() == 0),
                (values, from, to, cells) -> addElements(values, from, to, type, cells));
    }

    /** Adds some rows, given the array of the outermost field. */
    void add(ArrayReader rows, long from, long to, Cells cells) throws IOException {
        add(rows, from, to, 0, 0, cells);
    }

    /** Adds values of the field at a step of the path, which lie within so many lists. */
    private void add(ArrayReader values, long from, long to, int step, int lists, Cells cells) throws IOException {
        for (long next = from; next < to; next++) {
            long first = next;
            next = values.nextNull(first, to);
            if (first < next) {
                addPresent(values, first, next, step, lists, cells);
            }
            if (next < to) {
                addNull(lists, cells);
            }
        }
    }

    private void addPresent(ArrayReader values, long from, long to, int step, int lists, Cells cells)
            throws IOException {
        if (values.isIndirect()) {
            int same = values.field().dictionary() == null ? step + 1 : step;
            values.lookUp(from, to, (found, index) -> add(found, index, index + 1, same, lists, cells));
        } else if (step + 1 == path.indexes().size()) {
            end.add(values, from, to, cells);
        } else if (!FieldPath.isList(values.field())) {
            add(values.child(path.indexes().get(step + 1)), from, to, step + 1, lists, cells);
        } else {
            for (long list = from; list < to; list++) {
                cells.beginList();
                add(values.child(0), values.listStart(list), values.listEnd(list), step + 1, lists + 1, cells);
                cells.endList();
            }
        }
    }

    private void addNull(int lists, Cells cells) {
        if (lists > 0 && lists < rank) {
            cells.addMissingList();
        } else if (lists > 0 && FieldPath.isList(path.end())) {
            cells.addString("null");
        } else {
            cells.addMissing();
        }
    }

    private static void addElements(ArrayReader values, long from, long to, ElementType type, Cells cells)
            throws IOException {
        Kind kind = values.field().type().kind();
        if (kind == Kind.NUMBERS) {
            values.fixed(
                    from, to, (bytes, offset, length) -> cells.addNumbers(type, bytes, offset, length / type.bytes()));
            return;
        }
        ArrayReader.Bytes strings = cells::addString;
        for (long index = from; index < to; index++) {
            switch (kind) {
                case BITS -> cells.addBool(values.bool(index));
                case DECIMALS -> Decimals.add(values.decimal(index), type, cells);
                case STRINGS, STRING_VIEWS, FIXED_BYTES -> values.string(index, strings);
                default ->
                    throw new UnfitException(
                            "no column holds Arrow's " + (kind == Kind.INTERVALS ? "intervals" : "unions"));
            }
        }
    }

    private static void addJson(ArrayReader values, long from, long to, Cells cells) throws IOException {
        for (long index = from; index < to; index++) {
            StringWriter text = new StringWriter();
            try (JsonGenerator json = JSON.createGenerator(text)) {
                write(values, index, json, cells);
            }
            cells.addString(text.toString());
        }
    }

    private static void write(ArrayReader values, long index, JsonGenerator json, Cells model) throws IOException {
        ArrowField field = values.field();
        if (values.isNull(index)) {
            json.writeNull();
        } else if (values.isIndirect()) {
            values.lookUp(index, index + 1, (found, at) -> write(found, at, json, model));
        } else if (FieldPath.isList(field)) {
            json.writeStartArray();
            for (long item = values.listStart(index), end = values.listEnd(index); item < end; item++) {
                write(values.child(0), item, json, model);
            }
            json.writeEndArray();
        } else if (field.type().kind() == Kind.STRUCT) {
            json.writeStartObject();
            for (int member = 0; member < field.children().size(); member++) {
                json.writeFieldName(field.child(member).name());
                write(values.child(member), index, json, model);
            }
            json.writeEndObject();
        } else {
            ElementType type = field.type().kind() == Kind.DECIMALS
                    ? ElementType.TEXT
                    : field.type().element();
            Cells value = model.scratch(type);
            addElements(values, index, index + 1, type, value);
            CellText.writeJson(value, 0, json);
        }
    }

    private static void addVectors(ArrayReader vectors, long from, long to, Cells cells) throws IOException {
        List<ImportedColumn> members = new ArrayList<>();
        for (FieldPath member : FieldPath.all(vectors.field().children(), path -> false)) {
            ElementType type = member.end().type().element();
            members.add(new ImportedColumn(
                    member,
                    member.rank(),
                    Heading.of(Column.of("", type)),
                    (values, first, end, part) -> addElements(values, first, end, type, part)));
        }
        List<Cells> parts = members.stream()
                .map(member -> cells.scratch(member.path.end().type().element()))
                .toList();
        for (long row = from; row < to; row++) {
            for (int member = 0; member < parts.size(); member++) {
                parts.get(member).truncate(0);
                members.get(member).add(vectors.child(member), row, row + 1, parts.get(member));
            }
            MlVectors.add(parts, cells);
        }
    }

    /** Follows a path for as long as it has one way on. */
    private static FieldPath leafOf(FieldPath path) {
        return path.children().size() == 1 ? leafOf(path.children().get(0)) : path;
    }
}
