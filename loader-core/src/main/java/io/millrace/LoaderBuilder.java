package io.millrace;

import io.millrace.internal.assembly.FieldSpec;
import io.millrace.internal.assembly.Separator;
import io.millrace.internal.engine.Settings;
import io.millrace.internal.io.Faults;
import io.millrace.internal.plan.Batching;
import io.millrace.internal.scan.Lengths;
import io.millrace.internal.schedule.Datasets;
import io.millrace.internal.schedule.RunOptions;
import io.millrace.internal.schedule.Sampling;
import io.millrace.internal.schedule.Schedule;
import io.millrace.source.Source;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The settings of a {@link Loader}. It can build any number of them. */
public final class LoaderBuilder {
    private static final int DEFAULT_BATCH_SIZE = 256;
    private static final int MAX_SIZE = Batching.MAX_SIZE;
    private static final int MAX_THREADS = 1024;

    private final List<Dataset> datasets;
    private final @Nullable Mix mix;
    private final Map<String, Field> fields = new LinkedHashMap<>();
    private final List<Transform> transforms = new ArrayList<>();
    private final List<Shuffle> shuffles = new ArrayList<>();
    private int batchSize;
    private boolean dropLast;
    private long maxSamples;
    private boolean bucketing = true;
    private int rowLength;
    private @Nullable Long separator;
    private Overlong overlong = Overlong.CUT;
    private int poolSize;
    private @Nullable String lengthColumn;
    private int maxLength = Integer.MAX_VALUE;
    private int rank;
    private int worldSize = 1;
    private int threads = Math.max(2, Math.min(Runtime.getRuntime().availableProcessors(), MAX_THREADS));
    private long prefetchBytes = 256 << 20;
    private @Nullable Sampling sampling;
    private @Nullable Checkpoint checkpoint;
    private boolean newWeights;

    LoaderBuilder(List<Dataset> datasets, @Nullable Mix mix) {
        this.datasets = datasets;
        this.mix = mix;
        datasets.forEach(data -> shuffles.add(data.shuffle()));
    }

    /** Adds a tensor to every batch. With no fields, batches hold ids and views only. */
    public LoaderBuilder field(String name, Field field) {
        if (fields.putIfAbsent(name, field) != null) {
            throw new IllegalArgumentException("two fields are named \"" + name + "\"");
        }
        return this;
    }

    /** Adds a step of the user's own, which runs after the fields and any earlier transform. */
    public LoaderBuilder transform(Transform transform) {
        transforms.add(transform);
        return this;
    }

    /** Sets the records in a step, over all ranks together; 256 by default. When packing, the rows. */
    public LoaderBuilder batchSize(int records) {
        batchSize = (int) within(records, MAX_SIZE, "the batch size");
        return this;
    }

    /** Leaves out an epoch's last batch if it is short. With {@link #maxSamples}, no batch counts as short. */
    public LoaderBuilder dropLast(boolean drop) {
        dropLast = drop;
        return this;
    }

    /** Sets the seed of the order and of transforms; 0 by default. */
    public LoaderBuilder seed(long seed) {
        return changeShuffles(own -> own.withSeed(seed));
    }

    /** Turns shuffling, which is on by default, on or off. */
    public LoaderBuilder shuffle(boolean enabled) {
        return changeShuffles(own -> own.withEnabled(enabled));
    }

    /**
     * Sets the seed, window and block at once. The default is the {@linkplain Dataset#shuffle() dataset's}. In a mix each
     * dataset has its own, and each of these settings applies to all of them.
     */
    public LoaderBuilder shuffle(Shuffle newShuffle) {
        return changeShuffles(own -> newShuffle);
    }

    /** See {@link Shuffle#withWindow}. */
    public LoaderBuilder window(Extent window) {
        return changeShuffles(own -> own.withWindow(window));
    }

    /** See {@link Shuffle#withBlock}. */
    public LoaderBuilder block(Extent block) {
        return changeShuffles(own -> own.withBlock(block));
    }

    /**
     * Draws records in proportion to a column of weights, so that some come several times in an epoch and others not at
     * all. An epoch keeps its size. In a mix this applies within each dataset. Building the loader reads the column, and
     * takes 8 bytes for each record off the heap.
     */
    public LoaderBuilder sampleBy(String weights) {
        sampling = new Sampling(weights, false);
        return this;
    }

