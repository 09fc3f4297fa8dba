package io.millrace.internal.schedule;

import io.millrace.internal.order.Epochs;
import io.millrace.internal.order.MixedEpochs;
import io.millrace.internal.order.Order;
import io.millrace.internal.order.ShiftedOrder;
import io.millrace.internal.order.Undrawn;
import io.millrace.source.Source;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The epochs of a run, from some point on, that draw on one state of the data under one recipe. */
final class Stage implements Epochs {
    private final Recipe recipe;
    private final Corpus corpus;
    private final List<Source> sources;
    private final Start start;
    private final List<Passes> passes = new ArrayList<>();
    private final Epochs epochs;

    /**
     * Where a stage starts.
     *
     * @param standings where the datasets of a mix stand there; empty if as in an unbroken run
     * @param remix the rest of the epoch, if the stage starts within one
     * @param version1 whether a mix goes by the rules of version 1 checkpoints
     */
    record Start(long epoch, List<Standing> standings, Backlog backlog, Turn.@Nullable Remix remix, boolean version1) {
        static final Start UNBROKEN = new Start(0, List.of(), Backlog.NONE, null, false);
    }

    /** Where the datasets of a mix stand, what has gone back to them, and how an epoch goes on from there. */
    record Reweighed(List<Standing> standings, List<long[]> returned, Turn.Remix remix) {}

    Stage(Recipe recipe, Corpus corpus, List<Source> sources, Start start) throws IOException {
        this.recipe = recipe;
        this.corpus = corpus;
        this.sources = sources;
        this.start = start;
        MixRule mix = recipe.mix();
        epochs = mix == null ? corpus.epochs(sources.get(0), recipe.shuffle()) : mixed(mix);
    }

    @Override
    public long size() {
        return epochs.size();
    }

    @Override
    public long windowRecords() {
        return epochs.windowRecords();
    }

    @Override
    public boolean isShuffled() {
        return epochs.isShuffled();
    }

    @Override
    public Order epoch(long epoch) {
        boolean irregular = corpus.isSampled()
                || remix(epoch) != null
                || standings(epoch).stream().anyMatch(standing -> standing.owed() > 0);
        return irregular ? new ShiftedOrder(epochs.epoch(epoch), shift(epoch)) : epochs.epoch(epoch);
    }

    /** Returns where each dataset stands at the start of an epoch or of its remix, unless all start new passes there. */
    List<Standing> standings(long epoch) {
        if (!(epochs instanceof MixedEpochs mixed && (recipe.carriesOn() || remix(epoch) != null))) {
            return List.of();
        }
        long[] draws = mixed.firstDraws().apply(epoch);
        return IntStream.range(0, draws.length)
                .mapToObj(i -> passes.get(i).after(draws[i]))
                .toList();
    }

    /** Tells whether some dataset has yet to give a record that was returned to it, at a position of an epoch. */
    boolean owes(long epoch, long position) {
        if (!(epochs instanceof MixedEpochs mixed) || start.backlog().returned().isEmpty()) {
            return false;
        }
        List<Undrawn> undrawn = mixed.undrawn(epoch, Math.max(position - shift(epoch), 0), new long[0]);
        return IntStream.range(0, passes.size())
                .anyMatch(i -> undrawn.get(i).countBefore(passes.get(i).firstFresh()) > 0);
    }

    /** Stops a mix at a position, takes back what it drew at some earlier ones, and goes on by other weights. */
    Reweighed reweigh(MixRule next, long epoch, long position, long[] takenBack) throws IOException {
        MixedEpochs mixed = (MixedEpochs) epochs;
        long shift = shift(epoch);
        List<Undrawn> undrawn = mixed.undrawn(
                epoch,
                position - shift,
                Arrays.stream(takenBack).map(at -> at - shift).toArray());
        long[] firsts = mixed.firstDraws().apply(epoch);
        Turn.Remix last = remix(epoch);
        List<Standing> standings = new ArrayList<>();
        List<long[]> returned = new ArrayList<>();
        List<Long> due = new ArrayList<>();
        for (int i = 0; i < firsts.length; i++) {
            long fresh = Math.max(undrawn.get(i).next(), passes.get(i).firstFresh());
            long[] ids = passes.get(i).ids(undrawn.get(i).before(fresh).toArray());
            returned.add(ids);
            standings.add(passes.get(i).after(fresh).owing(ids.length));
            due.add(undrawn.get(i)
                    .countBefore(firsts[i]
                            + (last == null ? sources.get(i).size() : last.due().get(i))));
        }
        long from = position - takenBack.length;
        List<Long> draws =
                next.inRecords(corpus, sources).rest(sizes(), due, epoch(epoch).size() - from);
        return new Reweighed(standings, returned, new Turn.Remix(from, draws, due));
    }

    private MixedEpochs mixed(MixRule mix) throws IOException {
        Quota quota = mix.inRecords(corpus, sources).quota(sizes());
        long[] firsts = quota.before(start.epoch());
        for (int i = 0; i < firsts.length; i++) {
            Standing standing =
                    start.standings().isEmpty() ? null : start.standings().get(i);
            passes.add(new Passes(
                    recipe, corpus, i, sources.get(i), standing, start.backlog().returnedTo(i), start.version1()));
            if (standing != null) {
                firsts[i] = passes.get(i).firstFresh() - standing.owed();
            }
        }
        Turn.Remix remix = start.remix();
        Quota own = quota.from(
                start.epoch(),
                firsts,
                remix == null
                        ? null
                        : remix.draws().stream().mapToLong(Long::longValue).toArray());
        return new MixedEpochs(
                List.copyOf(passes), own::before, own::within, recipe.shuffle().seed(), !start.version1());
    }

    private long[] sizes() {
        return sources.stream().mapToLong(Source::size).toArray();
    }

    private Turn.@Nullable Remix remix(long epoch) {
        return epoch == start.epoch() ? start.remix() : null;
    }

    private long shift(long epoch) {
        Turn.Remix remix = remix(epoch);
        return remix == null ? 0 : remix.position();
    }
}
