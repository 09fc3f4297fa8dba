package io.millrace.formats.csv;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import io.millrace.formats.internal.table.Bytes;
import io.millrace.formats.internal.table.CellBlock;
import io.millrace.formats.internal.table.Cells;
import io.millrace.formats.internal.table.Heading;
import io.millrace.formats.internal.table.Request;
import io.millrace.formats.internal.table.TextFile;
import io.millrace.formats.internal.table.TextPieces;
import io.millrace.schema.DataException;
import io.millrace.schema.Remedy;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Parses one piece of a CSV file, and hands each cell from the parser's buffer to its column. */
final class RowReader extends AbstractBaseCsvCallbackHandler<Boolean> {
    private static final String PLAIN_QUOTES = "if quotes are plain text in this file, give the setting quote=none";

    private final TableStart start;
    private final Request request;
    private final CellBlock block;
    private final LongConsumer emptyLines;
    private final boolean spaced;
    private final boolean trims;
    private final boolean doubtsQuotes;
    private final long requiredCells;
    private final Optional<Boolean> keepsEmptyRows;

    /** Where each cell of a row goes, if it is taken. */
    private final @Nullable Cells[] targets;

    /** The header's names, as the parser would give them, if a row that repeats them is no record. */
    private final List<String> header;

    private boolean inHeader;

    // Of the current row.
    private int cells;
    private boolean blank;
    private boolean overflows;
    private boolean swallowsRows;
    private boolean repeatsHeader;

    /** Tells {@code emptyLines} of the rows without a value that are left out unasked. */
    RowReader(TableStart start, CellBlock block, LongConsumer emptyLines) {
        this.start = start;
        this.block = block;
        this.emptyLines = emptyLines;
        request = start.request();
        spaced = start.dialect().isSpaced();
        trims = start.dialect().trim();
        // Text seldom holds a tab or a bar, and the programs that write such files seldom quote.
        doubtsQuotes = request.setting("quote").isEmpty()
                && List.of("\t", "|").contains(start.dialect().separator());
        requiredCells = start.headings().stream()
                .filter(heading -> !(start.hasHeader() && heading.padding()))
                .count();
        keepsEmptyRows = new CsvSettings(request).blanks();
        boolean guessed = start.hasHeader()
                && requiredCells > 1
                && request.setting("header").isEmpty();
        header = guessed ? start.names().stream().map(TextFile::encode).toList() : List.of();
        targets = new Cells[start.headings().size()];
        for (int index = 0; index < targets.length; index++) {
            Heading heading = start.headings().get(index);
            targets[index] = request.takes(heading.name()) ? block.column(heading) : null;
        }
    }

    static DataException tooLong(Request request, long line) {
        return request.fault(
                        line,
                        "a quote is not closed, or a cell has more than the limit of " + Dialect.CELL_BYTES
                                + " bytes; mend the line, or " + PLAIN_QUOTES)
                .proposing(Remedy.GIVE_SETTING);
    }

    /** After a row that the parser cannot read, it starts afresh on the next line. */
    void read(TextPieces.Piece piece) throws IOException {
        start.dialect().prepare(piece.bytes(), piece.length());
        inHeader = start.hasHeader() && piece.firstLine() == start.firstLine();
        long linesBefore = piece.firstLine() - 1;
        for (int from = 0; from < piece.length(); ) {
            InputStream bytes = new ByteArrayInputStream(piece.bytes(), from, piece.length() - from);
            try {
                for (boolean filled : start.dialect()
                        .parser()
                        .build(this, new InputStreamReader(bytes, StandardCharsets.ISO_8859_1))) {
                    endRow(filled, linesBefore + getStartingLineNumber());
                }
                return;
            } catch (CsvParseException e) {
                long line = linesBefore + getStartingLineNumber();
                if ((e.getMessage() + e.getCause()).contains("buffer size")) {
                    throw tooLong(request, line);
                }
                endBadRow(line, "a quoted cell does not end with its quote; mend the line, or " + PLAIN_QUOTES);
                for (; linesBefore < line; linesBefore++) {
                    from = Bytes.nextLine(piece.bytes(), from, piece.length());
                }
            }
        }
    }

