package io.millrace.formats.csv;

import io.millrace.formats.internal.table.Kind;
import io.millrace.formats.internal.table.Notation;
import io.millrace.formats.internal.table.TextFile;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One of a file's first rows.
 *
 * @param line the line that it starts on, from 1
 * @param cells its cells as written
 * @param kinds the {@link Kind} of each
 * @param isUtf8 whether its bytes are valid
 */
record Row(long line, List<String> cells, List<Byte> kinds, boolean isUtf8) {
    /** Takes cells that have a char for each byte. */
    static Row of(long line, List<String> encoded, Notation notation) {
        List<String> cells = encoded.stream()
                .map(cell -> TextFile.decode(cell.toCharArray(), 0, cell.length()))
                .toList();
        boolean valid = cells.stream().map(TextFile::encode).toList().equals(encoded);
        return new Row(line, cells, notation.kindsOf(cells), valid);
    }

    String cell(int index) {
        return index < cells.size() ? cells.get(index).strip() : "";
    }

    byte kind(int index) {
        return index < cells.size() ? kinds.get(index) : Kind.MISSING;
    }

    boolean isNumeric(int index) {
        return Kind.isNumeric(kind(index));
    }

    boolean isText(int index) {
        return kind(index) == Kind.TEXT;
    }

    IntStream indexes() {
        return IntStream.range(0, cells.size());
    }

    /** Returns the number of cells up to the last one that is not blank. */
    int filled() {
        int filled = cells.size();
        while (filled > 0 && cell(filled - 1).isEmpty()) {
            filled--;
        }
        return filled;
    }
}
