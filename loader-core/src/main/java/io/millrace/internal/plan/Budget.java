package io.millrace.internal.plan;

import io.millrace.internal.order.Permutation;

/**
 * Batches by a budget of samples. Bucketed, a pool is sorted by length, cut so that records times longest length fits,
 * and its batches are shuffled so that length has no trend. Otherwise records are taken in order while their lengths
 * add up to no more than the budget, as in CNTK. A record over the budget gets a batch of its own.
 */
final class Budget implements Grouping {
    private final Batching batching;
    private final IndexSort sort = new IndexSort();
    private final Permutation batchOrder = new Permutation(0, 0);
    private long[] ids = {};
    private int[] lengths = {};
    private int[] members = {};
    private int[] starts = {};

    Budget(Batching batching) {
        this.batching = batching;
    }

    @Override
    public int group(long[] poolIds, int[] poolLengths, int count, long key, boolean lastPool) {
        ids = poolIds;
        lengths = poolLengths;
        members = batching.bucketing() ? sort.ascending(lengths, count) : sort.unsorted(count);
        if (starts.length <= count) {
            starts = new int[count + 1];
        }
        int batches = 0;
        long sum = 0;
        for (int i = 0; i < count; i++) {
            int length = Math.max(lengths[members[i]], 1);
            int taken = batches == 0 ? 0 : i - starts[batches - 1];
            sum += length;
            long cost = batching.bucketing() ? (taken + 1L) * length : sum;
            if (taken == 0 || taken == batching.batchSize() || cost > batching.maxSamples()) {
                starts[batches++] = i;
                sum = length;
            }
        }
        starts[batches] = count;
        batchOrder.reset(batches, key);
        return batches;
    }

    @Override
    public void fill(int batch, int rank, int worldSize, Step step) {
        int chosen = batching.bucketing() ? (int) batchOrder.idAt(batch) : batch;
        int first = starts[chosen];
        step.globalRecords = starts[chosen + 1] - first;
        step.globalSamples = 0;
        step.reserve(step.globalRecords / worldSize + 1, false);
        step.count = 0;
        for (int row = 0; row < step.globalRecords; row++) {
            step.globalSamples += lengths[members[first + row]];
        }
        for (long row = rank; row < step.globalRecords; row += worldSize) {
            step.ids[step.count++] = ids[members[first + (int) row]];
        }
        step.rows = step.count;
    }
}
