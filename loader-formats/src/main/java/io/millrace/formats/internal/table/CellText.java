package io.millrace.formats.internal.table;

import com.fasterxml.jackson.core.JsonGenerator;
import io.millrace.schema.ElementType;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Objects;

/** Writes cells out as text. */
public final class CellText {
    private CellText() {}

    /** Writes a cell of some {@linkplain Cells#scratch scratch cells} as a JSON value. Bytes become Base64. */
    public static void writeJson(Cells cells, int cell, JsonGenerator json) throws IOException {
        ElementType type = Objects.requireNonNull(cells.heading().declared()).type();
        if (cells.kind(cell) == Kind.MISSING) {
            json.writeNull();
        } else if (type == ElementType.BYTES) {
            int[] starts = cells.textStarts();
            json.writeBinary(cells.text(), starts[cell], starts[cell + 1] - starts[cell]);
        } else if (type == ElementType.TEXT) {
            json.writeString(of(cells, cell));
        } else {
            json.writeRawValue(of(cells, cell));
        }
    }

    /** Returns a cell as it was written, or a number in digits. */
    static String of(Cells cells, int cell) {
        if (cells.keepsText()) {
            int[] starts = cells.textStarts();
            return new String(cells.text(), starts[cell], starts[cell + 1] - starts[cell], StandardCharsets.UTF_8);
        }
        return cells.written(cell).orElseGet(() -> switch (cells.kind(cell)) {
            case Kind.MISSING, Kind.MARKER, Kind.TEXT -> "";
            case Kind.COMMA_OR_GROUPED -> String.format(Locale.GERMANY, "%.3f", cells.number(cell));
            case Kind.BOOL -> Boolean.toString(cells.integer(cell) != 0);
            case Kind.UNSIGNED -> Long.toUnsignedString(cells.integer(cell));
            case Kind.COMMA -> Double.toString(cells.number(cell)).replace('.', ',');
            case Kind.FLOAT, Kind.POINT -> Double.toString(cells.number(cell));
            default -> Long.toString(cells.integer(cell));
        });
    }

    /** Returns a cell for a message. */
    static String quote(Cells cells, int cell) {
        return Request.quote(of(cells, cell));
    }
}
