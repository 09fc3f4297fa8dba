package io.millrace.formats.csv;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import io.millrace.formats.internal.table.Bytes;
import io.millrace.formats.internal.table.Kind;
import io.millrace.formats.internal.table.Notation;
import io.millrace.formats.internal.table.TextFile;
import io.millrace.schema.DataException;
import io.millrace.schema.Limits;
import io.millrace.schema.Remedy;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The first rows of a file that are not blank, as one dialect splits them.
 *
 * @param text the lines that they are from, with a char for each byte
 * @param dialect how they were split
 * @param rows the rows
 * @param width the most common number of cells
 */
record FirstRows(String text, Dialect dialect, List<Row> rows, int width) {
    private static final List<String> SEPARATORS = List.of(",", "\t", ";", "|");
    private static final Pattern EXCEL_SEPARATOR = Pattern.compile("sep=([\\p{ASCII}&&[^\r\n]])\\R");
    private static final Pattern LINE_END = Pattern.compile("\r\n|[\r\n]");
    private static final int MAX_ROWS = 200;
    private static final int MIN_LINES = 8;
    private static final int STEP_BYTES = 1 << 15;
    private static final int MAX_BYTES = 1 << 24;

    /** Reads the start of a file, in the dialect that the settings give, that suits the first file or that splits it best. */
    static FirstRows read(CsvSettings settings, @Nullable TableStart first) throws IOException {
        String text = start(settings);
        Matcher excel = EXCEL_SEPARATOR.matcher(text);
        boolean declared = excel.lookingAt();
        int skip = settings.skip().orElse(declared ? 1 : 0);
        Optional<String> separator =
                settings.separator().or(() -> Optional.ofNullable(declared ? excel.group(1) : null));
        if (separator.filter(settings::holdsQuote).isPresent()) {
            throw settings.request()
                    .fault(1, "it declares the quote as its separator; give the setting quote or separator")
                    .proposing(Remedy.GIVE_SETTING);
        }
        if (separator.isPresent()) {
            return split(text, skip, separator.get(), settings);
        }
        if (first != null) {
            FirstRows alike = split(text, skip, first.dialect().separator(), settings);
            if (alike.width == first.headings().size()) {
                return alike;
            }
        }
        FirstRows best = best(text, skip, settings);
        if (!settings.isKnownTable() && best.isProse()) {
            throw settings.request()
                    .fault("it looks like prose rather than a table; if it is a table, give the setting separator, and"
                            + " for a record per line, give " + Remedy.GIVE_FORMAT + " text")
                    .proposing(Remedy.GIVE_FORMAT);
        }
        return best;
    }

    /** Returns the bytes before a row. */
    int offsetOf(Row row) {
        return LINE_END.matcher(text)
                .results()
                .limit(row.line() - 1)
                .mapToInt(MatchResult::end)
                .max()
                .orElse(0);
    }

    private static FirstRows best(String text, int skip, CsvSettings settings) throws DataException {
        List<String> candidates = SEPARATORS.stream()
                .filter(separator -> !settings.holdsQuote(separator))
                .toList();
        String usual = TextFile.extension(settings.request().path()).matches("tsv|tab") ? "\t" : candidates.get(0);
        Comparator<FirstRows> quality = Comparator.comparingDouble(FirstRows::regularShare)
                .thenComparingDouble(FirstRows::numericShare)
                .thenComparing(sample -> sample.dialect.separator().equals("\t"));
        List<FirstRows> tables = candidates.stream()
                .filter(text::contains)
                .map(separator -> split(text, skip, separator, settings))
                .filter(sample -> sample.width > 1)
                .sorted(quality.reversed())
                .toList();
        if (tables.size() > 1 && quality.compare(tables.get(0), tables.get(1)) == 0) {
            throw settings.request()
                    .fault("its cells may be separated by "
                            + tables.get(0).dialect.describe() + " or by "
                            + tables.get(1).dialect.describe() + "; say which with the setting separator")
                    .proposing(Remedy.GIVE_SETTING);
        }
        // Columns that are lined up by runs of spaces may have a tab among them.
        if (!tables.isEmpty() && !(tables.get(0).dialect.separator().equals("\t") && text.contains("  "))) {
            return tables.get(0);
        }
        FirstRows spaced = split(text, skip, " ", settings);
        if (!tables.isEmpty()) {
            boolean linedUp = spaced.regularShare() == 1
                    && spaced.numericShare() > 0.5
                    && quality.compare(spaced, tables.get(0)) > 0;
            return linedUp ? spaced : tables.get(0);
        }
        boolean numbers = spaced.width > 1
                && spaced.rows.stream()
                        .skip(spaced.rows.size() / 2)
                        .allMatch(row -> row.indexes().noneMatch(row::isText));
        return numbers ? spaced : split(text, skip, usual, settings);
    }

