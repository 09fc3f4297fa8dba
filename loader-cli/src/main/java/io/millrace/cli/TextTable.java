package io.millrace.cli;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Rows of aligned cells, for people. Columns that are empty in every row are left out. */
final class TextTable {
    private static final int CELL_CHARACTERS = 72;
    private static final MathContext DIGITS = new MathContext(6);

    private final List<String> headings;
    private final List<List<String>> rows = new ArrayList<>();

    TextTable(String... headings) {
        this.headings = List.of(headings);
    }

    /** Returns a count with its noun, as in {@code 1,024 records}. */
    static String count(long count, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
    }

    /** Adds a row. A null is an empty cell. */
    void add(@Nullable Object... cells) {
        rows.add(Arrays.stream(cells).map(TextTable::text).toList());
    }

    /** Prints a blank line and the table, unless it has no rows. */
    void print(Terminal terminal) throws IOException {
        if (rows.isEmpty()) {
            return;
        }
        int[] widths = IntStream.range(0, headings.size()).map(this::width).toArray();
        terminal.print("");
        terminal.print(line(headings, widths));
        for (List<String> row : rows) {
            terminal.print(line(row, widths));
        }
    }

    private int width(int column) {
        int widest =
                rows.stream().mapToInt(row -> row.get(column).length()).max().orElse(0);
        return widest == 0 ? 0 : Math.max(widest, headings.get(column).length());
    }

    private static String line(List<String> cells, int[] widths) {
        StringBuilder line = new StringBuilder();
        for (int column = 0; column < widths.length; column++) {
            if (widths[column] > 0) {
                String cell = cells.get(column);
                line.append(cell).append(" ".repeat(widths[column] - cell.length() + 2));
            }
        }
        return line.toString().stripTrailing();
    }

    private static String text(@Nullable Object cell) {
        if (cell instanceof Double real && Double.isFinite(real)) {
            BigDecimal rounded = new BigDecimal(real, DIGITS).stripTrailingZeros();
            return Math.abs(real) < 1e9 && rounded.scale() < 12 ? rounded.toPlainString() : rounded.toString();
        }
        String text = cell == null ? "" : Terminal.printable(cell.toString());
        return text.length() <= CELL_CHARACTERS ? text : text.substring(0, CELL_CHARACTERS - 3) + "...";
    }
}