    @Override
    protected void handleBegin(long line) {
        cells = 0;
        blank = true;
        overflows = false;
        swallowsRows = false;
        repeatsHeader = !header.isEmpty();
    }

    @Override
    protected void handleField(int index, char[] chars, int offset, int length, boolean quoted) {
        if (inHeader || (spaced && length == 0 && !quoted)) {
            return;
        }
        int from = offset;
        int to = offset + length;
        if (trims && !quoted) {
            from = skipSpaces(chars, from, to);
            while (to > from && chars[to - 1] == ' ') {
                to--;
            }
        }
        // A lone "" is how a table of one column writes a missing value.
        blank = blank && skipSpaces(chars, from, to) == to && !(quoted && targets.length == 1);
        if (quoted && doubtsQuotes) {
            swallowsRows |= splitsIntoRows(new String(chars, from, to - from));
        }
        add(chars, from, to);
    }

    /** Returns whether the row has a value. */
    @Override
    protected Boolean buildRecord() {
        return !blank;
    }

    private void add(char[] chars, int from, int to) {
        if (cells < targets.length) {
            repeatsHeader = repeatsHeader && (from == to ? cells == 0 : isName(header.get(cells), chars, from, to));
            Cells target = targets[cells];
            if (target != null) {
                target.addLiteral(chars, from, to);
            }
        } else {
            overflows |= skipSpaces(chars, from, to) < to;
        }
        cells++;
    }

    /** Tells whether the lines of the current cell would make whole rows, were its quotes plain text. */
    private boolean splitsIntoRows(String cell) {
        List<String> lines = (cell + " ").lines().toList();
        char separator = start.dialect().separator().charAt(0);
        int last = lines.size() - 1;
        return last > 0
                && targets.length > 1
                && IntStream.rangeClosed(0, last)
                        .allMatch(line -> lines.get(line)
                                        .chars()
                                        .filter(c -> c == separator)
                                        .count()
                                == (line == 0
                                        ? targets.length - 1 - cells
                                        : line == last ? cells : targets.length - 1));
    }

    private void endRow(boolean filled, long line) {
        if (inHeader) {
            inHeader = false;
        } else if (!filled) {
            endEmptyRow(line);
        } else if (swallowsRows) {
            endBadRow(
                    line,
                    "a quote here joins several lines that look like rows into one cell; " + PLAIN_QUOTES
                            + ", and otherwise quote=" + start.dialect().quote());
        } else if (repeatsHeader && cells == requiredCells) {
            endBadRow(line, "it repeats the header; remove it, or keep it as a record with the setting header=true");
        } else if (overflows || cells < requiredCells) {
            endBadRow(
                    line,
                    "it has " + cells + (cells == 1 ? " cell" : " cells") + " but line " + start.firstLine() + " has "
                            + requiredCells + " when split at "
                            + start.dialect().describe()
                            + "; mend the line, or give the setting separator, quote or skip");
        } else {
            endRecord(line);
        }
    }

    /** A row of empty cells may be a spacer, or a record whose values are all missing. A blank line among others is neither. */
    private void endEmptyRow(long line) {
        block.dropRow();
        if (targets.length > 1 && cells < requiredCells) {
            return;
        }
        if (keepsEmptyRows.isEmpty()) {
            emptyLines.accept(line);
        } else if (keepsEmptyRows.get()) {
            cells = 0;
            endRecord(line);
        }
    }

    private void endRecord(long line) {
        while (cells < targets.length) {
            add(new char[0], 0, 0);
        }
        block.endRow(line);
    }

    private void endBadRow(long line, String what) {
        inHeader = false;
        block.dropBadRow(line, request.fault(line, what).proposing(Remedy.GIVE_SETTING));
    }

    private static boolean isName(String name, char[] chars, int from, int to) {
        return name.length() == to - from
                && name.charAt(0) == chars[from]
                && name.equals(new String(chars, from, to - from));
    }

    private static int skipSpaces(char[] chars, int from, int to) {
        int at = from;
        while (at < to && (chars[at] == ' ' || chars[at] == '\t')) {
            at++;
        }
        return at;
    }
}
