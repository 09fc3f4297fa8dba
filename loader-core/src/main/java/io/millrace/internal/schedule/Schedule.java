package io.millrace.internal.schedule;

import io.millrace.internal.order.EpochOrders;
import io.millrace.internal.plan.Bookmark;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.view.Growth;
import io.millrace.schema.Remedy;
import io.millrace.schema.UsageException;
import io.millrace.source.Source;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The orders of a run's epochs, given the checkpoint that it resumes from. An epoch that had begun finishes on the
 * records and by the rules that it began with, and later ones carry on from there. Ids are always the present data's.
 */
public final class Schedule {
    private final RunOptions options;
    private final Phase unbroken;
    private final Phase first;
    private final Phase later;
    private final Plan plan;

    /**
     * Refuses a checkpoint after which the run would go wrong, by {@link IllegalArgumentException}.
     *
     * @param newWeights whether the checkpoint may have other weights than the options
     */
    public Schedule(RunOptions options, Datasets datasets, @Nullable SavedRun checkpoint, boolean newWeights)
            throws IOException {
        this.options = options;
        unbroken = Phase.unbroken(options, datasets);
        first = checkpoint == null ? unbroken : resume(options, datasets, checkpoint, newWeights);
        later = checkpoint == null ? unbroken : first.later();
        plan = first.plan(EpochOrders.like(
                unbroken.epochs(), epoch -> phase(epoch).epochs().epoch(epoch)));
    }

    public ShuffleRule shuffle() {
        return options.shuffle();
    }

    /** Returns the plan that delivers these orders from the present data. */
    public Plan plan() {
        return plan;
    }

    /** Returns the point that the run starts from. */
    public Bookmark start() {
        return first.bookmark();
    }

    public SavedRun checkpoint(Bookmark bookmark) throws IOException {
        return phase(bookmark.epoch()).checkpoint(bookmark, plan.position(bookmark));
    }

    private Phase phase(long epoch) {
        return first.finishes(epoch) ? first : epoch >= start().epoch() ? later : unbroken;
    }

    private static Phase resume(RunOptions options, Datasets datasets, SavedRun checkpoint, boolean newWeights)
            throws IOException {
        RunOptions before = checkpoint.description().appliedTo(options);
        List<Source> earlier = datasets.asOf(checkpoint);
        checkpoint.description().check(datasets.describe(before, earlier), checkpoint.version());
        if (!checkpoint.withHistory().stream()
                .allMatch(saved -> saved.state().covers(earlier.size(), options.carriesOn()))) {
            throw new IllegalArgumentException("the checkpoint does not say where each dataset of its mix stands");
        }
        if (!newWeights && !Objects.equals(before.mix(), options.mix())) {
            throw new UsageException(
                    "the checkpoint comes from other weights: mix was " + before.mix() + " but is now " + options.mix()
                            + ". Resume with the same ones, or " + Remedy.ALLOW_NEW_WEIGHTS,
                    Remedy.ALLOW_NEW_WEIGHTS);
        }
        Growth.check(earlier, datasets.now());
        Phase resumed = Phase.resumed(options, datasets, checkpoint);
        return before.equals(options) ? resumed : resumed.change(options, checkpoint.withHistory());
    }
}
