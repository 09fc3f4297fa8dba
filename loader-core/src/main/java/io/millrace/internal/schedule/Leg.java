package io.millrace.internal.schedule;

import io.millrace.internal.order.Epochs;
import io.millrace.internal.order.Order;
import io.millrace.internal.order.PatchedOrder;
import io.millrace.internal.order.RenumberedOrder;
import io.millrace.internal.order.Renumbering;
import io.millrace.internal.plan.Leftover;
import io.millrace.internal.plan.Origin;
import io.millrace.internal.plan.Place;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.view.Growth;
import io.millrace.source.Source;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The rest of a checkpoint's epoch, on the records and by the rules that it began with. Changing the batch size or the
 * weights gives another leg, in which whatever had been drawn but not delivered is still to come.
 */
final class Leg implements Epochs {
    final SavedPlace saved;
    final Stage stage;

    private final Recipe recipe;
    private final Corpus corpus;
    private final List<Source> sources;
    private final Backlog backlog;
    private final Renumbering ids;
    private final long[] waitingIds;
    private final long[] waitingKeys;

    private Leg(Recipe recipe, Corpus corpus, SavedPlace saved, Backlog backlog) throws IOException {
        this.recipe = recipe;
        this.corpus = corpus;
        this.saved = saved;
        this.backlog = backlog;
        sources = corpus.asOf(saved);
        stage = new Stage(
                recipe,
                corpus,
                sources,
                new Stage.Start(
                        epoch(), saved.standings(), backlog, saved.turn().remix(), isVersion1()));
        ids = hasBegun() ? Growth.ids(sources, corpus.sources()) : Renumbering.none(0);
        waitingIds = backlog.waiting().stream().mapToLong(Backlog.Waiting::id).toArray();
        waitingKeys = backlog.waiting().stream().mapToLong(Backlog.Waiting::key).toArray();
    }

    /** Replays a checkpoint's changes. The recipe is the run's, but for the options that a checkpoint has its own of. */
    static Leg of(Recipe recipe, Corpus corpus, SavedPlace checkpoint) throws IOException {
        Leg leg = null;
        for (SavedPlace saved : checkpoint.history()) {
            leg = after(leg, recipe.asIn(saved.setup()), corpus, saved);
        }
        return after(leg, recipe.asIn(checkpoint.setup()), corpus, checkpoint);
    }

    /** Returns a checkpoint's leg, with the backlog that the change from the leg before it left. */
    private static Leg after(@Nullable Leg before, Recipe recipe, Corpus corpus, SavedPlace saved) throws IOException {
        Backlog backlog = Backlog.NONE;
        if (before != null) {
            Backlog left = before.change(recipe).backlog.movedTo(before.sources, corpus.asOf(saved));
            backlog = before.epoch() == saved.place().epoch() ? left : new Backlog(List.of(), left.returned());
        }
        Leg leg = new Leg(recipe, corpus, saved, backlog);
        Turn.Remix remix = saved.turn().remix();
        if (remix != null && Math.max(leg.plan(leg).position(saved.place()), leg.waitingEnd()) < remix.position()) {
            throw new IllegalArgumentException("the checkpoint lacks the changes that led to it; use another copy");
        }
        return leg;
    }

    long epoch() {
        return saved.place().epoch();
    }

    boolean hasBegun() {
        return saved.place().step() > 0;
    }

    @Override
    public long size() {
        return stage.size();
    }

    @Override
    public long windowRecords() {
        return stage.windowRecords();
    }

    @Override
    public boolean isShuffled() {
        return stage.isShuffled();
    }

    @Override
    public Order epoch(long epoch) {
        return ids.keepsIds() ? order() : new RenumberedOrder(order(), ids);
    }

    /** Returns the stage of the epochs that have yet to begin, which draw on the data as it is now. */
    Stage later() throws IOException {
        long epoch = hasBegun() ? epoch() + 1 : epoch();
        List<Standing> standings = stage.standings(epoch);
        boolean owes = standings.stream().anyMatch(standing -> standing.owed() > 0);
        Backlog left = owes ? backlog.movedTo(sources, corpus.sources()) : Backlog.NONE;
        return new Stage(recipe, corpus, corpus.sources(), new Stage.Start(epoch, standings, left, null, false));
    }