    /** Like {@link #sampleBy}, with weights that give each class in a column of whole numbers or texts an equal share. */
    public LoaderBuilder balance(String classes) {
        sampling = new Sampling(classes, true);
        return this;
    }

    /** Delivers one rank's part of each step. All ranks take the same steps, and no record is repeated or lost. */
    public LoaderBuilder rank(int own, int world) {
        if (own < 0 || own >= world) {
            throw new IllegalArgumentException(
                    "rank " + own + " is not in a world of " + world + "; ranks run from 0 to the world size minus 1");
        }
        rank = own;
        worldSize = world;
        return this;
    }

    /**
     * Makes batches of records of like length, whose number times their longest length is at most {@code samples}. A
     * longer record gets a batch of its own. A {@link #batchSize}, if given, is an upper limit too. Unless shuffling
     * is off, records meet other neighbours in each epoch.
     */
    public LoaderBuilder maxSamples(long samples) {
        maxSamples = within(samples, Long.MAX_VALUE, "the most samples in a batch");
        return this;
    }

    /** If off, {@link #maxSamples} takes records in order while their lengths add up to no more, as CNTK does. */
    public LoaderBuilder bucketing(boolean enabled) {
        bucketing = enabled;
        return this;
    }

    /**
     * Packs sequences into rows of a fixed length; one that is longer is cut into pieces. Fields of other columns have
     * an entry for each piece. See {@link Field#segmentIds} and {@link Field#positions}.
     */
    public LoaderBuilder pack(int samplesPerRow) {
        rowLength = (int) within(samplesPerRow, MAX_SIZE, "a packed row's length");
        separator = null;
        return this;
    }

    /**
     * Like {@link #pack(int)}, with a token after each sequence. It goes in the fields that hold the values or category
     * numbers of the {@link #lengthOf} column, or else of the only sequence column in use. Others get their padding.
     */
    public LoaderBuilder pack(int samplesPerRow, int separatorToken) {
        pack(samplesPerRow).separator = (long) separatorToken;
        return this;
    }

    /** Sets what packing does with a record that is longer than a row. {@link Metrics#overlong} counts those. */
    public LoaderBuilder overlong(Overlong rule) {
        overlong = rule;
        return this;
    }

    /** Sets how many records are bucketed or packed together. More wastes less padding, and is slower to resume. */
    public LoaderBuilder poolSize(int records) {
        poolSize = (int) within(records, MAX_SIZE, "the pool size");
        return this;
    }

    /** Takes a record's length from a column's first axis, not from its nominal length or its longest sequence. */
    public LoaderBuilder lengthOf(String column) {
        lengthColumn = column;
        return this;
    }

    /** Keeps at most the first {@code samples} of every sequence. A field of the bytes of text or bytes is never cut. */
    public LoaderBuilder truncate(int samples) {
        maxLength = (int) within(samples, Integer.MAX_VALUE, "the length to truncate at");
        return this;
    }

    /**
     * Sets how many threads make batches, counting the consumer's, which helps when it would otherwise wait; so 1 means
     * no prefetching. The default is the number of cores, and at least 2. It never changes what is delivered.
     */
    public LoaderBuilder threads(int count) {
        threads = (int) within(count, MAX_THREADS, "the number of threads");
        return this;
    }

    /** Limits the batches that wait to be consumed; 256 MiB by default. One may wait whatever its size. */
    public LoaderBuilder prefetchBytes(long bytes) {
        prefetchBytes = within(bytes, Long.MAX_VALUE, "the bytes to prefetch");
        return this;
    }

    /**
     * Makes {@link Loader#epoch(long)} deliver only what follows a checkpoint: nothing for earlier epochs, and the rest
     * of its own. If shards have been appended since, that epoch finishes on the records that it began with. The
     * checkpoint is refused if they have changed which records a split or a slice holds.
     *
     * <p>The batch size, {@link #maxSamples} and the pool size may differ from the checkpoint's. No record is repeated
     * or skipped, and the steps count on from the checkpoint's.
     */
    public LoaderBuilder resume(Checkpoint saved) {
        checkpoint = saved;
        newWeights = false;
        return this;
    }

