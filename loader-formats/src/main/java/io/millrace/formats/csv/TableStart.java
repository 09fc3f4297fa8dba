package io.millrace.formats.csv;

import io.millrace.formats.internal.table.Heading;
import io.millrace.formats.internal.table.Request;
import io.millrace.formats.internal.table.TextFile;
import io.millrace.schema.DataException;
import io.millrace.schema.Remedy;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where a file's table starts, how it is split and what its columns are called.
 *
 * @param request the file and the options
 * @param dialect how its lines are split
 * @param firstLine the line of the first row, from 1
 * @param offset the bytes of UTF-8 before that line
 * @param top that row
 * @param hasHeader whether it holds names
 * @param headings all columns, taken or not
 */
record TableStart(
        Request request,
        Dialect dialect,
        int firstLine,
        int offset,
        Row top,
        boolean hasHeader,
        List<Heading> headings) {
    /** Works it out from a file's start. One that follows the {@code first} of several is presumed to be like that. */
    static TableStart of(Request request, @Nullable TableStart first) throws IOException {
        CsvSettings settings = new CsvSettings(request);
        FirstRows sample = FirstRows.read(settings, first);
        if (request.isAmongOthers() && sample.text().isBlank()) {
            Row none = new Row(1, List.of(), List.of(), true);
            return new TableStart(request, sample.dialect(), 1, sample.text().length(), none, false, List.of());
        }
        Row top = sample.rows().isEmpty() ? null : sample.rows().get(0);
        if (first != null && top != null && first.isLike(top)) {
            return first.startingAt(top, first.hasHeader, sample, request);
        }
        HeaderFinder finder = new HeaderFinder(sample, settings);
        Row row = finder.row();
        boolean hasHeader = finder.holdsNames();
        if (first != null && !hasHeader && row.cells().size() == first.headings.size()) {
            return first.startingAt(row, false, sample, request); // One file was split into several.
        }
        TableStart own = new TableStart(
                request,
                sample.dialect(),
                Math.toIntExact(row.line()),
                sample.offsetOf(row),
                row,
                hasHeader,
                headings(row, hasHeader, settings));
        if (first != null && settings.header().isEmpty() && Collections.disjoint(own.names(), first.names())) {
            throw request.fault(
                            row.line(),
                            "it has none of the columns of " + first.request.path()
                                    + "; give each file a header, and the setting header=true if they are to differ")
                    .proposing(Remedy.GIVE_SETTING);
        }
        if (first != null && settings.names().isPresent() && !row.cells().equals(first.top.cells())) {
            throw request.fault(
                    row.line(),
                    "its header is not that of " + first.request.path()
                            + ", so the setting names could give its columns each other's names; convert the two apart");
        }
        return own;
    }

    List<String> names() {
        return headings.stream().map(Heading::name).toList();
    }

    /** Tells whether another file's first row is this one's header again, or else a record as this one's first is. */
    private boolean isLike(Row row) {
        if (hasHeader) {
            return row.cells().equals(top.cells());
        }
        return row.cells().size() == headings.size()
                && (request.setting("header").isPresent()
                        || row.indexes().noneMatch(index -> row.isText(index) && top.isNumeric(index)));
    }

    private TableStart startingAt(Row row, boolean header, FirstRows sample, Request file) {
        return new TableStart(
                file, sample.dialect(), Math.toIntExact(row.line()), sample.offsetOf(row), row, header, headings);
    }

    private static List<Heading> headings(Row first, boolean hasHeader, CsvSettings settings) throws DataException {
        Request request = settings.request();
        int filled = first.filled();
        List<String> given = settings.names().orElse(List.of());
        if (!given.isEmpty()
                && (given.size() < filled || given.size() > first.cells().size())) {
            throw request.badSetting("names", filled + " names, one for each cell of line " + first.line());
        }
        if (hasHeader && given.isEmpty() && !first.isUtf8()) {
            throw request.fault(first.line(), TextFile.NOT_UTF_8).proposing(Remedy.GIVE_SETTING);
        }
        List<Heading> headings = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        for (int index = 0; index < first.cells().size(); index++) {
            String own = hasHeader ? first.cell(index) : "";
            // NumPy writes its header as a comment.
            String written = index < given.size() ? given.get(index) : index == 0 ? own.replaceFirst("^# ", "") : own;
            String name = written.isEmpty() ? "c" + index : written;
            request.checkLimits(index + 1, name);
            if (!seen.add(name) && request.takes(name)) {
                throw request.fault(
                                first.line(),
                                "two columns are named " + Request.quote(name) + "; rename them with the setting"
                                        + " names, or if this line is a record, give the setting header=false")
                        .proposing(Remedy.GIVE_SETTING);
            }
            headings.add(written.isEmpty() && index >= filled ? Heading.padding(name) : Heading.inferred(name));
        }
        return headings;
    }
}