    private static FirstRows split(String text, int skip, String separator, CsvSettings settings) {
        Dialect plain = new Dialect(separator, settings.quote(), settings.trim().orElse(false));
        FirstRows sample = split(text, skip, plain, settings.notation(separator));
        return settings.trim().isEmpty() && sample.hasSpacesAfterSeparators()
                ? split(text, skip, new Dialect(separator, settings.quote(), true), settings.notation(separator))
                : sample;
    }

    private static FirstRows split(String text, int skip, Dialect dialect, Notation notation) {
        byte[] bytes = text.getBytes(StandardCharsets.ISO_8859_1);
        dialect.prepare(bytes, bytes.length);
        List<Row> rows = new ArrayList<>();
        CsvRecordHandler unlimited = CsvRecordHandler.of(handler ->
                handler.maxFields(2 * MAX_BYTES).maxRecordSize(2 * MAX_BYTES).maxFieldSize(2 * MAX_BYTES));
        CsvReader<CsvRecord> records = dialect.parser()
                .allowUnclosedQuote(true)
                .build(unlimited, new String(bytes, StandardCharsets.ISO_8859_1));
        try {
            records.skipLines(skip);
            for (CsvRecord record : records) {
                List<String> cells = record.getFields().stream()
                        .filter(cell -> !(dialect.isSpaced() && cell.isEmpty()))
                        .limit(2L * Limits.COLUMNS)
                        .toList();
                if (!cells.stream().allMatch(String::isBlank)) {
                    rows.add(Row.of(record.getStartingLineNumber(), cells, notation));
                }
                if (rows.size() == MAX_ROWS) {
                    break;
                }
            }
        } catch (CsvParseException e) {
            return of(text, dialect, rows); // If this dialect is chosen, the import reports the fault.
        }
        return of(text, dialect, rows);
    }

    private static FirstRows of(String text, Dialect dialect, List<Row> rows) {
        int width = rows.stream()
                .collect(Collectors.groupingBy(row -> row.cells().size(), Collectors.counting()))
                .entrySet()
                .stream()
                .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .map(Map.Entry::getKey)
                .orElse(0);
        return new FirstRows(text, dialect, rows, width);
    }

    /** Returns whole lines from the start of the file. */
    private static String start(CsvSettings settings) throws IOException {
        StringBuilder text = new StringBuilder();
        long wantedLines = MIN_LINES + (long) settings.skip().orElse(0);
        long lines = 0;
        try (TextFile file = TextFile.open(settings.request())) {
            while (text.length() < STEP_BYTES || (lines < wantedLines && text.length() < MAX_BYTES)) {
                byte[] step = file.readNBytes(STEP_BYTES);
                if (step.length == 0) {
                    return text.toString();
                }
                lines += Bytes.lines(step, 0, step.length);
                text.append(new String(step, StandardCharsets.ISO_8859_1));
            }
        }
        int end = Math.max(text.lastIndexOf("\n"), text.lastIndexOf("\r")) + 1;
        return end > 0 ? text.substring(0, end) : text.toString();
    }

    /** A header may go without them, and so may a cell that had to be quoted. */
    private boolean hasSpacesAfterSeparators() {
        List<List<String>> followers = rows.stream()
                .filter(row -> row.cells().size() == width)
                .map(row -> row.cells().subList(1, width))
                .toList();
        return width > 1
                && followers.stream().limit(2).anyMatch(cells -> cells.get(0).startsWith(" "))
                && followers.stream()
                        .skip(1)
                        .flatMap(List::stream)
                        .allMatch(cell -> cell.isEmpty() || cell.startsWith(" ") || cell.contains(dialect.separator()));
    }

    /** Sentences split unevenly, or at commas that a space follows. */
    private boolean isProse() {
        boolean sentences = rows.stream()
                .flatMap(row -> row.cells().stream())
                .anyMatch(cell -> cell.strip().contains(" "));
        return sentences && numericShare() < 0.2 && (width == 1 || regularShare() < 0.9 || dialect.trim());
    }

    private double regularShare() {
        return (double) rows.stream().filter(row -> row.cells().size() == width).count() / rows.size();
    }

    private double numericShare() {
        return rows.stream()
                .flatMap(row -> row.kinds().stream())
                .mapToInt(kind -> Kind.isNumeric(kind) ? 1 : 0)
                .average()
                .orElse(0);
    }
}
