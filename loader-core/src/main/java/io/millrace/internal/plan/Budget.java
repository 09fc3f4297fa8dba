package io.millrace.internal.plan;

import io.millrace.internal.order.Permutation;

/**
 * Batches by a budget of samples. Bucketed, a pool is sorted by length, cut so that records times longest length fits,
 * and its batches are shuffled so that length has no trend. Otherwise records are taken in order while their lengths
 * add up to no more than the budget, as in CNTK. A record over the budget gets a batch of its own.
 */
final class Budget implements Batcher {
    // A batch of two needs many possible partners to be new, and a large one few.
    private static final int LEAST_REACH = 6;
    private static final int PAIR_REACH = 32;

    private final Batching batching;
    private final boolean varied;
    private final IndexSort sort = new IndexSort();
    private final Permutation batchOrder = new Permutation(0, 0);
    private int[] lengths = {};
    private int[] members = {};
    private int[] starts = {};

    /** If {@code varied}, the key decides where buckets are cut and which side of a cut the records near it take. */
    Budget(Batching batching, boolean varied) {
        this.varied = varied && batching.bucketing();
        this.batching = batching;
    }

    @Override
    public int group(int[] poolLengths, int count, long key, boolean lastPool) {
        lengths = poolLengths;
        members = batching.bucketing() ? sort.ascending(lengths, count) : sort.unsorted(count);
        if (starts.length <= count) {
            starts = new int[count + 1];
        }
        int firstCut = varied ? vary(count, key) : 0;
        int batches = 0;
        long sum = 0;
        int longest = 0;
        for (int i = 0; i < count; i++) {
            int length = Math.max(lengths[members[i]], 1);
            int taken = batches == 0 ? 0 : i - starts[batches - 1];
            sum += length;
            longest = Math.max(longest, length);
            long cost = batching.bucketing() ? (taken + 1L) * longest : sum;
            if (taken == 0 || i == firstCut || taken == batching.batchSize() || cost > batching.maxSamples()) {
                starts[batches++] = i;
                sum = length;
                longest = length;
            }
        }
        starts[batches] = count;
        batchOrder.reset(batches, key);
        return batches;
    }

    @Override
    public int rowsBefore(int batch) {
        return starts[chosen(batch)];
    }

    @Override
    public void fill(int batch, int rank, int worldSize, Step step) {
        int chosen = chosen(batch);
        int first = starts[chosen];
        step.globalRecords = starts[chosen + 1] - first;
        step.globalSamples = 0;
        step.overlong = 0;
        step.reserveFromPool(step.globalRecords / worldSize + 1, false);
        step.count = 0;
        for (int row = 0; row < step.globalRecords; row++) {
            step.globalSamples += lengths[members[first + row]];
        }
        for (long row = rank; row < step.globalRecords; row += worldSize) {
            step.poolPositions[step.count++] = members[first + (int) row];
        }
        step.rows = step.count;
    }

    private int chosen(int batch) {
        return batching.bucketing() ? (int) batchOrder.idAt(batch) : batch;
    }

    /** Loosens the order by length, and returns where the first batch ends early, or 0. That moves all later cuts. */
    private int vary(int count, long key) {
        int shortest = lengths[members[0]];
        int longest = lengths[members[count - 1]];
        int fitting = fitting(shortest);
        for (int at = 0, length = -1, reach = 0; at < count; at++) {
            if (lengths[members[at]] > length) {
                length = lengths[members[at]];
                long others = fitting(length) - 1L;
                reach = others < 1 ? 0 : LEAST_REACH + (int) (PAIR_REACH / (others * others));
            }
            Jitter.swap(members, lengths, count, at, reach, ~key);
        }
        // Records of one length are in random order already, and one batch needs no cut.
        return shortest == longest || count <= fitting(longest)
                ? 0
                : Math.floorMod(key, Math.max(1, Math.min(fitting, count)));
    }

    /** Returns how many records of a length a batch holds. */
    private int fitting(int length) {
        return (int) Math.min(batching.batchSize(), batching.maxSamples() / Math.max(length, 1));
    }
}
