package io.millrace.formats.text;

import io.millrace.formats.internal.table.CellBlock;
import io.millrace.formats.internal.table.Cells;
import io.millrace.formats.internal.table.Heading;
import io.millrace.formats.internal.table.LineReader;
import io.millrace.formats.internal.table.Request;
import io.millrace.formats.internal.table.Table;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import java.io.IOException;
import java.util.List;

/** One pass over the lines of a file. Blank ones count too. */
final class LineTable implements Table {
    private static final Heading HEADING = Heading.of(Column.of("text", ElementType.TEXT));

    private final LineReader lines;

    LineTable(Request request) throws IOException {
        lines = new LineReader(request);
    }

    @Override
    public List<Work> next(CellBlock block) throws IOException {
        Cells cells = block.column(HEADING);
        LineReader.Lines some = lines.next();
        return some == null
                ? List.of()
                : List.of(() -> some.forEach((line, from, to) -> {
                    cells.addString(some.piece().bytes(), from, to - from);
                    block.endRow(line);
                }));
    }

    @Override
    public double share() {
        return lines.share();
    }

    @Override
    public List<String> names() {
        return List.of(HEADING.name());
    }

    @Override
    public void close() throws IOException {
        lines.close();
    }
}
