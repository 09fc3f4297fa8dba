package io.millrace;

import io.millrace.internal.assembly.FieldSpec;
import io.millrace.internal.cache.Traffic;
import io.millrace.internal.engine.Engine;
import io.millrace.internal.engine.Settings;
import io.millrace.internal.engine.Slot;
import io.millrace.internal.engine.Transforms;
import io.millrace.internal.io.Faults;
import io.millrace.internal.kernel.Kernels;
import io.millrace.internal.plan.Bookmark;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.plan.Planner;
import io.millrace.internal.plan.Step;
import io.millrace.internal.schedule.Schedule;
import io.millrace.schema.Schema;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.lang.reflect.UndeclaredThrowableException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.IntFunction;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Turns a dataset into shuffled batches of tensors, made ahead on other threads.
 *
 * <pre>{@code
 * try (Dataset data = Dataset.open(Path.of("train.mill"));
 *      Loader loader = Loader.builder(data).batchSize(256).seed(42)
 *          .field("x", Field.float32("image").scale(1f / 255))
 *          .field("y", Field.oneHot("label"))
 *          .build()) {
 *     for (Batch batch : loader.epoch(0)) {
 *         train(batch.tensor("x"), batch.tensor("y"));
 *     }
 * }
 * }</pre>
 *
 * A loader runs one loop at a time: starting another ends the one before, and leaving a loop early is
 * fine. Any thread may close it, take a checkpoint or read its metrics. In a loop, damaged data and values that do not fit their field are
 * an {@link UncheckedIOException}, thrown in the place of the batch that they belong to. A failure ends its
 * loop: going on is an {@link IllegalStateException}, and {@link #checkpoint} stays at the failed step.
 */
public final class Loader implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger("io.millrace");

    private final Dataset data;
    private final Plan plan;
    private final Engine engine;
    private final Map<String, Integer> fieldIndexes = new HashMap<>();
    // Held while a loop starts or takes a batch, since the engine serves one consumer.
    private final ReentrantLock consuming = new ReentrantLock();
    private final Schedule schedule;
    private final Bookmark floor;
    private final AtomicLong batches = new AtomicLong();
    private final AtomicLong records = new AtomicLong();
    private final AtomicLong bytes = new AtomicLong();
    private final AtomicLong overlong = new AtomicLong();
    private volatile boolean closed;
    private volatile @Nullable Loop loop;

    /** One pass over what remains of an epoch. */
    private final class Loop implements Iterator<Batch> {
        final long epoch;
        long step;
        long pool;
        long batchInPool;
        long poolHash;
        boolean more;
        boolean superseded;

        @Nullable
        Batch lent;

        @Nullable
        Throwable failure;

        Loop(Bookmark start, long skipped) throws IOException {
            Planner planner = planner(start);
            Bookmark place = planner.skip(skipped);
            epoch = place.epoch();
            step = place.step();
            pool = place.pool();
            batchInPool = place.batchInPool();
            poolHash = place.poolHash();
            more = planner.hasMore();
            if (more) {
                engine.start(epoch, planner);
            }
        }

        @Override
        public boolean hasNext() {
            checkNotFailed();
            return more;
        }

        @Override
        public Batch next() {
            consuming.lock();
            try {
                return take();
            } finally {
                consuming.unlock();
            }
        }

        Batch take() {
            checkOpen();
            if (superseded) {
                throw new IllegalStateException("a loader runs one loop at a time, and another has been started");
            }
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            expire();
            Slot slot;
            try {
                data.checkOpen();
                slot = engine.next();
            } catch (RuntimeException | Error e) {
                failure = e;
                throw e;
            }
            Step delivered = slot.step();
            moveBeyond(delivered);
            batches.lazySet(batches.get() + 1);
            records.lazySet(records.get() + delivered.count());
            bytes.lazySet(bytes.get() + slot.tensorBytes());
            overlong.lazySet(overlong.get() + delivered.overlong());
            lent = new Batch(Loader.this, slot, true);
            return lent;
        }

        void checkNotFailed() {
            if (failure != null) {
                throw new IllegalStateException(
                        "this loop ended when step " + step + " of epoch " + epoch
                                + " failed; to go on without that batch, call epoch(" + epoch + ", " + (step + 1) + ")",
                        failure);
            }
        }

        void expire() {
            Batch batch = lent;
            if (batch != null) {
                batch.expire();
            }
        }

        // Locked, so that a checkpoint from another thread, such as a shutdown hook, is never half of each step.
        synchronized void moveBeyond(Step delivered) {
            more = !delivered.isLast();
            step++;
            pool = delivered.nextPool();
            batchInPool = delivered.nextBatchInPool();
            poolHash = delivered.nextPoolHash();
        }

        synchronized Bookmark place() {
            return more ? new Bookmark(epoch, step, pool, batchInPool, poolHash) : Bookmark.startOf(epoch + 1);
        }
    }

    /** Runs the user's transforms on a batch that is lent to them for so long. */
    private final class UserTransforms implements Transforms {
        final Transform[] transforms;
        final boolean sequential;

        UserTransforms(List<Transform> transforms) {
            this.transforms = transforms.toArray(Transform[]::new);
            sequential = transforms.stream().anyMatch(Transform::isSequential);
        }

        @Override
        public void apply(Slot slot, int from, int to, IntFunction<RandomGenerator> randomOfEntry) {
            Batch batch = new Batch(Loader.this, slot, true);
            try {
                for (int record = from; record < to; record++) {
                    RandomGenerator random = randomOfEntry.apply(record);
                    for (Transform transform : transforms) {
                        transform.apply(batch, record, random);
                    }
                }
            } catch (RuntimeException | Error e) {
                throw e;
            } catch (Throwable e) { // Kotlin and Scala throw checked exceptions from anywhere.
                throw new UndeclaredThrowableException(e, "a transform threw " + e);
            } finally {
                batch.expire();
            }
        }

        @Override
        public boolean isSequential() {
            return sequential;
        }
    }

    Loader(Dataset whole, Schedule schedule, Bookmark floor, Settings settings, List<Transform> transforms)
            throws IOException {
        data = whole;
        this.schedule = schedule;
        this.floor = floor;
        plan = settings.plan();
        if (floor.poolHash() != 0) {
            plan.from(floor, 1).hasMore(); // refuses a pool whose lengths have changed
        }
        settings.fields().forEach(field -> fieldIndexes.put(field.name(), fieldIndexes.size()));
        engine = new Engine(settings, transforms.isEmpty() ? null : new UserTransforms(transforms));
        if (whole.size() == 0) {
            LOG.log(Level.WARNING, whole.name() + " has no records, so its loader will deliver no batches");
        } else if (plan.batching().dropLast()
                && !plan.from(Bookmark.startOf(floor.epoch() + (floor.step() > 0 ? 1 : 0)), 1)
                        .hasMore()) {
            LOG.log(
                    Level.WARNING,
                    "an epoch of " + whole.name() + " does not fill one batch of "
                            + plan.batching().batchSize()
                            + ", and a short batch is dropped, so its loader will deliver no batches; lower the batch size");
        }
        LOG.log(
                Level.DEBUG,
                () -> "loading " + whole + " by " + schedule.shuffle() + " on " + settings.threads() + " threads, with "
                        + (Kernels.BEST.isVectorized() ? "vector" : "plain") + " kernels");
    }

    public static LoaderBuilder builder(Dataset data) {
        return new LoaderBuilder(List.of(data), null);
    }

    public static LoaderBuilder builder(Mix mix) {
        return new LoaderBuilder(mix.datasets(), mix);
    }

    /** Returns an epoch's batches: each record once. A {@linkplain LoaderBuilder#resume resumed} loader gives the rest. */
    public Batches epoch(long epoch) {
        Bookmark start = epoch == floor.epoch() ? floor : Bookmark.startOf(epoch);
        return () -> epoch < floor.epoch() ? List.<Batch>of().iterator() : start(start, 0);
    }

    /**
     * Returns an epoch's batches from any step on, wherever a resumed checkpoint points. With bucketing or packing, this
     * reads the skipped lengths. An epoch whose batch size or weights have changed cannot go back before its checkpoint.
     */
    public Batches epoch(long epoch, long firstStep) {
        Bookmark earliest = plan.earliest(epoch);
        long skipped = earliest.stepsTo(firstStep);
        return () -> start(earliest, skipped);
    }

    /** Returns the number of steps in a whole epoch. With bucketing or packing, this reads all lengths. */
    public long steps(long epoch) throws IOException {
        checkOpen();
        Planner planner = planner(plan.earliest(epoch));
        return Faults.guard(data.name(), () -> planner.skip(Long.MAX_VALUE).step());
    }

    /**
     * Makes one batch of just these records, in this order, whatever the shuffle and the rank. It comes retained;
     * {@link Batch#release} lets its memory be used again. Transforms get the random numbers of epoch 0.
     */
    public Batch batch(long... ids) throws IOException {
        checkOpen();
        long[] chosen = ids.clone();
        checkIds(chosen, chosen.length);
        return new Batch(this, engine.make(chosen), false);
    }

    /** Returns a new reader that makes one of the fields in the caller's own memory. */
    public FieldReader reader(String field) {
        checkOpen();
        return new FieldReader(this, engine, engine.settings().fields().get(indexOf(field)));
    }

    /** Describes the fields as columns: the type and shape of what each holds for a record, or for a packed row. */
    public Schema schema() {
        return Schema.of(engine.settings().fields().stream()
                .map(field -> engine.newAssembler(field).describe(0, field))
                .toList());
    }

    /** Tells whether the loader {@linkplain LoaderBuilder#pack(int) packs} sequences. */
    public boolean isPacked() {
        return plan.batching().isPacked();
    }

    /** Tells whether a field has packed rows. Any other has an entry for each record, or for each piece of one. */
    public boolean isPacked(String field) {
        return engine.newAssembler(engine.settings().fields().get(indexOf(field)))
                .isPacked(0);
    }

    /** Returns the point after the batch that was delivered last, however many have been prefetched. */
    public Checkpoint checkpoint() throws IOException {
        Loop last = loop;
        Bookmark place = last == null ? floor : last.place();
        return Faults.guard(data.name(), () -> new Checkpoint(schedule.checkpoint(place)));
    }

    public Metrics metrics() {
        Traffic.Totals traffic = engine.traffic();
        Metrics.Remote remote = new Metrics.Remote(
                traffic.fetchedBytes(),
                traffic.requests(),
                traffic.cachedBytes(),
                Duration.ofNanos(traffic.waitedNanos()));
        return new Metrics(
                batches.get(),
                records.get(),
                bytes.get(),
                Duration.ofNanos(engine.waitNanos()),
                overlong.get(),
                remote);
    }

    /** Ends the threads. The dataset stays open, and retained batches stay valid. */
    @Override
    public void close() {
        closed = true;
        expireLoop();
        engine.close();
        // Unless a consumer is still on its way out, the last batch's buffers can serve other loaders too.
        if (!consuming.isHeldByCurrentThread() && consuming.tryLock()) {
            try {
                expireLoop();
                engine.takeBack();
            } finally {
                consuming.unlock();
            }
        }
    }

    Dataset data() {
        return data;
    }

    int indexOf(String field) {
        Integer index = fieldIndexes.get(field);
        if (index == null) {
            throw new IllegalArgumentException("no field \"" + field + "\" in this loader; its fields are "
                    + engine.settings().fields().stream().map(FieldSpec::name).toList());
        }
        return index;
    }

    /** Refuses to read by id what cannot be. */
    void checkIds(long[] ids, int count) {
        data.checkOpen();
        if (isPacked()) {
            throw new IllegalStateException("a loader that packs cannot read by id; build one that pads instead");
        }
        for (int i = 0; i < count; i++) {
            if (ids[i] < 0 || ids[i] >= data.size()) {
                throw new IndexOutOfBoundsException(
                        "no record " + ids[i] + " among the " + data.size() + " of " + data.name());
            }
        }
    }

    private Planner planner(Bookmark place) {
        return plan.from(place, engine.settings().threads());
    }

    private Iterator<Batch> start(Bookmark start, long skipped) {
        consuming.lock();
        try {
            checkOpen();
            expireLoop();
            engine.stop();
            LOG.log(Level.DEBUG, "starting epoch {0} at step {1}", start.epoch(), start.step() + skipped);
            Loop started = Faults.guard(data.name(), () -> new Loop(start, skipped));
            loop = started;
            return started;
        } catch (IOException e) {
            throw Faults.unchecked(e);
        } finally {
            consuming.unlock();
        }
    }

    private void expireLoop() {
        Loop last = loop;
        if (last != null) {
            last.superseded = true;
            last.expire();
        }
    }

    private void checkOpen() {
        if (closed) {
            throw new IllegalStateException("the loader is closed");
        }
    }
}
