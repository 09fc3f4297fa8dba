package io.millrace.internal.schedule;

import io.millrace.internal.order.EpochOrders;
import io.millrace.internal.order.Epochs;
import io.millrace.internal.order.Order;
import io.millrace.internal.order.PatchedOrder;
import io.millrace.internal.order.RenumberedOrder;
import io.millrace.internal.order.Renumbering;
import io.millrace.internal.plan.Bookmark;
import io.millrace.internal.plan.EpochStart;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.plan.UndeliveredRecord;
import io.millrace.internal.view.Growth;
import io.millrace.source.Source;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A part of a run in which its data and its options stay the same. If it starts within an epoch, it ends with that. */
final class Phase {
    private final RunOptions options;
    private final Datasets datasets;
    private final List<Source> sources;
    private final RunState state;
    private final Backlog backlog;
    private final EpochStart start;
    private final @Nullable Mixer mixer;
    private final Epochs epochs;

    /**
     * What earlier phases drew but did not deliver: about one pool's worth at most for each change.
     *
     * @param pending the records that come first in the phase, by their present ids
     * @param returned for each dataset of a mix, or for none, the ids of the records that went back to it
     * @param history the checkpoints whose replay finds all these again
     */
    private record Backlog(List<UndeliveredRecord> pending, List<long[]> returned, List<SavedRun> history) {}

    private Phase(RunOptions options, Datasets datasets, List<Source> sources, RunState state, Backlog backlog)
            throws IOException {
        this.options = options;
        this.datasets = datasets;
        this.sources = sources;
        this.state = state;
        this.backlog = backlog;
        start = new EpochStart(state.change().step(), state.change().position(), backlog.pending());
        mixer = options.mix() == null ? null : new Mixer(options, datasets, sources, state, backlog.returned());
        Epochs drawn = mixer == null ? datasets.epochs(sources.get(0), options.shuffle()) : mixer.epochs();
        Renumbering presentIds = state.hasBegun() ? Growth.ids(sources, datasets.now()) : Renumbering.none(0);
        long[] ids = start.pending().stream().mapToLong(UndeliveredRecord::id).toArray();
        long[] keys =
                start.pending().stream().mapToLong(UndeliveredRecord::randomKey).toArray();
        epochs = EpochOrders.like(drawn, epoch -> {
            Order order =
                    presentIds.keepsIds() ? drawn.epoch(epoch) : new RenumberedOrder(drawn.epoch(epoch), presentIds);
            return ids.length == 0 ? order : new PatchedOrder(order, start.position(), ids, keys);
        });
    }

    /** Returns the one phase of a run that was never resumed. */
    static Phase unbroken(RunOptions options, Datasets datasets) throws IOException {
        return new Phase(
                options,
                datasets,
                datasets.now(),
                RunState.startOf(0, List.of()),
                new Backlog(List.of(), List.of(), List.of()));
    }

    /** Returns the phase that a checkpoint was taken in, from there on. It has the checkpoint's sizes and weights. */
    static Phase resumed(RunOptions options, Datasets datasets, SavedRun checkpoint) throws IOException {
        Phase phase = null;
        for (SavedRun saved : checkpoint.withHistory()) {
            RunOptions own = saved.description().appliedTo(options);
            List<Source> sources = datasets.asOf(saved);
            Backlog backlog = new Backlog(List.of(), List.of(), checkpoint.history());
            if (phase != null) {
                Phase changed = phase.change(own, List.of());
                boolean sameEpoch = phase.epoch() == saved.state().bookmark().epoch();
                backlog = new Backlog(
                        sameEpoch ? changed.start.pending() : List.of(),
                        changed.returnedIn(sources),
                        checkpoint.history());
            }
            phase = new Phase(own, datasets, sources, saved.state(), backlog);
            phase.checkReplayed();
        }
        return Objects.requireNonNull(phase);
    }

    Bookmark bookmark() {
        return state.bookmark();
    }

    Epochs epochs() {
        return epochs;
    }

    /** Tells whether the phase is the rest of an epoch that had begun. */
    boolean finishes(long epoch) {
        return state.hasBegun() && epoch == epoch();
    }

