package io.millrace;

import io.millrace.internal.assembly.Assembler;
import io.millrace.internal.assembly.FieldSpec;
import io.millrace.internal.memory.Faults;
import io.millrace.internal.order.Ordering;
import io.millrace.internal.plan.Place;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.plan.Planner;
import io.millrace.internal.plan.Step;
import io.millrace.internal.plan.StepResolver;
import io.millrace.internal.prefetch.Prefetcher;
import io.millrace.internal.prefetch.ReadAhead;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import org.jspecify.annotations.Nullable;

/** Plan, assembly and prefetching, wired together for one state of the data. */
final class Pipeline {
    private static final int MAX_IDLE_SLOTS = 64;

    private final Recipe recipe;
    private final List<Dataset> datasets;
    private final Dataset data;
    private final String name;
    private final Plan plan;
    private final Map<String, Integer> fieldIndexes = new HashMap<>();
    private final Queue<Slot> idleSlots = new ArrayBlockingQueue<>(MAX_IDLE_SLOTS);
    private final Prefetcher<Slot> prefetcher;
    private final ReadAhead readAhead;
    private final StepResolver sampleCounter;
    private final BatchMaker direct;
    private @Nullable Map<String, String> setup;

    /** Takes the one dataset, or those of the mix, and their {@link #whole}. */
    Pipeline(Recipe recipe, List<Dataset> datasets, Dataset whole) throws IOException {
        this.recipe = recipe;
        this.datasets = datasets;
        data = whole;
        name = data.name();
        Mix mix = recipe.mix();
        String lengthColumn = recipe.batching().lengthColumn();
        Ordering ordering = mix == null
                ? Orderings.of(data.source(), recipe.shuffle(), lengthColumn)
                : mix.ordering(datasets, recipe.shuffle(), lengthColumn);
        plan = new Plan(
                data.source(), ordering, recipe.shuffle().seed(), recipe.batching(), recipe.rank(), recipe.worldSize());
        recipe.fields().forEach(field -> fieldIndexes.put(field.name(), fieldIndexes.size()));
        sampleCounter = new StepResolver(plan);
        direct = new BatchMaker(recipe, plan, name);
        prefetcher = new Prefetcher<>(
                recipe.threads(), recipe.prefetchBytes(), this::idleSlot, () -> new BatchMaker(recipe, plan, name));
        readAhead = new ReadAhead(plan);
    }

    static Dataset whole(List<Dataset> datasets) throws IOException {
        return datasets.size() == 1 ? datasets.get(0) : Dataset.concat(datasets);
    }

    Dataset data() {
        return data;
    }

    /** Returns what messages call the data. */
    String name() {
        return name;
    }

    boolean isPacked() {
        return recipe.batching().isPacked();
    }

    List<FieldSpec> fields() {
        return recipe.fields();
    }

    int indexOf(String field) {
        Integer index = fieldIndexes.get(field);
        if (index == null) {
            throw new IllegalArgumentException("no field \"" + field + "\" in this loader; its fields are "
                    + fields().stream().map(FieldSpec::name).toList());
        }
        return index;
    }

    Planner planner(Place place) {
        return plan.from(place);
    }

    /** Starts prefetching the steps of a planner that has some. */
    void start(long epoch, Planner planner) {
        readAhead.start(epoch, planner);
        Faults.Task<Step> planning = planner::next;
        boolean readsLengths = recipe.batching().isPooled();
        prefetcher.start(slot -> {
            readAhead.advance();
            if (readsLengths) {
                Faults.guard(name, planning, slot.step);
            } else {
                planner.next(slot.step);
            }
            slot.acquire();
            return !slot.step.isLast();
        });
    }

    Slot next() {
        data.checkOpen();
        return prefetcher.next();
    }

    void stop() {
        prefetcher.stop();
    }

    long waitNanos() {
        return prefetcher.waitNanos();
    }

    /** Makes a batch of some records on the caller's thread. The caller holds it. */
    Slot make(long[] ids) throws IOException {
        Slot slot = idleSlot();
        setIds(slot.step, ids);
        slot.acquire();
        synchronized (direct) {
            direct.make(slot);
        }
        return slot;
    }

    void setIds(Step step, long[] ids) {
        data.checkOpen();
        if (isPacked()) {
            throw new IllegalStateException("a loader that packs cannot read by id; build one that pads instead");
        }
        step.setIds(ids);
        for (int i = 0; i < ids.length; i++) {
            if (step.ids()[i] < 0 || step.ids()[i] >= data.size()) {
                throw new IndexOutOfBoundsException(
                        "no record " + step.ids()[i] + " among the " + data.size() + " of " + data.name());
            }
        }
    }

    Assembler newAssembler(List<FieldSpec> fields) {
        return new Assembler(plan.source(), fields, recipe.batching(), recipe.separator());
    }

    long globalSamples(Step step) {
        synchronized (sampleCounter) {
            try {
                return Faults.guard(name, () -> sampleCounter.globalSamples(step));
            } catch (IOException e) {
                throw new UncheckedIOException(e.getMessage(), e);
            }
        }
    }

    void recycle(Slot slot) {
        idleSlots.offer(slot);
    }

    List<Integer> shardCounts() {
        List<Integer> counts = new ArrayList<>();
        plan.source().shardCounts(counts::add);
        return counts;
    }

    /** Describes the data and the options that decide the batches, for checkpoints. */
    synchronized Map<String, String> setup() throws IOException {
        if (setup == null) {
            setup = Setup.describe(recipe, datasets, shardCounts());
        }
        return setup;
    }

    void close() {
        readAhead.close(); // first, since a worker may be waiting for it
        prefetcher.close();
        idleSlots.clear();
    }

    private Slot idleSlot() {
        Slot slot = idleSlots.poll();
        return slot == null ? new Slot(this) : slot;
    }
}
