package io.millrace.formats.internal.table;

import io.millrace.schema.Agreement;
import io.millrace.schema.Attribute;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import io.millrace.schema.Remedy;
import io.millrace.schema.Schema;
import io.millrace.schema.TimeUnits;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What has been seen in one column, and the type and shape that follow. Seeing a row again changes neither. */
final class ColumnSurvey {
    /** The attribute of a text column that also has numbers, which says where its first other value is. */
    static final String FIRST_TEXT = "firstText";

    private final Request request;
    private final String name;
    private final @Nullable ElementType given;
    private final @Nullable Sighting[] firsts = new Sighting[Kind.COUNT];
    private final ShapeSurvey shape = new ShapeSurvey();
    private Heading heading;
    private boolean padding = true;

    /** What the files have declared, widened to suit them all. */
    private @Nullable Column declared;

    /** Whether a file that declares no type has had a value. */
    private boolean inferred;

    /** The kinds of the elements. A row that is missing as a whole is in {@link #firstGap} instead. */
    private int kinds;

    private @Nullable Sighting firstGap;

    private boolean fallsBack;
    /** About how many more numbers than words there are, up to the block with the first word. */
    private long numbersOverWords;

    /** The first cell that holds the number which would stand for missing values, by the column's type at the time. */
    private final Map<ElementType, Sighting> reserved = new HashMap<>();

    private long sightings;
    private boolean changed;

    ColumnSurvey(Request request, Heading heading) {
        this.request = request;
        this.heading = Heading.padding(heading.name());
        name = heading.name();
        given = request.type(name).orElse(null);
    }

    String name() {
        return name;
    }

    /** Returns the column that would replace this one. */
    String fallback() {
        return heading.fallback();
    }

    /** Tells whether its values need another form than they were read in. */
    boolean fallsBack() {
        return fallsBack;
    }

    /** Takes in a block's cells, and tells whether they hold anything new. */
    boolean add(Cells cells, CellBlock block) throws DataException {
        changed = false;
        if (!cells.heading().equals(heading)) {
            addHeading(cells.heading(), block);
        }
        if (heading.declared() == null && !inferred && (cells.kinds() & ~(1 << Kind.MISSING)) != 0) {
            inferred = true;
            changed = true;
        }
        if (!has(1 << Kind.TEXT) && !cells.keepsText()) {
            numbersOverWords += Kind.in(Kind.TEXT, cells.kinds())
                    ? count(cells, Kind.NUMBERS) - count(cells, 1 << Kind.TEXT)
                    : (cells.kinds() & Kind.NUMBERS) == 0 ? 0 : cells.size();
        }
        RowShapes shapes = cells.shapes();
        for (int row = 0; row < shapes.count(); row++) {
            addRow(cells, row, block);
        }
        int rest = shapes.start(shapes.count());
        addSingles(cells, rest, cells.size(), rest == 0 ? cells.kinds() : cells.kinds(rest, cells.size()), block);
        fallsBack |= cells.fallsBack();

        findReserved(cells, block);
        return changed;
    }

    /** Notes a row that has no value for this column, and tells whether it is the first. */
    boolean addGap(Request file, long row) {
        boolean first = firstGap == null;
        if (first) {
            firstGap = new Sighting(file, row, name, "", sightings++);
            changed = true;
        }
        return first;
    }

    /** Tells whether the column stays although it has had no value. */
    boolean isKept(boolean hasMembers) {
        return kinds != 0 || inferred || given != null || declared != null || !(padding || hasMembers);
    }

    /** Takes in the empty lists that a file without this column has had for the struct that it is a member of. */
    void addListsOf(ColumnSurvey owner) {
        if (owner.shape.rank() > 0) {
            shape.addEmptyList();
        }
    }

    /** Returns the earliest element of any of a set of kinds. */
    Optional<Sighting> first(int set) {
        return IntStream.range(0, Kind.COUNT)
                .filter(kind -> Kind.in((byte) kind, set))
                .mapToObj(kind -> firsts[kind])
                .filter(Objects::nonNull)
                .min(Comparator.comparingLong(Sighting::order));
    }

    /** Returns the first text in a column that is mostly numbers. */
    Optional<Sighting> strayText() {
        return oddText().filter(text -> numbersOverWords > 0);
    }

    /** Refuses an integer column that has both missing values and the number that would stand for them. */
    Optional<DataException> reservedInUse() {
        return firstMissing()
                .flatMap(missing -> Optional.ofNullable(reserved.get(type()))
                        .map(number -> number.fault("is the number that stands for missing values in " + type()
                                + ", and " + missing.place() + " has one; " + Remedy.MAKE_ROOM_FOR_MISSING))
                        .map(fault -> fault.proposing(Remedy.MAKE_ROOM_FOR_MISSING)));
    }