    /** Returns the phase of the epochs that have yet to begin, which draw on the data as it is now. */
    Phase later() throws IOException {
        long epoch = state.hasBegun() ? epoch() + 1 : epoch();
        List<PassState> passes = passes(epoch);
        List<long[]> returned = PassState.anyReturned(passes) ? returnedIn(datasets.now()) : List.of();
        return new Phase(
                options,
                datasets,
                datasets.now(),
                RunState.startOf(epoch, passes),
                new Backlog(List.of(), returned, backlog.history()));
    }

    /** Returns the phase that goes on from this one's start by another batch size or other weights. */
    Phase change(RunOptions next, List<SavedRun> history) throws IOException {
        List<PassState> passes = passes(epoch());
        if (!state.hasBegun()) {
            return new Phase(
                    next,
                    datasets,
                    sources,
                    RunState.startOf(epoch(), passes),
                    new Backlog(List.of(), backlog.returned(), history));
        }
        EpochStart restart = plan(epochs).restartAt(bookmark());
        Backlog left = new Backlog(restart.pending(), backlog.returned(), history);
        Change.NewWeights weights = state.change().weights();
        if (mixer != null && next.mix() != null && !next.mix().equals(options.mix())) {
            // Records that have given pieces are finished first. The others go back, so that the weights hold at once.
            Map<Boolean, List<UndeliveredRecord>> byBegun = restart.pending().stream()
                    .collect(Collectors.partitioningBy(
                            record -> !record.deliveredPieces().isEmpty()));
            Mixer.Reweighed reweighed =
                    mixer.reweigh(next.mix(), restart.pendingEnd(), byBegun.getOrDefault(false, List.of()));
            left = new Backlog(byBegun.getOrDefault(true, List.of()), reweighed.returned(), history);
            passes = reweighed.passes();
            weights = reweighed.weights();
        }
        Bookmark first = new Bookmark(epoch(), restart.step(), 0, 0, 0);
        RunState changed =
                new RunState(first, followsVersion1(), passes, new Change(restart.step(), restart.position(), weights));
        return new Phase(next, datasets, sources, changed, left);
    }

    /** Returns the plan of a run that starts with this phase. */
    Plan plan(Epochs all) {
        // A checkpoint forgets a backlog that has been delivered, so the steps before it cannot be made again.
        boolean whole = start.step() == 0 && !PassState.anyReturned(state.passes());
        Plan.FirstEpoch first =
                new Plan.FirstEpoch(start, whole ? Bookmark.startOf(epoch()) : bookmark(), followsVersion1());
        return new Plan(
                datasets.whole(),
                all,
                options.shuffle().seed(),
                options.batching(),
                options.rank(),
                options.worldSize(),
                first);
    }

    /** Returns the checkpoint of a bookmark whose batch or pool starts at a position, in the earliest version that can hold it. */
    SavedRun checkpoint(Bookmark bookmark, long position) throws IOException {
        RunDescription description = datasets.describe(options, sources);
        boolean version1 = !options.differsFromVersion1() && start.step() == 0 && description.fitsVersion1();
        boolean hasBacklog =
                position < start.pendingEnd() || (mixer != null && mixer.hasReturned(bookmark.epoch(), position));
        return new SavedRun(
                version1 ? 1 : 2,
                new RunState(bookmark, followsVersion1(), passes(bookmark.epoch()), state.change()),
                description,
                hasBacklog ? backlog.history() : List.of());
    }

    private long epoch() {
        return bookmark().epoch();
    }

    private boolean followsVersion1() {
        return state.version1() && state.hasBegun() && options.differsFromVersion1();
    }

    private List<PassState> passes(long epoch) {
        return mixer == null ? List.of() : mixer.states(epoch);
    }

    /** Returns the ids that the returned records have in a later state of the datasets. */
    private List<long[]> returnedIn(List<Source> later) {
        List<long[]> moved = new ArrayList<>();
        for (long[] ids : backlog.returned()) {
            int i = moved.size();
            moved.add(
                    ids.length == 0
                            ? ids
                            : Arrays.stream(ids)
                                    .map(Growth.ids(List.of(sources.get(i)), List.of(later.get(i)))::newId)
                                    .toArray());
        }
        return moved;
    }

    private void checkReplayed() {
        Change.NewWeights weights = state.change().weights();
        if (weights != null && Math.max(plan(epochs).position(bookmark()), start.pendingEnd()) < weights.position()) {
            throw new IllegalArgumentException("the checkpoint lacks the changes that led to it; use another copy");
        }
    }
}
