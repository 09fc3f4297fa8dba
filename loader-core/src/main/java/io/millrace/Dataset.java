package io.millrace;

import io.millrace.internal.cursor.Lookahead;
import io.millrace.internal.io.Faults;
import io.millrace.internal.order.FileOrder;
import io.millrace.internal.order.Order;
import io.millrace.internal.scan.Scan;
import io.millrace.internal.view.Columns;
import io.millrace.internal.view.Concatenation;
import io.millrace.internal.view.Constant;
import io.millrace.internal.view.Converted;
import io.millrace.internal.view.Derived;
import io.millrace.internal.view.Filled;
import io.millrace.internal.view.Filter;
import io.millrace.internal.view.Fold;
import io.millrace.internal.view.Formula;
import io.millrace.internal.view.Join;
import io.millrace.internal.view.KeyShare;
import io.millrace.internal.view.Owner;
import io.millrace.internal.view.Slice;
import io.millrace.internal.view.SplitPart;
import io.millrace.internal.view.Taken;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import io.millrace.schema.Statistics;
import io.millrace.source.RangeIndex;
import io.millrace.source.Source;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A list of records with ids from 0, in any readable format. It never changes, and many threads may read it at once.
 *
 * <pre>{@code
 * try (Dataset data = Dataset.open(Path.of("train.mill"))) {
 *     int label = data.record(7).value("label").getInt(0);
 * }
 * }</pre>
 *
 * <p>Methods such as {@link #select} and {@link #slice} return <em>views</em>: datasets that copy nothing and keep
 * their parent's {@linkplain #shuffle() shuffle}. A view needs no closing. Closing it ends only the view, while closing
 * a dataset ends all of its views.
 */
public final class Dataset implements Closeable {
    private final Source source;
    private final Shuffle shuffle;
    private final Map<Integer, Statistics> statistics = new ConcurrentHashMap<>();
    private final Set<Dataset> views = Collections.newSetFromMap(new WeakHashMap<>());
    private @Nullable StagedImport staged;
    private volatile boolean closed;

    @SuppressWarnings("unused") // Keeps the views in between reachable, since they pass a close on to this one.
    private final List<Dataset> parents;

    /**
     * A run of records that a file stores together.
     *
     * @param index its number, from 0
     * @param firstRecord the id of its first record
     * @param records how many it holds
     */
    public record Chunk(int index, long firstRecord, long records) {}

    /** The two sides of a {@link #split}, which share no record and leave none out. */
    public record Split(Dataset train, Dataset validation) {}

    private Dataset(Source source, Shuffle shuffle, List<Dataset> parents) {
        this.parents = parents;
        this.source = source;
        this.shuffle = shuffle;
    }

    /** Opens a file, a folder or a glob such as {@code logs/*.csv}, telling the format by the content. */
    public static Dataset open(Path path) throws IOException {
        return open(path, ReadOptions.defaults());
    }

    public static Dataset open(Path path, ReadOptions options) throws IOException {
        return open(List.of(path), options);
    }

    /**
     * Opens several files, folders or globs as one dataset, in the order given. Tables give what their rows would give
     * in one file, and partition folders such as {@code label=0} become columns. Other files are concatenated.
     */
    public static Dataset open(List<Path> paths, ReadOptions options) throws IOException {
        return Formats.open(paths, options);
    }

    /**
     * Opens a {@code .mill} file or a dataset folder at {@code https://}, {@code http://} or {@code s3://}, which needs
     * the module {@code loader-remote}. Only the ranges that are read are fetched, into a {@linkplain ReadOptions#withCache cache}.
     */
    public static Dataset open(URI url) throws IOException {
        return open(url, ReadOptions.defaults());
    }

    public static Dataset open(URI url, ReadOptions options) throws IOException {
        return RemoteDatasets.open(url, options);
    }

    /** For formats: returns the dataset of a source, which it closes when it is closed. */
    public static Dataset of(Source source) {
        return of(source, Shuffle.seed(0));
    }

    /** For formats that carry their own {@linkplain #shuffle() shuffle}, as CNTK's reader configurations do. */
    public static Dataset of(Source source, Shuffle shuffle) {
        return new Dataset(source, shuffle, List.of());
    }

    /**
     * Returns a view of the records of several datasets, one after another, with the first one's column order,
     * attributes and shuffle.
     *
     * @throws DataException if their columns differ in name, type, shape or {@code classes} attribute
     */
    public static Dataset concat(List<Dataset> parts) throws DataException {
        return view(Concatenation.of(sources(parts)), parts.get(0).shuffle, parts);
    }

    /**
     * Returns a view of the columns of several datasets, side by side, with the first one's shuffle.
     *
     * @throws DataException if they differ in size or share a column name
     */
    public static Dataset join(List<Dataset> parts) throws DataException {
        return view(Join.of(sources(parts)), parts.get(0).shuffle, parts);
    }

    /** Returns what messages call this dataset: usually its path. */
    public String name() {
        return source.name();
    }

    public Schema schema() {
        return source.schema();
    }

    /** Returns the number of records. */
    public long size() {
        return source.size();
    }

    /** Returns the shuffle that a loader starts from. */
    public Shuffle shuffle() {
        return shuffle;
    }

    /** Returns a numeric column's statistics. Where none are stored, the first call makes a pass over the column. */
    public Statistics statistics(String column) throws IOException {
        int index = numericColumn(column);
        Statistics known = statistics.get(index);
        if (known == null) {
            known = Faults.guard(name(), () -> Scan.statistics(source(), index));
            statistics.put(index, known);
        }
        return known;
    }

    /** Returns a numeric column's statistics within a chunk, if the file stores them. */
    public Optional<Statistics> statistics(String column, Chunk chunk) throws IOException {
        return Faults.guard(name(), () -> source().statistics(numericColumn(column), chunk.index()));
    }

    public List<Chunk> chunks() throws IOException {
        RangeIndex ranges = source().chunks();
        List<Chunk> chunks = new ArrayList<>();
        for (int index = 0; index < ranges.count(); index++) {
            chunks.add(new Chunk(index, ranges.start(index), ranges.size(index)));
        }
        return chunks;
    }

    /** Returns a cursor before the first record, in file order. */
    public Cursor cursor() {
        return new Cursor(this, new Lookahead(source(), new FileOrder(size())), null);
    }

    /** Returns a cursor before the first record of an epoch, in the order that a loader with this shuffle has. */
    public Cursor cursor(Shuffle order, long epoch) throws IOException {
        Order positions =
                Faults.guard(name(), () -> order.rule().epochs(source(), null)).epoch(epoch);
        return new Cursor(this, new Lookahead(source, positions), null);
    }

    /** Returns a cursor that is on one record. To read many by id, keep it and call {@link Cursor#moveTo}. */
    public Cursor record(long id) {
        return cursor().moveTo(id);
    }

    /** Returns a view of some columns, in the given order. */
    public Dataset select(String... columns) {
        return view(Columns.select(source(), List.of(columns)));
    }

    /** Returns a view in which a column has another name. */
    public Dataset rename(String from, String to) {
        return view(Columns.rename(source(), from, to));
    }

    /**
     * Returns a view that converts a numeric column as it is read. Floats are rounded to a float type; reading any
     * other number that the type cannot hold exactly is a {@link DataException}.
     */
    public Dataset withType(String column, ElementType type) {
        return view(Converted.of(source(), column, type));
    }

    /** Returns a view with a number in place of a column's missing values. */
    public Dataset fillMissing(String column, double value) {
        return view(Filled.of(source(), column, value));
    }

    /**
     * Returns a view in which a column's missing values are plain NaNs, which every field and format takes. An integer
     * column that has any becomes float64.
     */
    public Dataset allowMissing(String column) {
        return fillMissing(column, Double.NaN);
    }

    /** Returns a view with one more column, of a fixed shape, whose elements all have one value. */
    public Dataset withConstant(Column column, double value) {
        return view(Constant.of(source(), column, value, null));
    }

    /** Does the same for a column that is as long as another in each record, such as a loss mask of ones. */
    public Dataset withConstant(Column column, double value, String lengthOf) {
        return view(Constant.of(source(), column, value, lengthOf));
    }

    /** Returns a view whose loaders start from another shuffle. */
    public Dataset withShuffle(Shuffle newShuffle) {
        return view(Columns.all(source()), newShuffle, List.of(this));
    }

    /** Returns a view of records {@code from} to {@code to} (exclusive), numbered from 0. */
    public Dataset slice(long from, long to) {
        return view(Slice.of(source(), from, to));
    }

    /**
     * Splits the records at random into two views, each in file order. Every record has the same chance, and the
     * validation records are spread evenly, so data sorted by class is split in proportion. Sizes are within a record
     * of the fraction, and a record keeps its side when others are appended after it.
     */
    public Split split(double validationFraction, long seed) {
        return new Split(
                view(new SplitPart(source(), validationFraction, seed, false)),
                view(new SplitPart(source(), validationFraction, seed, true)));
    }

    /**
     * Splits the records by a key, such as a user's id, so that no key is on both sides. Its side follows from the key
     * and the seed alone, and a key that is held out stays so under any larger fraction. The fraction is of the keys.
     * To split a side again, use another seed.
     */
    public Split splitBy(String column, double validationFraction, long seed) throws IOException {
        SplitPart.check(validationFraction);
        return byKey(column, 0, validationFraction, seed);
    }

    /**
     * Holds out one of some folds, which are numbered from 0. With one seed, every record is in exactly one fold, and
     * the folds' sizes are within a record of each other.
     */
    public Split fold(int fold, int folds, long seed) {
        return new Split(
                view(new Fold(source(), fold, folds, seed, false)), view(new Fold(source(), fold, folds, seed, true)));
    }

    /** Like {@link #fold}, but keeps the records of each key together, as {@link #splitBy} does. */
    public Split foldBy(String column, int fold, int folds, long seed) throws IOException {
        Fold.check(fold, folds);
        return byKey(column, (double) fold / folds, (fold + 1.0) / folds, seed);
    }

    /** Returns a view of the records with these ids, in the given order. An id may come more than once. */
    public Dataset take(long... ids) {
        return view(Taken.of(source(), ids));
    }

    /**
     * Returns a view of the records that pass a test. The test sees each record once, in order and on this thread, before
     * this method returns, so it may remember what it has seen. It must not move or keep the cursor.
     */
    public Dataset filter(Predicate<Cursor> test) throws IOException {
        Cursor record = cursor();
        return view(Faults.guard(name(), () -> Filter.asking(source(), id -> test.test(record.moveTo(id)))));
    }

    /** Returns a view of the records that meet a condition. It reads only chunks whose statistics leave that open. */
    public Dataset where(Condition condition) throws IOException {
        return view(Faults.guard(name(), () -> Filter.of(source(), new Formula(condition.expression(), source()))));
    }

    /** Like {@link #where(Condition)}, for {@linkplain Condition#parse text} such as {@code label<5 and lang=en}. */
    public Dataset where(String condition) throws IOException {
        return where(Condition.parse(condition));
    }

    /**
     * Returns the id that a record of a slice, split or filter has in the dataset that it was chosen from.
     *
     * @throws IllegalStateException if this is no such view
     */
    public long parentId(long id) {
        return Derived.parentId(source(), id);
    }

    /**
     * Returns a view whose records are windows over one column. A variable column's lengths are read once.
     *
     * @throws IllegalArgumentException if each record is one step, and a split or another view has left gaps between them
     */
    public Dataset windows(Windows windows) throws IOException {
        return view(Faults.guard(name(), () -> windows.over(source())));
    }

    /**
     * For formats that hand over a view: returns one like this that closes the given datasets when it is closed, as in
     * {@code file.rename("a", "b").owning(List.of(file))}.
     */
    public Dataset owning(List<? extends Closeable> owned) {
        return view(new Owner(source(), owned));
    }

    /** Writes all records to a new file, in the format that its extension names. */
    public void writeTo(Path path) throws IOException {
        writeTo(path, WriteOptions.defaults());
    }

    public void writeTo(Path path, WriteOptions options) throws IOException {
        checkOpen();
        if (staged == null || !staged.publish(path, options)) {
            Formats.write(this, path, options);
        }
    }

    /** Checks every stored checksum and then every value, and describes each damaged place. None means intact. */
    public List<String> verify() throws IOException {
        Set<String> damage = new LinkedHashSet<>();
        Faults.guard(name(), checked -> checked.verify(damage::add), source());
        if (damage.isEmpty()) {
            Faults.guard(name(), checked -> Scan.verifyValues(checked, damage::add), source());
        }
        return List.copyOf(damage);
    }

    /** For formats and integrations: returns the source beneath, which stays this dataset's to close. */
    public Source source() {
        checkOpen();
        return source;
    }

    /** Ends reading. Values that are still held stay safe to touch; a mapping goes away with the last of them. */
    @Override
    public void close() throws IOException {
        end();
        try {
            source.close();
        } finally {
            if (staged != null) {
                staged.close();
            }
        }
    }

    @Override
    public String toString() {
        return name() + ": " + size() + " records of " + schema();
    }

    static Dataset staged(Source file, StagedImport staged) {
        Dataset data = of(file);
        data.staged = staged;
        return data;
    }

    Optional<Path> stagedShardOf(Path folder) {
        return staged == null ? Optional.empty() : staged.shardOf(folder);
    }

    void checkOpen() {
        if (closed) {
            throw new IllegalStateException(name() + " is closed");
        }
    }

    private static List<Source> sources(List<Dataset> parts) {
        if (parts.isEmpty()) {
            throw new IllegalArgumentException("there are no datasets to combine; give at least one");
        }
        return parts.stream().map(Dataset::source).toList();
    }

    private static Dataset view(Source source, Shuffle shuffle, List<Dataset> parents) {
        Dataset view = new Dataset(source, shuffle, List.copyOf(parents));
        for (Dataset parent : parents) {
            synchronized (parent.views) {
                parent.checkOpen();
                parent.views.add(view);
            }
        }
        return view;
    }

    Dataset view(Source viewSource) {
        return view(viewSource, shuffle, List.of(this));
    }

    private Split byKey(String column, double low, double high, long seed) throws IOException {
        Source train = Faults.guard(name(), () -> new KeyShare(column, seed, low, high, false).over(source()));
        Source validation = Faults.guard(name(), () -> new KeyShare(column, seed, low, high, true).over(source()));
        if (size() > 0 && (train.size() == 0 || validation.size() == 0)) {
            System.getLogger("io.millrace")
                    .log(
                            System.Logger.Level.WARNING,
                            "one side of " + name() + " by \"" + column
                                    + "\" is empty; it has few keys, or has been split by them with the seed " + seed
                                    + " before");
        }
        return new Split(view(train), view(validation));
    }

    private void end() {
        Deque<Dataset> open = new ArrayDeque<>(List.of(this));
        while (!open.isEmpty()) {
            Dataset next = open.pop();
            next.closed = true;
            synchronized (next.views) {
                open.addAll(next.views);
                next.views.clear();
            }
        }
    }

    private int numericColumn(String name) {
        int index = schema().indexOf(name, name());
        Column column = schema().column(index);
        if (!column.type().isNumeric()) {
            throw new IllegalArgumentException(
                    "column \"" + name + "\" of " + name() + " is " + column.type() + ", which has no statistics");
        }
        return index;
    }
}
