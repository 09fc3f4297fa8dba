package io.millrace.formats.internal.table;

import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Remedy;
import io.millrace.schema.TimeUnits;
import io.millrace.source.Utf8;
import java.nio.ByteBuffer;

/** Finds the cells that are wrong whatever the other rows hold. */
final class CellChecks {
    private CellChecks() {}

    static void check(Cells cells, Request request, Utf8 utf8, Misfit.Listener misfits) {
        Column declared = cells.heading().declared();
        String name = cells.heading().name();
        ElementType type = request.type(name).orElse(declared == null ? ElementType.TEXT : declared.type());
        if (cells.reading().keepsText() && type == ElementType.TEXT) {
            checkText(cells, utf8, misfits);
        } else if (request.type(name).isPresent() && type.isNumeric()) {
            // Where decimal marks are unclear, the whole table is refused instead.
            for (int cell = 0; Kind.in(Kind.TEXT, cells.kinds()) && !cells.fallsBack() && cell < cells.size(); cell++) {
                if (cells.kind(cell) == Kind.TEXT) {
                    String what = cells.reading().clock() == null
                            ? " is no number that fits " + type
                            : " is no ISO 8601 time that fits int64 "
                                    + TimeUnits.duration(cells.reading().clock());
                    misfits.add(
                            cells.lists().rowOf(cell),
                            new Misfit(
                                    CellText.quote(cells, cell) + what + ", " + request.explainType(name),
                                    Remedy.GIVE_TYPE));
                }
            }
        }
    }

    private static void checkText(Cells cells, Utf8 utf8, Misfit.Listener misfits) {
        ByteBuffer text = ByteBuffer.wrap(cells.text());
        Misfit misfit = cells.heading().declared() == null
                ? new Misfit(TextFile.NOT_UTF_8, Remedy.GIVE_SETTING)
                : new Misfit("the text is not UTF-8; give the column the type bytes", Remedy.GIVE_TYPE);
        int[] starts = new int[cells.size() + 1];
        for (int cell = 0; cell < cells.size(); cell++) {
            starts[cell + 1] = cells.textEnd(cell);
        }
        for (int cell = utf8.nextInvalid(text, starts, 0);
                cell != Utf8.VALID;
                cell = utf8.nextInvalid(text, starts, cell + 1)) {
            misfits.add(cells.lists().rowOf(cell), misfit);
        }
    }
}
