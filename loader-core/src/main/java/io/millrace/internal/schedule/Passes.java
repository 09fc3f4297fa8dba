package io.millrace.internal.schedule;

import io.millrace.internal.hash.Hash;
import io.millrace.internal.order.ChainedOrder;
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
 * The passes of a mix over one of its datasets. One that is under way finishes as it began; see {@link Standing}. Records
 * that were returned to the dataset take the place of the last draws before its first fresh one.
 */
final class Passes implements Epochs {
    private final Recipe recipe;
    private final Corpus corpus;
    private final int index;
    private final Source source;
    private final boolean byFirstShuffle;
    private final Epochs whole;
    private final @Nullable UnderWay underWay;
    private final long firstFresh;
    private final long[] returned;

    /** A pass that has begun, and the position at which its present stretch ends. */
    private record UnderWay(Standing standing, long stretchEnd, Supplier<Order> order) {}

    /** Takes the dataset's place in the mix, and where it stands if it carries on from a checkpoint. */
    Passes(
            Recipe recipe,
            Corpus corpus,
            int index,
            Source source,
            @Nullable Standing standing,
            long[] returned,
            boolean version1)
            throws IOException {
        this.recipe = recipe;
        this.corpus = corpus;
        this.index = index;
        this.source = source;
        byFirstShuffle = version1 && recipe.hasOwnShuffle(index);
        whole = epochs(source, 0, byFirstShuffle);
        underWay = standing == null
                        || standing.drawn() == 0
                        || standing.owing(0).equals(plain(standing.pass(), standing.drawn()))
                ? null
                : resume(standing);
        firstFresh = standing == null ? 0 : Math.multiplyExact(standing.pass(), size()) + standing.drawn();
        if (standing != null && standing.owed() > firstFresh) {
            throw new IllegalArgumentException("the checkpoint stands outside the records of " + source.name());
        }
        this.returned = standing == null || standing.owed() == 0 ? new long[0] : returned;
    }

    @Override
    public long size() {
        return whole.size();
    }

    @Override
    public long windowRecords() {
        return whole.windowRecords();
    }

    @Override
    public boolean isShuffled() {
        return whole.isShuffled();
    }

    @Override
    public Order epoch(long pass) {
        Order order = underWay != null && pass == underWay.standing().pass()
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
            for (Order order = epoch(pass); at < draws.length && draws[at] / size() == pass; at++) {
                ids[at] = order.idAt(draws[at] % size());
            }
        }
        return ids;
    }

    /** Returns where the dataset stands after so many draws, over all passes. */
    Standing after(long draws) {
        if (draws < firstFresh) {
            return after(firstFresh).owing(firstFresh - draws);
        }
        long pass = draws / Math.max(size(), 1);
        long drawn = draws % Math.max(size(), 1);
        if (underWay == null || pass != underWay.standing().pass()) {
            return plain(pass, drawn);
        }
        Standing began = underWay.standing();
        return drawn <= underWay.stretchEnd()
                ? new Standing(pass, drawn, began.shards(), began.finishedShards(), began.byFirstShuffle(), 0)
                : new Standing(pass, drawn, Growth.shardCounts(source), began.shards(), byFirstShuffle, 0);
    }

    private Standing plain(long pass, long drawn) {
        return new Standing(pass, drawn, Growth.shardCounts(source), List.of(), byFirstShuffle, 0);
    }

    private UnderWay resume(Standing standing) throws IOException {
        Source begun = Growth.asOf(source, standing.shards());
        Source finished = standing.finishedShards().isEmpty() ? null : Growth.asOf(source, standing.finishedShards());
        long start = finished == null ? 0 : finished.size();
        if (standing.drawn() < start || standing.drawn() > begun.size()) {
            throw new IllegalArgumentException("the checkpoint stands outside the records of " + source.name());
        }
        Renumbering ids = Growth.ids(List.of(begun), List.of(source));
        Renumbering left = finished == null
                ? Renumbering.none(begun.size())
                : Growth.ids(List.of(finished), List.of(begun)).others(begun.size());
        Renumbering added = ids.others(size());
        Epochs present = epochs(finished == null ? begun : Growth.only(begun, left), start, standing.byFirstShuffle());
        Epochs appended = epochs(Growth.only(source, added), begun.size(), byFirstShuffle);
        return new UnderWay(
                standing,
                begun.size(),
                () -> new ChainedOrder(
                        start,
                        new RenumberedOrder(new RenumberedOrder(present.epoch(standing.pass()), left), ids),
                        new RenumberedOrder(appended.epoch(standing.pass()), added)));
    }

    /** Orders the records of a stretch that starts at a position of its pass. */
    private Epochs epochs(Source records, long start, boolean byFirst) throws IOException {
        ShuffleRule shuffle = recipe.shuffles().get(byFirst ? 0 : index);
        long seed = Hash.of(shuffle.seed(), index);
        return corpus.epochs(records, shuffle.withSeed(start == 0 ? seed : Hash.of(seed, start)));
    }
}
