package io.millrace.formats.csv;

import io.millrace.formats.internal.table.Kind;
import io.millrace.formats.internal.table.Request;
import io.millrace.schema.DataException;
import io.millrace.schema.Remedy;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Finds where a table starts and whether its first row holds names. A row is passed over only on evidence that it is
 * no data; where the evidence is mixed, the import stops and names the setting.
 */
final class HeaderFinder {
    private static final int MAX_TITLE_ROWS = 30;
    private static final int FIRST_YEAR = 1900;
    private static final int LAST_YEAR = 2100;

    private final CsvSettings settings;
    private final Request request;
    private final FirstRows sample;
    private final List<Row> rows;
    private final int first;

    HeaderFinder(FirstRows sample, CsvSettings settings) throws DataException {
        this.settings = settings;
        this.sample = sample;
        request = settings.request();
        List<Row> all = sample.rows();
        // A header that comes again, as where files were joined, says nothing of the values.
        rows = all.stream()
                .filter(row -> row.equals(all.get(0))
                        || row.indexes().anyMatch(row::isNumeric)
                        || !row.cells().equals(all.get(0).cells()))
                .toList();
        if (rows.isEmpty()) {
            throw request.fault("it has no rows" + (settings.skip().isPresent() ? " after the setting skip" : "")
                            + ", or its first has stray quotes, which the setting quote=none makes plain text")
                    .proposing(Remedy.GIVE_SETTING);
        }
        first = settings.skip().isPresent() ? 0 : skipTitles(skipComments());
    }

    /** Returns the table's first row. */
    Row row() {
        return rows.get(first);
    }

    /** Tells whether the {@link #row} holds names. */
    boolean holdsNames() throws DataException {
        if (settings.header().isPresent()) {
            return settings.header().get();
        }
        Row row = row();
        if (row.indexes().noneMatch(row::isNumeric)) {
            boolean names = row.indexes().anyMatch(row::isText);
            if (names) {
                checkNoSecondHeader();
                checkNamesAreNoValues();
            }
            return names;
        }
        int[] numbers = row.indexes().filter(row::isNumeric).toArray();
        boolean named = namedNumericColumns(first) > 0;
        boolean counts = numbers.length > 1 && counts(row, numbers);
        if (named && counts) {
            return true;
        }
        if (named || (counts && standApart(row, numbers))) {
            throw unclearHeader();
        }
        return false;
    }

    /** In a table of nothing but text, a first row whose cells come again below it may well be a record. */
    private void checkNamesAreNoValues() throws DataException {
        Row row = row();
        List<Row> below = rows.subList(first + 1, rows.size());
        boolean recurs = row.indexes().filter(row::isText).anyMatch(column -> {
            Set<String> values = below.stream().map(other -> other.cell(column)).collect(Collectors.toSet());
            // Among values that hardly ever repeat, as in a word list, one may be the name by chance.
            return values.contains(row.cell(column)) && 4 * values.size() <= 3 * (below.size() + 1);
        });
        if (recurs && namedNumericColumns(first) == 0) {
            throw unclearHeader();
        }
    }

    private DataException unclearHeader() {
        return request.fault(
                        row().line(),
                        quote(row())
                                + " may be the columns' names or the first record; say which with the setting header"
                                + " (true or false)")
                .proposing(Remedy.GIVE_SETTING);
    }

    private int skipComments() {
        int row = 0;
        while (row < rows.size() - 1
                && rows.get(row).cell(0).startsWith("#")
                && !isFull(rows.get(row))
                && !rows.get(rows.size() - 1).cell(0).startsWith("#")) {
            row++;
        }
        return row;
    }

