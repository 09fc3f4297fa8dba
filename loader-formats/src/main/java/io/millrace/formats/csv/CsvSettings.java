package io.millrace.formats.csv;

import io.millrace.formats.internal.table.Notation;
import io.millrace.formats.internal.table.Notation.Mark;
import io.millrace.formats.internal.table.Request;
import io.millrace.formats.internal.table.TextFile;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The settings of a CSV import, parsed. One that is absent is for the file to settle. */
record CsvSettings(Request request) {
    private static final Map<String, String> CHARACTERS =
            Map.of("tab", "\t", "\\t", "\t", "space", " ", "comma", ",", "semicolon", ";", "point", ".");

    Optional<String> separator() {
        return request.setting("separator").map(value -> {
            String separator = CHARACTERS.getOrDefault(value, value);
            if (!separator.matches("[^\r\n]{1,9}") || holdsQuote(separator)) {
                throw request.badSetting("separator", "tab, space, or a few characters other than the quote");
            }
            return separator;
        });
    }

    /** Tells whether some text holds the quote, and so cannot separate cells. */
    boolean holdsQuote(String text) {
        return text.indexOf(quote()) >= 0;
    }

    char quote() {
        String quote = request.setting("quote", "none|\\p{Graph}", "one ASCII character or none")
                .orElse("\"");
        return quote.equals("none") ? Dialect.NO_QUOTE : quote.charAt(0);
    }

    /** Tells whether the file's name or the user says that it is a table. */
    boolean isKnownTable() {
        return request.namesFormat() || CsvFormat.EXTENSIONS.contains(TextFile.extension(request.path()));
    }

    /** Tells whether a last row that adds up the others is no record. */
    boolean mayHaveTotals() {
        return flag("totals").orElse(true);
    }

    Optional<Boolean> trim() {
        return flag("trim");
    }

    Optional<Boolean> header() {
        return flag("header");
    }

    /** Tells whether a row of empty cells is a record. */
    Optional<Boolean> blanks() {
        return flag("blanks");
    }

    Optional<List<String>> names() {
        return request.list("names");
    }

    Optional<Integer> skip() {
        return request.setting("skip", "\\d{1,9}", "a number of lines").map(Integer::valueOf);
    }

    Notation notation(String separator) {
        Optional<Character> thousands = character("thousands", ".,' \u2019");
        Optional<Character> decimal = character("decimal", ".,");
        if (decimal.isPresent() && decimal.equals(thousands)) {
            throw request.badSetting("thousands", "another character than the setting decimal");
        }
        Mark mark = decimal.map(c -> c == '.' ? Mark.POINT : Mark.COMMA)
                .or(() -> thousands.filter(c -> c == '.' || c == ',').map(c -> c == '.' ? Mark.COMMA : Mark.POINT))
                .orElse(separator.equals(";") || thousands.isPresent() ? Mark.EITHER_UNGROUPED : Mark.EITHER);
        return new Notation(request, mark, thousands.map(String::valueOf).orElse(""));
    }

    /** Parses one of the {@code allowed} characters. */
    private Optional<Character> character(String name, String allowed) {
        return request.setting(name).map(value -> {
            String c = CHARACTERS.getOrDefault(value, value);
            if (c.length() != 1 || !allowed.contains(c)) {
                throw request.badSetting(name, "a character of \"" + allowed + '"');
            }
            return c.charAt(0);
        });
    }

    private Optional<Boolean> flag(String name) {
        return request.setting(name, "true|false", "true or false").map(Boolean::valueOf);
    }
}
