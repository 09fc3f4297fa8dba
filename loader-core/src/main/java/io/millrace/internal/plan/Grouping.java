package io.millrace.internal.plan;

/** Cuts one pool of records after another into global batches. */
interface Grouping {
    /**
     * Takes a pool, whose arrays stay unchanged until the next, and returns its number of batches.
     *
     * @param key decides the order of the batches
     * @param lastPool whether the epoch ends with it
     */
    int group(long[] ids, int[] lengths, int count, long key, boolean lastPool);

    /** Fills in a rank's entries of a batch, and the global counts. */
    void fill(int batch, int rank, int worldSize, Step step);
}
