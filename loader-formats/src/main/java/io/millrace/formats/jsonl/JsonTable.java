package io.millrace.formats.jsonl;

import io.millrace.formats.internal.table.CellBlock;
import io.millrace.formats.internal.table.Request;
import io.millrace.formats.internal.table.Table;
import io.millrace.formats.internal.table.TextPieces;
import io.millrace.schema.Limits;
import java.io.IOException;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** One pass over a file of JSON objects, which is cut between them. */
final class JsonTable implements Table {
    private final Request request;
    private final RecordCutter cutter;
    private final TextPieces pieces;
    private final Set<String> names = Collections.synchronizedSet(new LinkedHashSet<>());

    JsonTable(Request request) throws IOException {
        this.request = request;
        Document.Records records = Document.open(request);
        cutter = new RecordCutter(request, records.isMember());
        pieces = new TextPieces(
                records.text(),
                records.line(),
                cutter,
                Limits.RECORD_BYTES,
                line -> request.fault(line, "the record has more than the limit of 1 GiB, or is never closed"));
    }

    @Override
    public List<Work> next(CellBlock block) throws IOException {
        TextPieces.Piece piece = pieces.next();
        if (piece == null) {
            cutter.checkClosed();
            return List.of();
        }
        boolean byLines = !cutter.hasSeenArray();
        return List.of(() -> {
            try (piece) {
                new JsonReader(request, block, names::add).read(piece, byLines);
            }
        });
    }

    @Override
    public double share() {
        return pieces.share();
    }

    @Override
    public Collection<String> names() {
        return names;
    }

    @Override
    public boolean hasHeader() {
        return false;
    }

    @Override
    public void close() throws IOException {
        pieces.close();
    }
}