    /** Returns the index of the header, if titles stand above it, and otherwise {@code top}. */
    private int skipTitles(int top) throws DataException {
        if (!settings.header().orElse(true)) {
            return top;
        }
        int below = top;
        while (below < Math.min(rows.size(), top + MAX_TITLE_ROWS) && isTitle(rows.get(below))) {
            below++;
        }
        if (below == top || below == rows.size()) {
            return top;
        }
        Row row = rows.get(below);
        boolean setApart = row.line() > rows.get(below - 1).line() + 1
                && rows.subList(top, below).stream().allMatch(title -> title.filled() == 1 || isShort(title));
        if (isFull(row) && row.indexes().noneMatch(row::isNumeric) && (setApart || namedNumericColumns(below) > 0)) {
            return below;
        }
        Row title = rows.get(top);
        if (isShort(title) || title.filled() == 1) {
            throw request.fault(
                            title.line(),
                            quote(title) + " has fewer cells than line " + row.line() + " when split at "
                                    + sample.dialect().describe()
                                    + "; if it is a title, pass over it with the setting skip="
                                    + (row.line() - 1) + ", and otherwise give the setting separator, or skip=0")
                    .proposing(Remedy.GIVE_SETTING);
        }
        return top;
    }

    /** Refuses a row of units or of real names below the header, which would turn every column into text. */
    private void checkNoSecondHeader() throws DataException {
        for (int index = first + 1; index < Math.min(rows.size(), first + MAX_TITLE_ROWS); index++) {
            Row row = rows.get(index);
            if (row.indexes().noneMatch(row::isNumeric) && isSecondHeader(index)) {
                throw request.fault(
                                row.line(),
                                quote(row)
                                        + " stands above numbers like a second header; start at it with the setting skip="
                                        + (row.line() - 1) + " (the setting names renames the columns), or keep it as a"
                                        + " record with the setting header=true")
                        .proposing(Remedy.GIVE_SETTING);
            }
        }
    }

    /** One word among numbers is an odd value, unless it comes first and the other numbers are blank beside it. */
    private boolean isSecondHeader(int index) {
        long named = namedNumericColumns(index);
        if (named != 1 || index != first + 1) {
            return named > 1;
        }
        Row below = rows.get(index + 1);
        return below.indexes().filter(below::isNumeric).count() > 1;
    }

    private boolean isTitle(Row row) {
        return !isFull(row) && row.indexes().anyMatch(row::isText);
    }

    private boolean isShort(Row row) {
        return row.cells().size() < sample.width();
    }

    /** Tells whether a row fills the table's columns. The first may be blank, as the name of pandas' index is. */
    private boolean isFull(Row row) {
        return row.filled() <= sample.width()
                && IntStream.range(1, sample.width())
                        .allMatch(column -> !row.cell(column).isEmpty()
                                || rows.stream()
                                        .allMatch(other -> other.cell(column).isEmpty()));
    }

    /** Counts the columns that have text in a row and numbers, but no text, below it. */
    private long namedNumericColumns(int index) {
        Row row = rows.get(index);
        List<Row> below = rows.subList(index + 1, rows.size());
        return row.indexes()
                .filter(column -> row.isText(column)
                        && below.stream().noneMatch(other -> other.isText(column))
                        && below.stream().anyMatch(other -> other.isNumeric(column)))
                .count();
    }

    /** Tells whether cells count up by one, as years do and the names that pandas gives. */
    private static boolean counts(Row row, int[] columns) {
        return IntStream.of(columns).allMatch(column -> row.cell(column).matches("\\d{1,9}"))
                && IntStream.range(1, columns.length)
                        .allMatch(i -> number(row, columns[i]) == number(row, columns[i - 1]) + 1);
    }

    /** Tells whether the integers in a row look unlike the values below them. */
    private boolean standApart(Row row, int[] columns) {
        List<Row> below = rows.subList(first + 1, rows.size());
        int start = number(row, columns[0]);
        return (start >= FIRST_YEAR && start <= LAST_YEAR && row.isText(0))
                || (start == 0 && row.cell(0).isEmpty())
                || (start == 0
                        && !below.isEmpty()
                        && below.stream()
                                .allMatch(other ->
                                        IntStream.of(columns).noneMatch(column -> other.kind(column) == Kind.INTEGER)));
    }

    private static int number(Row row, int column) {
        return Integer.parseInt(row.cell(column));
    }

    private String quote(Row row) {
        return Request.quote(String.join(sample.dialect().separator(), row.cells()));
    }
}
