package io.millrace.formats.internal.table;

import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Remedy;
import io.millrace.schema.TimeUnits;
import io.millrace.source.Utf8;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;

/** Finds the cells that are wrong whatever the other rows hold. */
final class CellChecks {
    private CellChecks() {}

    static void check(Cells cells, Request request, BadRows bad) {
        if (cells.keepsText()) {
            checkUtf8(cells, request, bad);
        } else if (Kind.in(Kind.TEXT, cells.kinds()) && !cells.fallsBack()) {
            request.type(cells.name()).ifPresent(type -> refuseWords(cells, type, request, bad));
        }
    }

    private static void checkUtf8(Cells cells, Request request, BadRows bad) {
        Column declared = cells.heading().declared();
        if (request.type(cells.name()).orElse(declared == null ? ElementType.TEXT : declared.type())
                != ElementType.TEXT) {
            return;
        }
        Utf8 utf8 = new Utf8();
        ByteBuffer text = ByteBuffer.wrap(cells.text());
        int[] starts = Arrays.copyOf(cells.textStarts(), cells.size() + 1);
        for (int cell = -1; (cell = utf8.nextInvalid(text, starts, cell + 1)) != Utf8.VALID; ) {
            int row = cells.shapes().rowOf(cell);
            if (request.isTextFile()) {
                bad.add(cells, row, TextFile.NOT_UTF_8, Remedy.GIVE_SETTING);
            } else {
                bad.add(cells, row, "the text is not UTF-8; give the column the type bytes", Remedy.GIVE_TYPE);
            }
        }
    }

    private static void refuseWords(Cells cells, ElementType type, Request request, BadRows bad) {
        TimeUnit clock = cells.reading().clock();
        String what = clock == null
                ? " is no number that fits " + type
                : " is no ISO 8601 time that fits int64 " + TimeUnits.duration(clock);
        for (int cell = 0; cell < cells.size(); cell++) {
            if (cells.kind(cell) == Kind.TEXT) {
                String fault = CellText.quote(cells, cell) + what + ", " + request.explainType(cells.name());
                bad.add(cells, cells.shapes().rowOf(cell), fault, Remedy.GIVE_TYPE);
            }
        }
    }
}
