package io.millrace.internal.order;

import io.millrace.internal.hash.Hash;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.LongFunction;

/**
 * The epochs of a mix.
 *
 * @param firstDraws gives, for an epoch, the draw that each part starts at
 * @param draws gives, for an epoch, the number that each part makes
 * @param repeatsDiffer whether a record that comes again within an epoch gets other random numbers
 */
public record MixedEpochs(
        List<Epochs> parts,
        LongFunction<long[]> firstDraws,
        LongFunction<long[]> draws,
        long seed,
        boolean repeatsDiffer)
        implements Epochs {
    /** Returns the first epoch's size. Until the first runs out, later ones may differ by a record per part. */
    @Override
    public long size() {
        return Arrays.stream(draws.apply(0)).sum();
    }

    @Override
    public long windowRecords() {
        return Math.min(
                size() - 1, parts.stream().mapToLong(Epochs::windowRecords).sum());
    }

    @Override
    public boolean isShuffled() {
        return parts.stream().anyMatch(Epochs::isShuffled);
    }

    @Override
    public Order epoch(long epoch) {
        return order(epoch);
    }

    /** Returns what each part has yet to give at a position, if the draws at some earlier ones are taken back. */
    public List<Undrawn> undrawn(long epoch, long position, long[] takenBack) {
        Iterator<Undrawn> drawing = order(epoch).undrawn(position, takenBack).iterator();
        long[] firsts = firstDraws.apply(epoch);
        long[] counts = draws.apply(epoch);
        List<Undrawn> all = new ArrayList<>();
        for (int i = 0; i < parts.size(); i++) {
            all.add(counts[i] > 0 ? drawing.next() : new Undrawn(new long[0], firsts[i]));
        }
        return all;
    }

    private MixedOrder order(long epoch) {
        List<MixedOrder.Share> shares = new ArrayList<>();
        long[] firsts = firstDraws.apply(epoch);
        long[] counts = draws.apply(epoch);
        long firstId = 0;
        for (int i = 0; i < parts.size(); firstId += parts.get(i++).size()) {
            if (counts[i] > 0) {
                shares.add(new MixedOrder.Share(parts.get(i), firstId, firsts[i], counts[i]));
            }
        }
        return new MixedOrder(shares, Hash.of(seed, epoch), repeatsDiffer);
    }
}