    /** Tells whether the column is text or bytes, whatever else it may turn out to hold. */
    boolean isText() {
        if (given != null) {
            return !given.isNumeric();
        }
        return (declared != null && !declared.type().isNumeric())
                || has(1 << Kind.TEXT)
                || (inferred && has(1 << Kind.BOOL) && has(Kind.NUMBERS));
    }

    /** Returns the column that holds all that has been seen, or the one that the user asked for. */
    Column column() throws DataException {
        checkUndeclaredValues();
        Column like = request.like(name).orElse(null);
        if (like != null) {
            return alike(like).withType(type());
        }
        Column column = Column.of(name, type(), shape.shape());
        if (declared != null && declared.type().isNumeric() == column.type().isNumeric()) {
            return column.withAttributes(declared.attributes());
        }
        Optional<TimeUnit> clock = request.clock(name);
        if (clock.isPresent()) {
            return counting(column, clock.get());
        }
        return oddText()
                .map(text -> column.withAttribute(FIRST_TEXT, Attribute.of(text.place() + ": " + text.text())))
                .orElse(column);
    }

    /** Says why the column has its type, and what to do about a value that does not fit. */
    String explainType() {
        if (given != null) {
            return request.explainType(name);
        }
        return first(Kind.FLOATS | 1 << Kind.UNSIGNED)
                        .map(cause -> "which " + cause.text() + " at " + cause.place())
                        .or(() -> firstMissing().map(missing -> "which the missing value at " + missing.place()))
                        .map(cause -> cause + " calls for; ")
                        .orElse("the type for integers; ")
                + "give the column the type text, or leave it out with the setting drop";
    }

    private Optional<Sighting> oddText() {
        return given == null && has(Kind.NUMBERS) ? Optional.ofNullable(firsts[Kind.TEXT]) : Optional.empty();
    }

    private ElementType type() {
        return type(firstMissing().isPresent());
    }

    /** Takes whether the column has {@code missing} values. */
    private ElementType type(boolean missing) {
        if (given != null) {
            boolean asked = request.options().types().containsKey(name);
            return missing && given == ElementType.BOOL && !asked ? request.floats() : given;
        }
        ElementType type = declared == null ? inferredType() : declared.type();
        if (declared != null && inferred) {
            type = type.widenedFor(inferredType());
        }
        // NaN marks what is missing, unless a float would change another value.
        boolean staysWhole =
                has(Kind.LARGE) || (declared != null && declared.unit().isPresent());
        return missing && type.isInteger() && !staysWhole ? request.floats() : type;
    }

    private ElementType inferredType() {
        if (isText() || (has(1 << Kind.MARKER) && !has(Kind.NUMBERS | 1 << Kind.BOOL))) {
            return ElementType.TEXT;
        }
        if (has(Kind.INTEGERS) && !has(Kind.FLOATS | 1 << Kind.GROUPED)) {
            return has(1 << Kind.UNSIGNED) ? ElementType.UINT64 : request.integers();
        }
        return has(1 << Kind.BOOL) ? ElementType.BOOL : request.floats();
    }

    /** Returns the first missing number. A missing list of variable length has none, as it is empty. */
    private Optional<Sighting> firstMissing() {
        return Optional.ofNullable(shape.isFixed() ? firstGap : null).or(() -> first(Kind.ABSENT));
    }

    /** Refuses values that were read from text, if they mean something else than the numbers that another file stores. */
    private void checkUndeclaredValues() throws DataException {
        if (declared == null || !declared.type().isNumeric() || !inferred || (given != null && !given.isNumeric())) {
            return;
        }
        Column read = Column.of(name, declared.type());
        Optional<TimeUnit> clock = request.clock(name).filter(unit -> has(Kind.TIMES));
        read = clock.isPresent() ? counting(read, clock.get()) : read;
        if (request.like(name).isEmpty() || clock.isPresent()) {
            checkAlike(
                    declared,
                    isText() ? read.withType(ElementType.TEXT) : read,
                    "the files of " + request.name() + " do not go together");
        }
    }

    private void checkAlike(Column one, Column other, String refused) throws DataException {
        if (given == null && one.type().isNumeric() != other.type().isNumeric()) {
            String types = " is " + one.type() + " in one and " + other.type() + " in the other";
            throw new Agreement.Difference("column " + Request.quote(name) + types, Remedy.MATCH_TYPES).error(refused);
        }
        Column bare = Column.of(name, one.type());
        Optional<Agreement.Difference> difference =
                Agreement.difference(Schema.of(bare.withMeaningOf(one)), Schema.of(bare.withMeaningOf(other)));
        if (difference.isPresent()) {
            throw difference.get().error(refused);
        }
    }

