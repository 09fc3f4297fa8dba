package io.millrace.formats.csv;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvReader.CsvReaderBuilder;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import io.millrace.formats.internal.table.Bytes;
import io.millrace.formats.internal.table.TextFile;

/**
 * How lines are split into cells. The parser is given a char for each byte of UTF-8; see {@link TextFile#encode}.
 *
 * @param separator what stands between cells; a space stands for any number of spaces and tabs
 * @param quote what encloses a cell that holds separators, or {@link #NO_QUOTE}
 * @param trim whether spaces around an unquoted cell are left out
 */
record Dialect(String separator, char quote, boolean trim) {
    /** The most bytes in a cell. It bounds the memory that a quote which is never closed can take. */
    static final int CELL_BYTES = 1 << 26;

    /** A char that stands for no byte. */
    static final char NO_QUOTE = '\u0100';

    /** Returns a parser that reports every row, leaving its caller to judge the number of cells. */
    CsvReaderBuilder parser() {
        return CsvReader.builder()
                .fieldSeparator(TextFile.encode(separator))
                .quoteCharacter(quote)
                .trimWhitespacesAroundQuotes(trim)
                .skipEmptyLines(false)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .allowUnclosedQuote(false)
                .maxBufferSize(CELL_BYTES);
    }

    boolean isSpaced() {
        return separator.equals(" ");
    }

    /** Readies whole rows for the parser: where spaces separate the cells, so do the tabs outside quotes. */
    void prepare(byte[] bytes, int length) {
        boolean quoted = false;
        for (int at = 0, end = isSpaced() ? length : 0; at < end; at++) {
            quoted ^= bytes[at] == quote;
            bytes[at] = bytes[at] == '\t' && !quoted ? (byte) ' ' : bytes[at];
        }
    }

    /** Returns where the last whole row ends among some bytes that start with one, or 0 if none does. */
    int cut(byte[] bytes, int length) {
        int end = Bytes.lastLineEnd(bytes, 0, length);
        for (int open = openQuote(bytes, end); open < end; open = openQuote(bytes, end)) {
            end = Bytes.lastLineEnd(bytes, 0, open + 1);
        }
        return end;
    }

    String describe() {
        return separator.equals("\t") ? "tabs" : "\"" + separator + '"';
    }

    /** Returns the quote that is still open at {@code end}, or else {@code end}. One within a cell opens nothing. */
    private int openQuote(byte[] bytes, int end) {
        byte lastOfSeparator = (byte) TextFile.encode(separator).codePoints().reduce(0, (before, next) -> next);
        for (int from = 0, closed = -1; quote != NO_QUOTE && from < end; ) {
            int open = Bytes.indexOf(bytes, (byte) quote, from, end);
            int before = open - 1;
            while (trim
                    && before >= 0
                    && bytes[before] != lastOfSeparator
                    && (bytes[before] == ' ' || bytes[before] == '\t')) {
                before--;
            }
            from = open + 1;
            if (open < end
                    && (before == closed
                            || before < 0
                            || bytes[before] == lastOfSeparator
                            || bytes[before] == '\n'
                            || bytes[before] == '\r'
                            || (bytes[before] == '\t' && isSpaced()))) {
                closed = Bytes.indexOf(bytes, (byte) quote, from, end);
                if (closed == end) {
                    return open;
                }
                from = closed + 1;
            }
        }
        return end;
    }
}
