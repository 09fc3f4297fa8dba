package io.millrace;

import io.millrace.internal.view.Columns;
import io.millrace.internal.view.Retyping;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import io.millrace.source.Access;
import io.millrace.source.BadRecords;
import io.millrace.source.Source;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a path is opened. Immutable. */
public final class ReadOptions {
    private Access access = Access.MAPPED;
    private Map<String, ElementType> types = Map.of();
    private Set<String> timestamps = Set.of();
    private List<String> columns = List.of();
    private @Nullable String format;
    private @Nullable Consumer<String> skipping;
    private @Nullable Schema like;
    private Map<String, String> settings = Map.of();
    private Path temporaryFolder = Path.of(System.getProperty("java.io.tmpdir"));
    private StagedImport.@Nullable Output output;
    private @Nullable Path cache;
    private long cacheSize = 16L << 30;
    private Progress progress = Progress.NONE;

    private ReadOptions() {}

    public static ReadOptions defaults() {
        return new ReadOptions();
    }

    /** Chooses between mapping (the default), positional reads and a copy in memory. */
    public ReadOptions withAccess(Access newAccess) {
        ReadOptions copy = copy();
        copy.access = newAccess;
        return copy;
    }

    /**
     * Fixes a column's type, in any format. An importer parses its text as that type, and stored numbers are converted
     * as by {@link Dataset#withType}. A column that the data lacks is an error on opening.
     */
    public ReadOptions withType(String column, ElementType type) {
        ReadOptions copy = copy();
        copy.types = with(types, column, type);
        return copy;
    }

    /**
     * Reads a table's column of ISO 8601 text as int64 microseconds since 1970: in UTC if the times have offsets, and
     * in nanoseconds if some need them. A column that has times already stays as it is.
     */
    public ReadOptions withTimestamp(String column) {
        ReadOptions copy = copy();
        copy.timestamps = Stream.concat(timestamps.stream(), Stream.of(column)).collect(Collectors.toUnmodifiableSet());
        return copy;
    }

    /** Keeps only these columns, in this order. An importer does not read the others, so no fault of theirs counts. */
    public ReadOptions withColumns(String... names) {
        ReadOptions copy = copy();
        copy.columns = List.of(names);
        return copy;
    }

    /** Reads the input as the format with this {@linkplain Format#key key}, such as {@code text}, whatever it holds. */
    public ReadOptions withFormat(String key) {
        ReadOptions copy = copy();
        copy.format = key;
        return copy;
    }

    /** Leaves out the records that an importer cannot read, and tells the listener where each is and what is wrong. */
    public ReadOptions withSkipBad(Consumer<String> listener) {
        ReadOptions copy = copy();
        copy.skipping = listener;
        return copy;
    }

    /**
     * Takes the types, classes and units of another dataset's columns, so that both are encoded alike. Data with other
     * classes or units is refused. An importer also takes the shapes and the column order.
     */
    public ReadOptions withSchemaLike(Schema schema) {
        ReadOptions copy = copy();
        copy.like = schema;
        return copy;
    }

    /** Gives one of a format's {@linkplain Format#settings own settings}, such as a CSV file's {@code separator}. */
    public ReadOptions withSetting(String name, String value) {
        ReadOptions copy = copy();
        copy.settings = with(settings, name, value);
        return copy;
    }

    /** Sets where data that cannot be read in place is imported to. The default is {@code java.io.tmpdir}. */
    public ReadOptions withTemporaryFolder(Path folder) {
        ReadOptions copy = copy();
        copy.temporaryFolder = folder;
        return copy;
    }

    /**
     * Says that the data will be {@linkplain Dataset#writeTo(Path, WriteOptions) written to} a file, or
     * {@linkplain DatasetFolder#append(Path, Dataset, WriteOptions) appended to} a folder that exists. An import is then made
     * as that {@code .mill} file or shard at once, and stays hidden until it is written, which spares a copy.
     */
    public ReadOptions withOutput(Path path, WriteOptions writing) {
        ReadOptions copy = copy();
        copy.output = Files.isDirectory(path)
                ? new StagedImport.Output(path.resolve(Manifest.newShardName()), writing.withReplace(false))
                : Formats.isMill(path) ? new StagedImport.Output(path, writing) : null;
        return copy;
    }