    /** Returns the model column, with the file's own classes and unit where it has none. */
    private Column alike(Column like) throws DataException {
        if (like.isSparse()) {
            throw request.fault("column " + Request.quote(name)
                    + " is sparse in the dataset that this is to be like, but tables are dense");
        }
        Column own = Objects.requireNonNullElse(declared, like);
        Optional<TimeUnits.Clock> clock = TimeUnits.Clock.of(like);
        own = clock.isPresent() && has(Kind.TIMES) ? counting(own, clock.get().unit()) : own;
        Column alike = like.withMeaningOf(own);
        Optional<Agreement.Difference> difference = Agreement.refusal(alike, own);
        if (difference.isPresent()) {
            throw difference.get().error(request.name() + ": the dataset that it is to be like differs");
        }
        return alike;
    }

    /** Gives a column the unit of the times that were read from text. */
    private Column counting(Column column, TimeUnit unit) {
        return column.withUnit(new TimeUnits.Clock(unit, has(1 << Kind.ZONED_TIME)).toString());
    }

    private void addHeading(Heading next, CellBlock block) throws DataException {
        heading = next;
        padding &= next.padding();
        changed = true;
        if (next.hasGaps() && block.rows() > 0) {
            addGap(block.request(), block.number(0));
        }
        Column stated = next.declared();
        if (stated == null) {
            return;
        }
        if (declared != null) {
            checkAlike(declared, stated, block.request().name() + " does not go with the files before it");
        }
        declared = declared == null ? stated : declared.withType(declared.type().widenedFor(stated.type()));
        if (stated.rank() > 0) {
            addRank(stated.rank(), true);
        }
    }

    /** Takes cells that are rows of their own, and the set of their kinds. */
    private void addSingles(Cells cells, int from, int to, int present, CellBlock block) {
        for (int cell = from; firstGap == null && Kind.in(Kind.MISSING, present); cell++) {
            if (cells.kind(cell) == Kind.MISSING) {
                addGap(block.request(), block.number(cells.shapes().rowOf(cell)));
            }
        }
        int values = present & ~(1 << Kind.MISSING);
        if (values != 0 && addRank(0, false)) {
            addElements(cells, from, to, values, block);
        }
    }

    private void addRow(Cells cells, int row, CellBlock block) {
        RowShapes shapes = cells.shapes();
        int rank = shapes.rank(row);
        int from = shapes.start(row);
        int to = shapes.start(row + 1);
        if (rank == 0) {
            addSingles(cells, from, to, cells.kinds(from, to), block);
        } else if (rank == RowShapes.RAGGED) {
            fallsBack |= mayBecomeJson();
        } else if (addRank(rank, from == to)) {
            changed |= shape.addLengths(shapes, row);
            addElements(cells, from, to, cells.kinds(), block);
        }
    }

    /** Tells whether a value of this rank can be among the others. One that cannot is a bad row, or calls for JSON. */
    private boolean addRank(int own, boolean empty) {
        if (!shape.admits(own, empty)) {
            fallsBack |= own > 0 && shape.rank() > 0 && mayBecomeJson();
            return false;
        }
        boolean grows = shape.addRank(own, empty);
        changed |= grows;
        // A test file keeps its lists as its training file had to.
        fallsBack |= grows
                && own > 1
                && request.like(fallback())
                        .filter(like -> like.rank() == 1 && like.type() == ElementType.TEXT)
                        .isPresent();
        return true;
    }

    private boolean mayBecomeJson() {
        return given == null || given == ElementType.TEXT;
    }

    /** Notes the first cell of each {@code wanted} kind that is new. Every cell passes for text where text is kept. */
    private void addElements(Cells cells, int from, int to, int wanted, CellBlock block) {
        for (int cell = from; cell < to && (wanted & ~kinds) != 0 && !cells.keepsText(); cell++) {
            byte kind = cells.kind(cell);
            if (Kind.in(kind, wanted & ~kinds)) {
                kinds |= 1 << kind;
                firsts[kind] = sighting(cells, cell, block);
                changed = true;
            }
        }
    }

    private void findReserved(Cells cells, CellBlock block) {
        ElementType type = type(true);
        boolean inReach = type.bytes() < Long.BYTES || (cells.kinds() & Kind.LARGE) != 0;
        if (!type.isInteger() || !type.canBeMissing() || !inReach || cells.keepsText() || reserved.containsKey(type)) {
            return;
        }
        for (int cell = 0; cell < cells.size(); cell++) {
            if (type.bytes() < Long.BYTES
                    ? cells.number(cell) == (double) type.reserved()
                    : cells.integer(cell) == type.reserved() && Kind.in(cells.kind(cell), Kind.LARGE)) {
                reserved.put(type, sighting(cells, cell, block));
                return;
            }
        }
    }

    private Sighting sighting(Cells cells, int cell, CellBlock block) {
        return new Sighting(
                block.request(),
                block.number(cells.shapes().rowOf(cell)),
                name,
                CellText.quote(cells, cell),
                sightings++);
    }

    private static long count(Cells cells, int set) {
        return IntStream.range(0, cells.size())
                .filter(cell -> Kind.in(cells.kind(cell), set))
                .count();
    }

    private boolean has(int set) {
        return (kinds & set) != 0;
    }
}
