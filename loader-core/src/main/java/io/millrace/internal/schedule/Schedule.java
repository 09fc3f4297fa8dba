package io.millrace.internal.schedule;

import io.millrace.internal.order.Epochs;
import io.millrace.internal.order.Order;
import io.millrace.internal.plan.Origin;
import io.millrace.internal.plan.Place;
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
 * The orders of a run's epochs, given the checkpoint that it resumes from. An epoch that had begun finishes as a {@link
 * Leg}, and later ones carry on from there. Ids are always the present data's.
 */
public final class Schedule implements Epochs {
    private final Recipe recipe;
    private final Corpus corpus;
    private final Stage unbroken;
    private final @Nullable Leg resumed;
    private final Stage later;
    private final Plan plan;

    /**
     * Refuses a checkpoint after which the run would go wrong, by {@link IllegalArgumentException}.
     *
     * @param newWeights whether the checkpoint may have other weights than the recipe
     */
    public Schedule(Recipe recipe, Corpus corpus, @Nullable SavedPlace checkpoint, boolean newWeights)
            throws IOException {
        this.recipe = recipe;
        this.corpus = corpus;
        unbroken = new Stage(recipe, corpus, corpus.sources(), Stage.Start.UNBROKEN);
        resumed = checkpoint == null ? null : resume(checkpoint, newWeights);
        later = resumed == null ? unbroken : resumed.later();
        plan = resumed == null ? recipe.plan(corpus.whole(), this, Origin.startOf(0), -1) : resumed.plan(this);
    }

    @Override
    public long size() {
        return unbroken.size();
    }

    @Override
    public long windowRecords() {
        return unbroken.windowRecords();
    }

    @Override
    public boolean isShuffled() {
        return unbroken.isShuffled();
    }

    @Override
    public Order epoch(long epoch) {
        Leg leg = begun(epoch);
        return leg != null ? leg.epoch(epoch) : stage(epoch).epoch(epoch);
    }

    public ShuffleRule shuffle() {
        return recipe.shuffle();
    }

    /** Returns the plan that delivers these orders from the present data. */
    public Plan plan() {
        return plan;
    }

    /** Returns the place that the run starts from. */
    public Place start() {
        return resumed == null ? Place.startOf(0) : resumed.saved.place();
    }

    public SavedPlace checkpoint(Place place) throws IOException {
        Leg leg = begun(place.epoch());
        if (leg != null) {
            return leg.checkpoint(place, plan.position(place));
        }
        Stage stage = stage(place.epoch());
        return SavedPlace.of(
                recipe,
                place,
                false,
                stage.standings(place.epoch()),
                Turn.NONE,
                resumed != null && stage.owes(place.epoch(), plan.position(place))
                        ? resumed.saved.history()
                        : List.of(),
                Setup.of(recipe, corpus, corpus.sources()));
    }

    private Leg resume(SavedPlace checkpoint, boolean newWeights) throws IOException {
        Recipe before = recipe.asIn(checkpoint.setup());
        List<Source> earlier = corpus.asOf(checkpoint);
        checkpoint.checkAgainst(Setup.of(before, corpus, earlier), recipe.carriesOn(), earlier.size());
        if (!newWeights && !Objects.equals(before.mix(), recipe.mix())) {
            throw new UsageException(
                    "the checkpoint comes from other weights: mix was " + before.mix() + " but is now " + recipe.mix()
                            + ". Resume with the same ones, or " + Remedy.ALLOW_NEW_WEIGHTS,
                    Remedy.ALLOW_NEW_WEIGHTS);
        }
        Growth.check(earlier, corpus.sources());
        Leg leg = Leg.of(recipe, corpus, checkpoint);
        return before.equals(recipe) ? leg : leg.change(recipe);
    }

    /** Returns the leg of an epoch that had begun. */
    private @Nullable Leg begun(long epoch) {
        return resumed != null && resumed.hasBegun() && epoch == resumed.epoch() ? resumed : null;
    }

    private Stage stage(long epoch) {
        return epoch >= start().epoch() ? later : unbroken;
    }
}
