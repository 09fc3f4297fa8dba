package io.millrace.internal.engine;

import io.millrace.internal.assembly.Assembler;
import io.millrace.internal.assembly.FieldSpec;
import io.millrace.internal.assembly.TrainedCounter;
import io.millrace.internal.cache.Traffic;
import io.millrace.internal.io.Faults;
import io.millrace.internal.plan.Planner;
import io.millrace.internal.plan.Step;
import io.millrace.internal.plan.StepResolver;
import io.millrace.internal.threads.Idle;
import io.millrace.internal.threads.Job;
import io.millrace.internal.threads.Scheduler;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import org.jspecify.annotations.Nullable;

/**
 * Makes the batches of a plan: those of one epoch at a time, ahead of one consumer, and others by id on any thread.
 *
 * <p>The buffers of batches that wait take about the limit of bytes. Slots keep their buffers from batch to batch up to
 * a quarter of that in all; larger ones, such as an outlier's, go back to the pool after each use.
 */
public final class Engine {
    private static final int MAX_IDLE_SLOTS = 64;

    private final Settings settings;
    private final @Nullable Transforms transforms;
    private final String name;
    private final Scheduler<Run> scheduler;
    private final Pace pace;
    private final ReadAhead readAhead;
    private final @Nullable Worker[] workers;
    private final Idle<Worker> idleWorkers;
    private final Queue<Slot> idleSlots = new ArrayBlockingQueue<>(MAX_IDLE_SLOTS);
    private final StepResolver sampleCounter;
    // Guarded by the sample counter.
    private final @Nullable TrainedCounter[] trainedCounters;
    // Guarded by itself. The run that ended last comes last.
    private final List<Run> idleRuns = new ArrayList<>();
    private volatile int runs;
    private volatile boolean closed;

    // The consumer's.
    private @Nullable Run current;
    private int delivered;
    private long takenAt;

    public Engine(Settings settings, @Nullable Transforms transforms) throws IOException {
        this.transforms = transforms;
        this.settings = settings;
        name = settings.plan().source().name();
        scheduler = new Scheduler<>("millrace-prefetch", settings.threads(), 1);
        pace = new Pace(settings, transforms, scheduler);
        readAhead = new ReadAhead(settings.plan(), scheduler::poke);
        workers = new Worker[settings.threads()];
        workers[0] = new Worker(settings, transforms); // It refuses fields that cannot be laid out.
        idleWorkers = new Idle<>(() -> new Worker(settings, transforms));
        sampleCounter = new StepResolver(settings.plan());
        trainedCounters = new TrainedCounter[settings.fields().size()];
    }

    public Settings settings() {
        return settings;
    }

    /** Returns what messages call the data. */
    public String name() {
        return name;
    }

    /** Starts on the steps of a planner that has some. */
    public void start(long epoch, Planner planner) {
        readAhead.start(epoch, planner);
        scheduler.start(new Scheduler.Feed<>() {
            @Override
            public @Nullable Run next(int worker, int open) {
                if (!readAhead.admits(worker == 0 && open == 0, pace.isConsumerQuick())) {
                    return null;
                }
                Run run = idleRun(worker);
                if (planner.claim(pace.runSteps(), run.range)) {
                    return run.begin(worker);
                }
                keep(run);
                return null;
            }

            @Override
            public @Nullable Job chore() {
                return planner.chore(readAhead.admitted());
            }
        });
        scheduler.poke();
    }

    /** Lends the next batch, which must exist, until the next call. If making it failed, that failure is thrown. */
    public Slot next() {
        Run run = current;
        while (run == null || delivered == run.made()) {
            run = takeAfter(run);
        }
        return run.slot(delivered++);
    }

    /** Takes back the batch that was lent last. */
    public void takeBack() {
        Run last = current;
        current = null;
        if (last != null) {
            end(last);
        }
    }

    /** Takes back the batch that was lent last, and drops those that were made ahead. */
    public void stop() {
        takeBack();
        scheduler.stop().forEach(this::end);
    }

