package io.millrace.formats.csv;

import io.millrace.formats.internal.table.Request;
import io.millrace.formats.internal.table.Table;
import io.millrace.formats.internal.table.TableFormat;
import io.millrace.formats.internal.table.TextFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Text whose cells are separated by commas, tabs, semicolons, bars or spaces, plain or compressed. */
public final class CsvFormat implements TableFormat {
    static final Set<String> EXTENSIONS = Set.of("csv", "tsv", "tab", "psv");
    /** The first line of CNTK's text format (a comment, or a stream with or without numbers), or of JSON. */
    private static final Pattern OTHER_DATA =
            Pattern.compile("\\d*\\s*\\|(#|[^\\s|]++\\s[-+.:\\deE\\s]*+(\\||$))|(\\d+\\s+)?\\|[^\\s|]+$|\\[?\\s*\\{");
    /** The first line of a CNTK configuration, or of markup. */
    private static final Pattern OTHER_TEXT = Pattern.compile("(?!sep=.$)\\w+\\s*=|<|/[/*]");
    /** A separator, or a line of numbers. */
    private static final Pattern CELLS = Pattern.compile("[,;\\t|]|^[-+. ]*+\\d[-+.\\deE ]*+$", Pattern.MULTILINE);

    @Override
    public String name() {
        return "CSV";
    }

    @Override
    public Match match(Path path, ByteBuffer head) throws IOException {
        boolean named = EXTENSIONS.contains(TextFile.extension(path));
        return head.hasRemaining()
                ? TextFile.head(path, named).map(text -> match(text, named)).orElse(Match.NO)
                : Match.NO;
    }

    @Override
    public Set<String> settings() {
        return Request.settings(
                "separator",
                "quote",
                "trim",
                "decimal",
                "thousands",
                "header",
                "names",
                "skip",
                "blanks",
                "totals",
                TextFile.ENCODING,
                "missing",
                "integers",
                "floats");
    }

    @Override
    public Table table(Request request, @Nullable Table first) throws IOException {
        return new CsvTable(TableStart.of(request, first instanceof CsvTable csv ? csv.start() : null));
    }

    private static Match match(String text, boolean named) {
        String first = text.lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                .findFirst()
                .orElse("");
        if (OTHER_DATA.matcher(first).lookingAt()) {
            return Match.NO;
        }
        if (named) {
            return Match.LIKELY;
        }
        return CELLS.matcher(text).find() && !OTHER_TEXT.matcher(first).lookingAt() ? Match.POSSIBLE : Match.NO;
    }
}
