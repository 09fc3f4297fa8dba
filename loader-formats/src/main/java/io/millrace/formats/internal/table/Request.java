package io.millrace.formats.internal.table;

import io.millrace.Format;
import io.millrace.ReadOptions;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import io.millrace.schema.Limits;
import io.millrace.schema.Remedy;
import io.millrace.schema.TimeUnits;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the user asks of an import, or of one of its files. It also words errors, so that all name their place alike. */
public final class Request {
    static final String MEND_OR_DROP = "; mend the data, or leave the column out with the setting drop";

    private static final int QUOTED_CHARS = 60;
    private static final int LISTED_NAMES = 40;

    private final String name;
    private final Path path;
    private final ReadOptions options;
    private final boolean amongOthers;
    private final boolean isTextFile;
    private final Set<String> fallbacks;
    private final Set<String> imageFiles;
    private final List<String> taken;
    private final List<String> dropped;
    private final Set<String> chosen;
    private final ElementType integers;
    private final ElementType floats;

    /** Describes the import of some files, which messages call {@code name}. */
    public Request(String name, List<Format.Input> inputs, ReadOptions options) {
        this(
                name,
                inputs.get(0),
                options,
                inputs.size() > 1,
                ConcurrentHashMap.newKeySet(),
                ConcurrentHashMap.newKeySet());
    }

    private Request(
            String name,
            Format.Input input,
            ReadOptions options,
            boolean amongOthers,
            Set<String> fallbacks,
            Set<String> imageFiles) {
        this.name = name;
        this.options = options;
        this.amongOthers = amongOthers;
        this.fallbacks = fallbacks;
        this.imageFiles = imageFiles;
        path = input.path();
        isTextFile = input.format().settings().contains(TextFile.ENCODING);
        chosen = Set.copyOf(options.columns());
        taken = list("columns").orElse(List.of());
        dropped = list("drop").orElse(List.of());
        integers = type("integers", ElementType.INT64, ElementType::isNumeric, "a numeric type");
        floats = type("floats", ElementType.FLOAT64, ElementType::isFloat, "a float type");
    }

    /** Returns the settings of every table, and a format's own. */
    public static Set<String> settings(String... own) {
        return Stream.concat(Stream.of("columns", "drop"), Stream.of(own)).collect(Collectors.toUnmodifiableSet());
    }

    /** Quotes the start of a user's text, on one line. */
    public static String quote(String text) {
        String start = text.length() > QUOTED_CHARS ? text.substring(0, QUOTED_CHARS) + "..." : text;
        return '"' + start.replaceAll("\\p{Cntrl}", " ") + '"';
    }

    /** Returns the request of one of the import's files. */
    public Request of(Format.Input file) {
        return new Request(file.path().toString(), file, options, amongOthers, fallbacks, imageFiles);
    }

    public Path path() {
        return path;
    }

    /** Tells whether the file is one of several that are imported together. */
    public boolean isAmongOthers() {
        return amongOthers;
    }

    /** Tells whether the user has named the format. */
    public boolean namesFormat() {
        return options.format().isPresent();
    }

    /** Tells whether a column is to be read in its other form, since an earlier pass found that it {@linkplain Cells#fallBack needs that}. */
    public boolean fallsBack(String column) {
        return fallbacks.contains(column);
    }

    /** Keeps columns as bytes, since the type and shape that were asked for are those of their decoded images. */
    public void keepImageFiles(HuggingFace features) {
        imageFiles.addAll(features.images());
    }

    /** Returns the type that the user fixed for a column. */
    public Optional<ElementType> type(String column) {
        if (imageFiles.contains(column)) {
            return Optional.empty();
        }
        return options.timestamps().contains(column)
                ? Optional.of(ElementType.INT64)
                : Optional.ofNullable(options.types().get(column))
                        .or(() -> like(column).map(Column::type));
    }

    /** Returns the unit in which a column's times are to be counted, if the user has asked for times. */
    public Optional<TimeUnit> clock(String column) {
        TimeUnit unit = fallsBack(column) ? TimeUnit.NANOSECONDS : TimeUnit.MICROSECONDS;
        return like(column)
                .flatMap(TimeUnits.Clock::of)
                .map(TimeUnits.Clock::unit)
                .or(() -> Optional.of(unit).filter(asked -> options.timestamps().contains(column)));
    }

    public Optional<String> setting(String name) {
        return options.setting(name);
    }

    /** Returns the comma-separated items of a setting. */
    public Optional<List<String>> list(String name) {
        return setting(name)
                .map(items ->
                        Arrays.stream(items.split(",", -1)).map(String::strip).toList());
    }