    /**
     * Like {@link #resume}, for a {@link Mix} whose weights may differ from the checkpoint's. They hold from the next
     * batch on, and each dataset carries on where it was.
     */
    public LoaderBuilder resumeWithNewWeights(Checkpoint saved) {
        resume(saved).newWeights = true;
        return this;
    }

    /**
     * Checks the settings against the data. The dataset stays the caller's to close.
     *
     * @throws IllegalArgumentException if a field or a checkpoint does not fit the data, saying why
     */
    public Loader build() throws IOException {
        return Faults.guard(datasets.get(0).name(), this::checked);
    }

    private Loader checked() throws IOException {
        Dataset whole = datasets.size() == 1 ? datasets.get(0) : Dataset.concat(datasets);
        Source source = whole.source();
        checkLengths(source);
        List<FieldSpec> specs = new ArrayList<>();
        for (Map.Entry<String, Field> field : fields.entrySet()) {
            specs.add(field.getValue().check(field.getKey(), source));
        }
        Batching batching = new Batching(
                batchSize > 0 ? batchSize : maxSamples > 0 ? Integer.MAX_VALUE : DEFAULT_BATCH_SIZE,
                dropLast,
                maxSamples,
                bucketing,
                rowLength,
                separator != null,
                Batching.Overlong.valueOf(overlong.name()),
                poolSize,
                lengthColumn,
                maxLength);
        if (batching.isPacked() && batching.positionsInPool() < batching.batchSize()) {
            throw new IllegalArgumentException(
                    "a pool of " + batching.positionsInPool() + " records cannot fill batches of "
                            + batching.batchSize() + " packed rows; make the pool size at least the batch size");
        }
        RunOptions options = new RunOptions(
                mix == null ? null : mix.rule(),
                shuffles.stream().map(Shuffle::rule).toList(),
                batching,
                rank,
                worldSize);
        Separator token = separator == null ? null : Separator.of(separator, lengthColumn, specs, source.schema());
        Datasets sources = new Datasets(datasets.stream().map(Dataset::source).toList(), source, sampling, batching);
        Schedule schedule = new Schedule(options, sources, checkpoint == null ? null : checkpoint.saved(), newWeights);
        if (overlong == Overlong.DROP
                && checkpoint == null
                && !dropLast
                && source.size() > 0
                && !schedule.plan().from(schedule.start(), 1).hasMore()) {
            throw new IllegalArgumentException(
                    "every record in an epoch of " + source.name() + " is longer than a row of " + rowLength
                            + ", so all would be dropped; cut or truncate them, or make the rows longer");
        }
        return new Loader(
                whole,
                schedule,
                schedule.start(),
                new Settings(schedule.plan(), List.copyOf(specs), token, threads, prefetchBytes),
                transforms);
    }

    /** Refuses settings that go by lengths but do not fit each other or the data. */
    private void checkLengths(Source source) {
        if (rowLength > 0 && maxSamples > 0) {
            throw new IllegalArgumentException(
                    "choose between packing and a limit on the samples in a batch; packed batches already have one size");
        }
        if (rowLength == 0 && overlong != Overlong.CUT) {
            throw new IllegalArgumentException(
                    "only packing has rows that a record can be too long for; pack, or else truncate or filter");
        }
        boolean byTokens = mix != null && mix.rule().byTokens();
        if (new Lengths(source, lengthColumn).constant() >= 0 && (rowLength > 0 || byTokens)) {
            throw new IllegalArgumentException((rowLength > 0 ? "packing" : "a mix by tokens")
                    + " needs a column whose first axis varies, but " + source.name()
                    + " has "
                    + (lengthColumn == null ? source.schema() : source.schema().column(lengthColumn)));
        }
        if (lengthColumn != null && source.schema().column(lengthColumn).rank() == 0) {
            throw new IllegalArgumentException("a record's length is the size of a column's first axis, but "
                    + source.schema().column(lengthColumn) + " has no axes; name a sequence column");
        }
    }

    private LoaderBuilder changeShuffles(UnaryOperator<Shuffle> change) {
        shuffles.replaceAll(change);
        return this;
    }

    private static long within(long value, long max, String what) {
        if (value < 1 || value > max) {
            throw new IllegalArgumentException(
                    what + " must be " + (value < 1 ? "at least 1" : "at most " + max) + ", not " + value);
        }
        return value;
    }
}