    /** Makes a batch of some records on the caller's thread. The caller holds it. */
    public Slot make(long[] ids) throws IOException {
        Slot slot = idleSlot();
        slot.step().setIds(ids);
        Worker worker = idleWorkers.take();
        try {
            Faults.guard(name, () -> {
                worker.measure(slot, true);
                slot.reserve();
                worker.finish(slot);
                return slot;
            });
            return slot;
        } finally {
            idleWorkers.give(worker);
        }
    }

    /** Returns a new assembler of one field. */
    public Assembler newAssembler(FieldSpec field) {
        return settings.newAssembler(List.of(field));
    }

    public long globalSamples(Step step) throws IOException {
        synchronized (sampleCounter) {
            return Faults.guard(name, () -> sampleCounter.globalSamples(step));
        }
    }

    public long globalTrained(Step step, int field) throws IOException {
        synchronized (sampleCounter) {
            FieldSpec labels = settings.fields().get(field);
            TrainedCounter counter = Objects.requireNonNullElseGet(
                    trainedCounters[field], () -> new TrainedCounter(newAssembler(labels), labels));
            trainedCounters[field] = counter;
            return Faults.guard(name, () -> counter.count(sampleCounter.whole(step)));
        }
    }

    /** Returns how long the consumer has waited for batches, or spent making them. */
    public long waitNanos() {
        return scheduler.waitNanos();
    }

    /** Returns what the remote datasets have fetched since this engine was made. */
    public Traffic.Totals traffic() {
        return readAhead.traffic();
    }

    /** Ends the threads, and leaves the buffers that are not in use to other loaders. Any thread may call it. */
    public void close() {
        closed = true;
        readAhead.close();
        scheduler.close().forEach(this::end);
        synchronized (idleRuns) {
            idleRuns.forEach(run -> run.free(0));
            idleRuns.clear();
        }
        for (Slot slot; (slot = idleSlots.poll()) != null; ) {
            slot.trim(0);
        }
    }

    boolean hasTransforms() {
        return transforms != null;
    }

    Worker worker(int number) {
        Worker worker = workers[number];
        if (worker == null) {
            worker = new Worker(settings, transforms);
            workers[number] = worker;
        }
        return worker;
    }

    Slot idleSlot() {
        Slot slot = idleSlots.poll();
        return slot == null ? new Slot(this) : slot;
    }

    /** Takes a slot that has been retained and released. */
    void recycle(Slot slot) {
        slot.trim(closed ? 0 : settings.prefetchBytes() / 4 / MAX_IDLE_SLOTS);
        idleSlots.offer(slot);
    }

    /** Goes on with the run that has been delivered as far as it was made, or else takes the next. */
    private Run takeAfter(@Nullable Run last) {
        if (last != null && last.failure() != null) {
            throw Faults.unchecked(last.failure());
        }
        current = null;
        if (last != null && last.made() < last.range.count()) {
            free(last);
            last.hurry();
            scheduler.resume(last);
        } else {
            if (last != null) {
                pace.noteAway((System.nanoTime() - takenAt) / delivered);
                end(last);
            }
            delivered = 0;
        }
        Run run = scheduler.take();
        readAhead.noteMade();
        run.report();
        current = run;
        takenAt = System.nanoTime();
        return run;
    }

    private void end(Run run) {
        free(run);
        run.end();
        keep(run);
    }

    private void free(Run run) {
        run.free(closed ? 0 : settings.prefetchBytes() / 4 / ((long) runs * run.range.count()));
    }

    private void keep(Run run) {
        synchronized (idleRuns) {
            idleRuns.add(run);
        }
    }

    /** A worker gets the run that it used last, unless batches are shared or there are enough runs already. */
    @SuppressWarnings("NonAtomicVolatileUpdate") // It is written under the lock.
    private Run idleRun(int worker) {
        synchronized (idleRuns) {
            for (int index = idleRuns.size() - 1; index >= 0; index--) {
                if (idleRuns.get(index).owner == worker || pace.sharesBatches()) {
                    return idleRuns.remove(index);
                }
            }
            if (!idleRuns.isEmpty() && runs > scheduler.limit()) {
                return idleRuns.remove(0);
            }
            runs++;
            return new Run(this, pace).begin(worker);
        }
    }
}
