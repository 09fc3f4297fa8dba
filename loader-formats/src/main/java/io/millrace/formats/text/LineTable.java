package io.millrace.formats.text;

import io.millrace.formats.internal.table.CellBlock;
import io.millrace.formats.internal.table.Cells;
import io.millrace.formats.internal.table.Heading;
import io.millrace.formats.internal.table.LineReader;
import io.millrace.formats.internal.table.Request;
import io.millrace.formats.internal.table.Table;
import io.millrace.formats.internal.table.TextFile;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Remedy;
import io.millrace.source.Utf8;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/** One pass over the lines of a file. Blank ones count too. */
final class LineTable implements Table {
    private static final String COLUMN = "text";
    private static final Heading HEADING = Heading.of(Column.of(COLUMN, ElementType.TEXT));

    private final Request request;
    private final LineReader lines;

    LineTable(Request request) throws IOException {
        this.request = request;
        lines = new LineReader(request);
    }

    @Override
    public List<Work> next(CellBlock block) throws IOException {
        if (request.takes(COLUMN)) {
            block.column(HEADING);
        }
        LineReader.Lines some = lines.next();
        return some == null ? List.of() : List.of(() -> fill(some, block));
    }

    @Override
    public double share() throws IOException {
        return lines.share();
    }

    @Override
    public List<String> names() {
        return List.of(COLUMN);
    }

    @Override
    public void close() throws IOException {
        lines.close();
    }

    private void fill(LineReader.Lines some, CellBlock block) {
        Cells cells = request.takes(COLUMN) ? block.column(HEADING) : null;
        boolean isText = request.type(COLUMN).orElse(ElementType.TEXT) == ElementType.TEXT;
        Utf8 utf8 = new Utf8();
        ByteBuffer all = ByteBuffer.wrap(some.bytes());
        some.forEach((line, from, to) -> {
            if (isText && utf8.firstInvalid(all, from, to) != Utf8.VALID) {
                block.endBadRow(line, request.fault(line, TextFile.NOT_UTF_8).proposing(Remedy.GIVE_SETTING));
                return;
            }
            if (cells != null) {
                cells.addString(some.bytes(), from, to - from);
            }
            block.endRow(line);
        });
    }
}