    /** Returns the plan of some epochs, of which this leg is one. */
    Plan plan(Epochs epochs) {
        Turn turn = saved.turn();
        Long2ObjectHashMap<BitSet> given = new Long2ObjectHashMap<>();
        long position = turn.position();
        for (Backlog.Waiting waiting : backlog.waiting()) {
            if (waiting.given() != null) {
                given.put(position, waiting.given());
            }
            position++;
        }
        // A checkpoint forgets a backlog that has been delivered, so the steps before it cannot be made again.
        boolean whole = turn.step() == 0 && saved.standings().stream().allMatch(standing -> standing.owed() == 0);
        Origin origin = new Origin(turn.step(), turn.position(), given, whole ? Place.startOf(epoch()) : saved.place());
        return recipe.plan(corpus.whole(), epochs, origin, hasBegun() && isVersion1() ? epoch() : -1);
    }

    /** Returns the checkpoint of a place in this leg, whose batch or pool starts at a position. */
    SavedPlace checkpoint(Place place, long position) throws IOException {
        boolean replays = position < waitingEnd() || stage.owes(epoch(), position);
        return save(recipe, place, stage.standings(epoch()), saved.turn(), replays ? saved.history() : List.of());
    }

    /** Returns the leg that goes on from this one's checkpoint by another batch size or other weights. */
    Leg change(Recipe next) throws IOException {
        List<Standing> standings = stage.standings(epoch());
        if (!hasBegun()) {
            return new Leg(next, corpus, save(next, saved.place(), standings, Turn.NONE, saved.withHistory()), backlog);
        }
        Leftover leftover = plan(this).leftover(saved.place());
        long end = Math.max(leftover.end(), waitingEnd());
        List<Backlog.Waiting> waiting = waiting(leftover, end);
        long position = end - waiting.size();
        List<long[]> returned = backlog.returned();
        Turn.Remix remix = saved.turn().remix();
        if (next.mix() != null && !next.mix().equals(recipe.mix())) {
            // Records that have given pieces are finished first. The others go back, so that the weights hold at once.
            long[] takenBack = waiting.stream()
                    .filter(record -> record.given() == null)
                    .mapToLong(Backlog.Waiting::drawnAt)
                    .toArray();
            waiting.removeIf(record -> record.given() == null);
            Stage.Reweighed reweighed = stage.reweigh(next.mix(), epoch(), end, takenBack);
            standings = reweighed.standings();
            returned = reweighed.returned();
            remix = reweighed.remix();
        }
        Place place = new Place(epoch(), saved.place().step(), 0, 0, 0);
        SavedPlace changed = save(next, place, standings, new Turn(place.step(), position, remix), saved.withHistory());
        return new Leg(next, corpus, changed, new Backlog(waiting, returned));
    }

    private boolean isVersion1() {
        return saved.followsVersion1() && recipe.differsFromVersion1();
    }

    /** Returns the position after the last waiting record. */
    private long waitingEnd() {
        return saved.turn().position() + waitingIds.length;
    }

    private Order order() {
        Order order = stage.epoch(epoch());
        return waitingIds.length == 0
                ? order
                : new PatchedOrder(order, saved.turn().position(), waitingIds, waitingKeys);
    }

    /** Returns the records that are still due among the positions before an end. */
    private List<Backlog.Waiting> waiting(Leftover leftover, long end) {
        Order order = order();
        List<Backlog.Waiting> earlier = backlog.waiting();
        List<Backlog.Waiting> waiting = new ArrayList<>();
        for (long position : leftover.positions()) {
            long index = position - saved.turn().position();
            long id = order.idAt(position);
            long drawnAt = index < earlier.size() ? earlier.get((int) index).drawnAt() : position;
            waiting.add(new Backlog.Waiting(
                    id, order.randomKey(position, id), drawnAt, leftover.given().get(position)));
        }
        waiting.addAll(earlier.subList(earlier.size() - (int) (end - leftover.end()), earlier.size()));
        return waiting;
    }

    private SavedPlace save(Recipe own, Place place, List<Standing> standings, Turn turn, List<SavedPlace> history)
            throws IOException {
        return SavedPlace.of(
                own, place, hasBegun() && isVersion1(), standings, turn, history, Setup.of(own, corpus, sources));
    }
}
