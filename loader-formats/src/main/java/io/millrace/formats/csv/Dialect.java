package io.millrace.formats.csv;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvReader.CsvReaderBuilder;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;

/**
 * How lines are split into cells.
 *
 * @param separator what stands between cells; a space stands for any number of them
 * @param quote what encloses a cell that holds separators
 * @param trim whether spaces around an unquoted cell are left out
 */
record Dialect(char separator, char quote, boolean trim) {
    /** The most characters in a cell. It bounds the memory that a quote which is never closed can take. */
    static final int CELL_CHARS = 1 << 26;

    /** Returns a parser that reports every row, leaving its caller to judge the number of cells. */
    CsvReaderBuilder parser() {
        return CsvReader.builder()
                .fieldSeparator(separator)
                .quoteCharacter(quote)
                .trimWhitespacesAroundQuotes(trim)
                .skipEmptyLines(false)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .allowUnclosedQuote(false)
                .maxBufferSize(CELL_CHARS);
    }

    /** Tells whether an unquoted cell of this length is only part of a wider separator. */
    boolean isGap(int length) {
        return separator == ' ' && length == 0;
    }

    String describe() {
        return separator == '\t' ? "tabs" : "\"" + separator + '"';
    }
}
