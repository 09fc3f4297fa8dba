package io.millrace.formats.internal.table;

import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.Remedy;
import io.millrace.schema.Schema;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What has been seen of a table, and the schema that follows. */
final class Survey {
    private static final int LISTED_WARNINGS = 20;

    private final Request request;
    private final Map<String, ColumnSurvey> columns = new LinkedHashMap<>();
    private @Nullable Sighting firstRow;

    Survey(Request request) {
        this.request = request;
    }

    /** Takes a block's cells in, and tells whether the schema may have changed. */
    boolean add(CellBlock block) throws DataException {
        boolean changed = false;
        for (Cells cells : block.columns()) {
            ColumnSurvey column = columns.get(cells.heading().name());
            if (column == null) {
                request.checkLimits(columns.size() + 1, cells.heading().name());
                column = new ColumnSurvey(request, cells.heading());
                columns.put(column.name(), column);
                changed = true;
                if (firstRow != null) {
                    column.addGap(firstRow.file(), firstRow.row());
                }
            }
            changed |= column.add(cells, block);
        }
        if (block.rows() > 0 && block.columns().size() < columns.size()) {

            for (ColumnSurvey column : columns.values()) {
                changed |= !block.has(column.name()) && column.addGap(block.request(), block.number(0));
            }
        }
        if (firstRow == null && block.rows() > 0) {
            firstRow = new Sighting(block.request(), block.number(0), "", "", 0);
        }
        return changed;
    }

    /** Returns the columns that must be read in their other form, and have not been yet. */
    List<String> fallbacks() {
        return columns.values().stream()
                .filter(ColumnSurvey::fallsBack)
                .map(ColumnSurvey::fallback)
                .filter(name -> !request.fallsBack(name))
                .toList();
    }

    /** Puts the columns in the order that was asked for, else that of the dataset to be like, else the files'. */
    Inference infer(Collection<String> partitionColumns) throws DataException {
        TreeMap<String, ColumnSurvey> byName = new TreeMap<>(columns);
        List<ColumnSurvey> shown = new ArrayList<>();
        for (ColumnSurvey column : columns.values()) {
            Map<String, ColumnSurvey> members = byName.subMap(column.name() + '.', column.name() + (char) ('.' + 1));
            if (column.isKept(!members.isEmpty())) {
                shown.add(column);
            } else {
                members.values().forEach(member -> member.addListsOf(column));
            }
        }
        List<Column> kept = new ArrayList<>();
        Set<String> texts = new HashSet<>();
        Map<String, String> reasons = new HashMap<>();
        for (ColumnSurvey column : shown) {
            kept.add(column.column());
            reasons.put(column.name(), column.explainType());
            if (column.isText()) {
                texts.add(column.name());
            }
        }
        kept.sort(Comparator.comparing(column -> partitionColumns.contains(column.name())));
        request.options()
                .schemaLike()
                .ifPresent(like -> kept.sort(Comparator.comparingInt(
                        column -> like.has(column.name()) ? like.indexOf(column.name()) : Integer.MAX_VALUE)));
        kept.sort(Comparator.comparingInt(column -> request.options().columns().indexOf(column.name())));
        return new Inference(Schema.of(kept), texts, reasons);
    }

    /** Once every row has been seen, returns what can be read in two ways. */
    List<DataException> ambiguities() {
        List<DataException> found = new ArrayList<>();
        for (Sighting grouped : firsts(Kind.GROUPED)) {
            found.add(unclear(grouped, "seems to have a thousands separator; name it with the setting thousands"));
        }
        List<Sighting> points = firsts(Kind.POINT);
        List<Sighting> commas = firsts(Kind.COMMA);
        for (Sighting either : commas.isEmpty() ? firsts(Kind.COMMA_OR_GROUPED) : List.<Sighting>of()) {
            found.add(unclear(
                    either,
                    "has a decimal comma or a thousands separator; say which with the setting decimal or thousands"));
        }
        if (!commas.isEmpty() && !points.isEmpty()) {
            String other = points.get(0).text() + " at " + points.get(0).place();
            found.add(unclear(
                    commas.get(0),
                    "has a comma but " + other
                            + " has a point; say what they mean with the settings decimal and thousands"));
        }
        for (Sighting local : firsts(Kind.LOCAL_TIME)) {
            Objects.requireNonNull(columns.get(local.column()))
                    .first(1 << Kind.ZONED_TIME)
                    .map(zoned -> zoned.text() + " at " + zoned.place())
                    .ifPresent(other ->
                            found.add(unclear(local, "has no time zone but " + other + " has one; write them alike")));
        }
        columns.values().forEach(column -> column.reservedInUse().ifPresent(found::add));
        return found;
    }

    /** Names the cells that have turned columns of numbers into text. */
    List<String> warnings() {
        return columns.values().stream()
                .flatMap(column -> column.strayText().stream())
                .map(cell -> cell.file().where(cell.row(), cell.column()) + ": " + cell.text()
                        + " is no number, so this column of numbers is read as text; mend the cell, name it"
                        + " in the setting missing, or give the column a type")
                .limit(LISTED_WARNINGS)
                .toList();
    }

    /** Returns the first cell of a kind in each column of numbers. */
    private List<Sighting> firsts(byte kind) {
        return columns.values().stream()
                .filter(column -> !column.isText())
                .flatMap(column -> column.first(1 << kind).stream())
                .toList();
    }

    private static DataException unclear(Sighting cell, String what) {
        return cell.fault(what + ", or give the column the type text")
                .proposing(Remedy.GIVE_TYPE)
                .proposing(Remedy.GIVE_SETTING);
    }
}