    /** Tells whether a column is to be imported. Naming a struct or an object names all of its members. */
    public boolean takes(String column) {
        return (chosen.isEmpty() || chosen.contains(column))
                && (taken.isEmpty() || taken.stream().anyMatch(name -> covers(name, column)))
                && (dropped.isEmpty() || dropped.stream().noneMatch(name -> covers(name, column)));
    }

    /** Refuses more columns, or a longer name, than a dataset can have. */
    public void checkLimits(int columns, String name) throws DataException {
        if (columns > Limits.COLUMNS) {
            throw fault("it has more than the limit of " + Limits.COLUMNS + " columns");
        }
        if (name.length() > Limits.NAME_LENGTH) {
            throw fault("the name " + quote(name) + " is longer than the limit of " + Limits.NAME_LENGTH);
        }
    }

    /** Like {@link #takes}, for a file's next column. It refuses a name that is among those {@code seen}, or past a limit. */
    public boolean takesNew(Set<String> seen, String name) throws DataException {
        if (!takes(name)) {
            return false;
        }
        if (!seen.add(name)) {
            throw fault("two columns are named " + quote(name)
                            + "; rename one, or leave both out with the setting drop")
                    .proposing(Remedy.GIVE_SETTING);
        }
        checkLimits(seen.size(), name);
        return true;
    }

    /** Checks that the options name only columns that the file has. */
    public void checkNames(Collection<String> names) throws DataException {
        String known = "; its columns are " + names.stream().limit(LISTED_NAMES).collect(Collectors.joining(", "))
                + (names.size() > LISTED_NAMES ? ", ..." : "");
        Stream.concat(
                        Stream.of(options.types().keySet(), options.timestamps(), chosen)
                                .flatMap(Set::stream)
                                .filter(name -> !names.contains(name)),
                        Stream.concat(taken.stream(), dropped.stream())
                                .filter(name -> names.stream().noneMatch(column -> covers(name, column))))
                .findFirst()
                .ifPresent(name -> {
                    throw new IllegalArgumentException("no column " + quote(name) + " in " + this.name + known);
                });
        if (names.stream().noneMatch(this::takes)) {
            throw fault("it has no columns to import");
        }
        if (options.schemaLike().isPresent()
                && names.stream().allMatch(name -> like(name).isEmpty() && !imageFiles.contains(name))) {
            throw fault("it has none of the columns of the dataset that it is to be like" + known);
        }
    }

    public DataException fault(String what) {
        return new DataException(name + ": " + what);
    }

    public DataException fault(long row, String what) {
        return new DataException(name + ", " + row(row) + ": " + what);
    }

    public DataException fault(long row, String column, String what) {
        return new DataException(where(row, column) + ": " + what);
    }

    /** Refuses a column for which there is no type and shape. */
    public DataException unfit(long row, String column, String why) {
        return fault(row, column, why + MEND_OR_DROP).proposing(Remedy.GIVE_SETTING);
    }

    /** Returns a setting, which must match a pattern. {@code expected} says in words what does. */
    public Optional<String> setting(String name, String pattern, String expected) {
        if (setting(name).filter(value -> !value.matches(pattern)).isPresent()) {
            throw badSetting(name, expected);
        }
        return setting(name);
    }

    public IllegalArgumentException badSetting(String name, String expected) {
        return new IllegalArgumentException("the setting " + name + " takes " + expected + ", not "
                + quote(setting(name).orElse("")));
    }

    public ReadOptions options() {
        return options;
    }

    String name() {
        return name;
    }

    boolean isTextFile() {
        return isTextFile;
    }

    void fallBack(String column) {
        fallbacks.add(column);
    }

    /** Names a row within a message about the same import. */
    String place(long row) {
        return row(row) + (amongOthers ? " of " + name : "");
    }

    String where(long row, String column) {
        return name + ", " + row(row) + ", column " + quote(column);
    }

    /** Says why a column has the type that the user fixed, and what to do about a value that does not fit it. */
    String explainType(String column) {
        return options.types().containsKey(column) || options.timestamps().contains(column)
                ? "which was asked for; give the column another type"
                : "its type in the dataset that this is to be like; give the column another type in both";
    }

    /** Returns a column of the dataset that the import is to be like. */
    public Optional<Column> like(String column) {
        return options.schemaLike()
                .filter(like -> like.has(column) && !imageFiles.contains(column))
                .map(like -> like.column(column));
    }

    ElementType integers() {
        return integers;
    }

    ElementType floats() {
        return floats;
    }

    private ElementType type(String setting, ElementType otherwise, Predicate<ElementType> fits, String expected) {
        ElementType type = setting(setting).map(ElementType::parse).orElse(otherwise);
        if (!fits.test(type)) {
            throw badSetting(setting, expected);
        }
        return type;
    }

    private String row(long number) {
        return (isTextFile ? "line " : "record ") + number;
    }

    private static boolean covers(String name, String column) {
        return column.equals(name) || column.startsWith(name + ".");
    }
}
