package io.millrace.internal.schedule;

import io.millrace.internal.hash.Hash;
import io.millrace.internal.order.ChainedOrder;
import io.millrace.internal.order.EpochOrders;
import io.millrace.internal.order.Epochs;
import io.millrace.internal.order.Order;
import io.millrace.internal.order.PatchedOrder;
import io.millrace.internal.order.RenumberedOrder;
import io.millrace.internal.order.Renumbering;
import io.millrace.internal.view.Growth;
import io.millrace.source.Source;
import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The passes of a mix over one of its datasets. One that is under way finishes as it began; see {@link PassState}. Records
 * that were returned to the dataset take the place of the last draws before its first fresh one.
 */
final class Passes {
    private final RunOptions options;
    private final Datasets datasets;
    private final int index;
    private final Source source;
    private final boolean byFirstShuffle;
    private final Epochs whole;
    private final @Nullable UnderWay underWay;
    private final long firstFresh;
    private final long[] returned;

    /** A pass that has begun, and the position at which its present stretch ends. */
    private record UnderWay(PassState state, long stretchEnd, Supplier<Order> order) {}

    /** Takes the dataset's place in the mix, and where it stands if it carries on from a checkpoint. */
    Passes(
            RunOptions options,
            Datasets datasets,
            int index,
            Source source,
            @Nullable PassState state,
            long[] returned,
            boolean version1)
            throws IOException {
        this.options = options;
        this.datasets = datasets;
        this.index = index;
        this.source = source;
        byFirstShuffle = version1 && options.hasOwnShuffle(index);
        whole = epochs(source, 0, byFirstShuffle);
        underWay =
                state == null || state.drawn() == 0 || state.withReturned(0).equals(plain(state.pass(), state.drawn()))
                        ? null
                        : resume(state);
        firstFresh = state == null ? 0 : Math.multiplyExact(state.pass(), size()) + state.drawn();
        if (state != null && state.returned() > firstFresh) {
            throw new IllegalArgumentException("the checkpoint stands outside the records of " + source.name());
        }
        this.returned = state == null || state.returned() == 0 ? new long[0] : returned;
    }

    /** Returns the passes, numbered as epochs. */
    Epochs epochs() {
        return EpochOrders.like(whole, this::order);
    }

    private long size() {
        return whole.size();
    }

    private Order order(long pass) {
        Order order = underWay != null && pass == underWay.state().pass()
                ? underWay.order().get()
                : whole.epoch(pass);
        long end = firstFresh - pass * size();
        return returned.length == 0 || end <= 0
                ? order
                : new PatchedOrder(order, end - returned.length, returned, returned);
    }

    /** Returns the first draw, over all passes, that had never been made when the run resumed. */
    long firstFresh() {
        return firstFresh;
    }

    /** Returns the records of some draws, which ascend. */
    long[] ids(long[] draws) {
        long[] ids = new long[draws.length];
        for (int at = 0; at < draws.length; ) {
            long pass = draws[at] / size();
            for (Order order = order(pass); at < draws.length && draws[at] / size() == pass; at++) {
                ids[at] = order.idAt(draws[at] % size());
            }
        }
        return ids;
    }

    /** Returns where the dataset stands after so many draws, over all passes. */
    PassState after(long draws) {
        if (draws < firstFresh) {
            return after(firstFresh).withReturned(firstFresh - draws);
        }
        long pass = draws / Math.max(size(), 1);
        long drawn = draws % Math.max(size(), 1);
        if (underWay == null || pass != underWay.state().pass()) {
            return plain(pass, drawn);
        }
        PassState began = underWay.state();
        return drawn <= underWay.stretchEnd()
                ? new PassState(pass, drawn, began.shards(), began.finishedShards(), began.byFirstShuffle(), 0)
                : new PassState(pass, drawn, Growth.shardCounts(source), began.shards(), byFirstShuffle, 0);
    }

    private PassState plain(long pass, long drawn) {
        return new PassState(pass, drawn, Growth.shardCounts(source), List.of(), byFirstShuffle, 0);
    }

    private UnderWay resume(PassState state) throws IOException {
        Source begun = Growth.asOf(source, state.shards());
        Source finished = state.finishedShards().isEmpty() ? null : Growth.asOf(source, state.finishedShards());
        long start = finished == null ? 0 : finished.size();
        if (state.drawn() < start || state.drawn() > begun.size()) {
            throw new IllegalArgumentException("the checkpoint stands outside the records of " + source.name());
        }
        Renumbering ids = Growth.ids(List.of(begun), List.of(source));
        Renumbering left = finished == null
                ? Renumbering.none(begun.size())
                : Growth.ids(List.of(finished), List.of(begun)).others(begun.size());
        Renumbering added = ids.others(size());
        Epochs present = epochs(finished == null ? begun : Growth.only(begun, left), start, state.byFirstShuffle());
        Epochs appended = epochs(Growth.only(source, added), begun.size(), byFirstShuffle);
        return new UnderWay(
                state,
                begun.size(),
                () -> new ChainedOrder(
                        start,
                        new RenumberedOrder(new RenumberedOrder(present.epoch(state.pass()), left), ids),
                        new RenumberedOrder(appended.epoch(state.pass()), added)));
    }

    /** Orders the records of a stretch that starts at a position of its pass. */
    private Epochs epochs(Source records, long start, boolean byFirst) throws IOException {
        ShuffleRule shuffle = options.shuffles().get(byFirst ? 0 : index);
        long seed = Hash.of(shuffle.seed(), index);
        return datasets.epochs(records, shuffle.withSeed(start == 0 ? seed : Hash.of(seed, start)));
    }
}