    /** Sets the local folder within which remote data is cached. The default is the temporary folder. */
    public ReadOptions withCache(Path folder) {
        ReadOptions copy = copy();
        copy.cache = folder;
        return copy;
    }

    /** Limits the disk space of the cache, which all processes of a user share; 16 GiB by default. */
    public ReadOptions withCacheSize(long bytes) {
        if (bytes < 1 << 20) {
            throw new IllegalArgumentException("a cache needs a size of at least 1MiB, not " + bytes + " bytes");
        }
        ReadOptions copy = copy();
        copy.cacheSize = bytes;
        return copy;
    }

    public ReadOptions withProgress(Progress listener) {
        ReadOptions copy = copy();
        copy.progress = listener;
        return copy;
    }

    /** Returns a dataset, or a view of it, with the columns, types, classes and units that these options ask for. */
    public Dataset applyTo(Dataset data) throws DataException {
        boolean hasJustThose = data.source().leftOut().isEmpty()
                && columns.equals(
                        data.schema().columns().stream().map(Column::name).toList());
        Source chosen = columns.isEmpty() || hasJustThose ? data.source() : Columns.select(data.source(), columns);
        Predicate<String> leftOut = column -> !columns.isEmpty() && !columns.contains(column);
        Retyping.checkTimes(chosen, timestamps.stream().filter(leftOut.negate()).collect(Collectors.toSet()));
        Map<String, ElementType> wanted = new LinkedHashMap<>(types);
        wanted.keySet().removeIf(leftOut);
        Source typed = Retyping.apply(chosen, wanted, like);
        return typed.equals(data.source()) ? data : data.view(typed);
    }

    public Access access() {
        return access;
    }

    public Map<String, ElementType> types() {
        return types;
    }

    public Set<String> timestamps() {
        return timestamps;
    }

    /** Returns the columns that were chosen; none stands for all. */
    public List<String> columns() {
        return columns;
    }

    public Optional<String> format() {
        return Optional.ofNullable(format);
    }

    /** For formats: returns what takes the bad records of an input, and skips or refuses them. */
    public BadRecords badRecords(String input) {
        return new BadRecords(input, skipping);
    }

    public Optional<Schema> schemaLike() {
        return Optional.ofNullable(like);
    }

    public Map<String, String> settings() {
        return settings;
    }

    public Optional<String> setting(String name) {
        return Optional.ofNullable(settings.get(name));
    }

    public Path temporaryFolder() {
        return temporaryFolder;
    }

    public Path cache() {
        return cache == null ? temporaryFolder : cache;
    }

    public long cacheSize() {
        return cacheSize;
    }

    /** Tells whether an import would be {@linkplain #withOutput made as the output}. */
    public boolean hasOutput() {
        return output != null;
    }

    public Progress progress() {
        return progress;
    }

    StagedImport.@Nullable Output output() {
        return output;
    }

    private ReadOptions copy() {
        ReadOptions copy = new ReadOptions();
        copy.access = access;
        copy.types = types;
        copy.timestamps = timestamps;
        copy.columns = columns;
        copy.format = format;
        copy.skipping = skipping;
        copy.like = like;
        copy.settings = settings;
        copy.temporaryFolder = temporaryFolder;
        copy.output = output;
        copy.cache = cache;
        copy.cacheSize = cacheSize;
        copy.progress = progress;
        return copy;
    }

    private static <T> Map<String, T> with(Map<String, T> map, String key, T value) {
        Map<String, T> copy = new LinkedHashMap<>(map);
        copy.put(key, value);
        return Collections.unmodifiableMap(copy);
    }
}
