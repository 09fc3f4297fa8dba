package io.millrace.formats.preview;

import io.millrace.Cursor;
import io.millrace.Dataset;
import io.millrace.Value;
import io.millrace.schema.Column;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The first records, with the start of each value. */
final class RecordTable {
    private static final int RECORDS = 12;
    private static final int ELEMENTS = 8;

    private RecordTable() {}

    static void add(Html html, Dataset data, List<Column> columns) {
        if (columns.isEmpty()) {
            return;
        }
        html.section("Records", "The first " + Math.min(RECORDS, data.size()) + ", in the order of the file.");
        html.add("<div class=scroll><table class=records><tr><th>Id");
        columns.forEach(column -> html.add("<th>{}", Html.shortened(column.name())));
        for (Cursor cursor = data.cursor(); cursor.next() && cursor.id() < RECORDS; ) {
            html.add("\n<tr><td class=faint>{}", cursor.id());
            for (Column column : columns) {
                Value value = cursor.value(column.name());
                html.add(column.type().isNumeric() ? "<td>" : "<td class=wrap>");
                if (column.rank() > 0) {
                    html.add("<span class=faint>{}</span> ", Arrays.toString(value.shape()));
                }
                html.add("{}", Html.shortened(start(value)));
                if (column.rank() == 0 && !Labels.classes(column).isEmpty()) {
                    html.add(" <span class=faint>{}</span>", new Labels(column).text(cursor));
                }
            }
        }
        html.add("</table></div></section>");
    }

    static String element(Value value, int index) {
        return switch (value.column().type()) {
            case TEXT -> Html.shortened(value.getText(index));
            case BYTES -> Html.count(value.getBytes(index).length) + " bytes";
            case BOOL -> Boolean.toString(value.getInt(index) != 0);
            default -> Html.number(value.getNumber(index));
        };
    }

    private static String start(Value value) {
        return IntStream.range(0, Math.min(value.count(), ELEMENTS))
                .mapToObj(index ->
                        (value.column().isSparse() ? value.sparseIndex(index) + ":" : "") + element(value, index))
                .collect(Collectors.joining(", ", "", value.count() > ELEMENTS ? ", …" : ""));
    }
}
