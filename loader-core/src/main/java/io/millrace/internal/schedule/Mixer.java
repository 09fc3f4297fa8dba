package io.millrace.internal.schedule;

import io.millrace.internal.order.EpochOrders;
import io.millrace.internal.order.Epochs;
import io.millrace.internal.order.MixedEpochs;
import io.millrace.internal.order.ShiftedOrder;
import io.millrace.internal.order.Undrawn;
import io.millrace.internal.plan.UndeliveredRecord;
import io.millrace.internal.schedule.Change.NewWeights;
import io.millrace.source.Source;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The epochs of a mix within one {@link Phase}. Each dataset carries on from where it stood at the phase's start. */
final class Mixer {
    private final RunOptions options;
    private final Datasets datasets;
    private final List<Source> sources;
    private final RunState start;
    private final List<Passes> passes = new ArrayList<>();
    private final DrawCounts counts;
    // The draw that each dataset makes first in the phase, over all of its passes.
    private final long[] firstDraws;
    private final MixedEpochs mixed;

    /** Where the datasets stand when the weights change, the ids that go back to each, and how the epoch goes on. */
    record Reweighed(List<PassState> passes, List<long[]> returned, NewWeights weights) {}

    /** Takes, for each dataset or for none, the ids of the records that went back to it. It gives those first. */
    Mixer(RunOptions options, Datasets datasets, List<Source> sources, RunState start, List<long[]> returned)
            throws IOException {
        this.options = options;
        this.datasets = datasets;
        this.sources = sources;
        this.start = start;
        counts = new DrawCounts(Objects.requireNonNull(options.mix()), datasets, sources);
        firstDraws = counts.before(start.bookmark().epoch());
        for (int i = 0; i < sources.size(); i++) {
            PassState state = start.passes().isEmpty() ? null : start.passes().get(i);
            long[] ids = returned.isEmpty() ? new long[0] : returned.get(i);
            passes.add(new Passes(options, datasets, i, sources.get(i), state, ids, start.version1()));
            if (state != null) {
                firstDraws[i] = passes.get(i).firstFresh() - state.returned();
            }
        }
        List<Epochs> parts = passes.stream().map(Passes::epochs).toList();
        mixed = new MixedEpochs(
                parts, this::drawsBefore, this::drawsWithin, options.shuffle().seed(), !start.version1());
    }

    Epochs epochs() {
        return EpochOrders.like(mixed, epoch -> {
            boolean inPlainPasses =
                    datasets.sampling() == null && newWeights(epoch) == null && !PassState.anyReturned(states(epoch));
            return inPlainPasses ? mixed.epoch(epoch) : new ShiftedOrder(mixed.epoch(epoch), firstPosition(epoch));
        });
    }

    /** Returns where each dataset stands at the start of an epoch or of its new weights, unless all begin passes. */
    List<PassState> states(long epoch) {
        if (!options.carriesOn() && newWeights(epoch) == null) {
            return List.of();
        }
        long[] draws = drawsBefore(epoch);
        return IntStream.range(0, draws.length)
                .mapToObj(i -> passes.get(i).after(draws[i]))
                .toList();
    }

    /** Tells whether some dataset has yet to give a record that went back to it, at a position of an epoch. */
    boolean hasReturned(long epoch, long position) {
        if (!PassState.anyReturned(start.passes())) {
            return false;
        }
        List<Undrawn> undrawn = mixed.undrawn(epoch, Math.max(position - firstPosition(epoch), 0), new long[0]);
        return IntStream.range(0, passes.size())
                .anyMatch(i -> undrawn.get(i).countBefore(passes.get(i).firstFresh()) > 0);
    }

    /** Stops at a position of the phase's first epoch, takes some earlier draws back, and goes on by other weights. */
    Reweighed reweigh(MixRule next, long position, List<UndeliveredRecord> takenBack) throws IOException {
        long epoch = start.bookmark().epoch();
        long first = firstPosition(epoch);
        List<Undrawn> undrawn = mixed.undrawn(
                epoch,
                position - first,
                takenBack.stream().mapToLong(record -> record.drawnAt() - first).toArray());
        NewWeights last = newWeights(epoch);
        List<PassState> states = new ArrayList<>();
        List<long[]> returned = new ArrayList<>();
        long[] due = new long[sources.size()];
        for (int i = 0; i < due.length; i++) {
            long fresh = Math.max(undrawn.get(i).next(), passes.get(i).firstFresh());
            long[] ids = passes.get(i).ids(undrawn.get(i).before(fresh).toArray());
            returned.add(ids);
            states.add(passes.get(i).after(fresh).withReturned(ids.length));
            due[i] = undrawn.get(i)
                    .countBefore(firstDraws[i]
                            + (last == null ? sources.get(i).size() : last.due().get(i)));
        }
        long from = position - takenBack.size();
        long[] draws = new DrawCounts(next, datasets, sources)
                .rest(due, first + mixed.epoch(epoch).size() - from);
        return new Reweighed(states, returned, new NewWeights(from, boxed(draws), boxed(due)));
    }

    /** Returns each dataset's draws before an epoch: as many more than at the start as an unbroken run makes. */
    private long[] drawsBefore(long epoch) {
        long first = start.bookmark().epoch();
        if (epoch == first) {
            return firstDraws;
        }
        long[] own = drawsWithin(first);
        long[] usual = counts.within(first);
        long[] from = counts.before(first);
        long[] to = counts.before(epoch);
        return IntStream.range(0, own.length)
                .mapToLong(i -> firstDraws[i] + own[i] - usual[i] + to[i] - from[i])
                .toArray();
    }

    private long[] drawsWithin(long epoch) {
        NewWeights weights = newWeights(epoch);
        return weights == null
                ? counts.within(epoch)
                : weights.draws().stream().mapToLong(Long::longValue).toArray();
    }

    private @Nullable NewWeights newWeights(long epoch) {
        return epoch == start.bookmark().epoch() ? start.change().weights() : null;
    }

    private long firstPosition(long epoch) {
        NewWeights weights = newWeights(epoch);
        return weights == null ? 0 : weights.position();
    }

    private static List<Long> boxed(long[] numbers) {
        return Arrays.stream(numbers).boxed().toList();
    }
}
