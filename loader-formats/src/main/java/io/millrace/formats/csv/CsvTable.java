package io.millrace.formats.csv;

import io.millrace.formats.internal.table.CellBlock;
import io.millrace.formats.internal.table.Fault;
import io.millrace.formats.internal.table.Notation;
import io.millrace.formats.internal.table.Request;
import io.millrace.formats.internal.table.Table;
import io.millrace.formats.internal.table.TextFile;
import io.millrace.formats.internal.table.TextPieces;
import io.millrace.formats.internal.table.Totals;
import io.millrace.schema.Remedy;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.LongAccumulator;
import org.jspecify.annotations.Nullable;

/** One pass over a CSV file, which is cut between its rows. */
final class CsvTable implements Table {
    private static final int MAX_ROW_BYTES = 2 * Dialect.CELL_BYTES;

    private final TableStart start;
    private final Request request;
    private final List<String> names;
    private final CsvSettings settings;
    private final TextPieces pieces;
    private final @Nullable Totals totals;
    private final LongAccumulator firstEmptyLine = new LongAccumulator(Math::min, Long.MAX_VALUE);
    private long lastLine;

    CsvTable(TableStart start) throws IOException {
        this.start = start;
        request = start.request();
        names = start.names();
        settings = new CsvSettings(request);
        totals = settings.mayHaveTotals() ? new Totals() : null;
        TextFile file = TextFile.open(request);
        pieces = new TextPieces(
                file,
                start.firstLine(),
                (bytes, length, last) -> last ? length : start.dialect().cut(bytes, length),
                MAX_ROW_BYTES,
                line -> RowReader.tooLong(request, line));
        try {
            file.readNBytes(start.offset());
        } catch (IOException e) {
            file.close();
            throw e;
        }
    }

    TableStart start() {
        return start;
    }

    @Override
    public List<Work> next(CellBlock block) throws IOException {
        TextPieces.Piece piece = pieces.next();
        if (piece == null) {
            return List.of();
        }
        return List.of(() -> {
            try (piece) {
                new RowReader(start, block, firstEmptyLine::accumulate).read(piece);
            }
        });
    }

    @Override
    public double share() {
        return pieces.share();
    }

    @Override
    public List<String> names() {
        return names;
    }

    @Override
    public Notation notation(Request own) {
        return settings.notation(start.dialect().separator());
    }

    @Override
    public void accept(CellBlock block) {
        lastLine = block.rows() > 0 ? block.number(block.rows() - 1) : lastLine;
        if (totals != null) {
            totals.add(block, names);
        }
    }

    @Override
    public Optional<Fault> lastFault() {
        boolean wary = request.isAmongOthers() || !names.stream().allMatch(request::takes);
        String fault =
                "its numbers are the totals of the rows above, so it seems to be no record; remove it, or keep it with the setting totals=false";
        return totals != null && totals.areLast(wary)
                ? Optional.of(new Fault(lastLine, request.fault(lastLine, fault).proposing(Remedy.GIVE_SETTING)))
                : Optional.empty();
    }

    /** Empty rows at the end shift no other, so they go without a word. */
    @Override
    public Optional<String> warning() {
        return Optional.of(firstEmptyLine.get())
                .filter(line -> line < lastLine)
                .map(line -> request.path() + ", line " + line + ": rows without a value are left out;"
                        + " give the setting blanks=true to keep them as records, or blanks=false if they are none");
    }

    @Override
    public void close() throws IOException {
        pieces.close();
    }
}
