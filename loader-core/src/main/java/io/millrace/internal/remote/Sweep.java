package io.millrace.internal.remote;

/**
 * Follows readers who go through a dataset in file order, as passes and cursors do, and tells what to fetch for them. The
 * longer they go on, the further it runs ahead. For many threads.
 */
final class Sweep {
    private long start;
    private long end;
    private long lead;

    /** Positions, from one up to another. */
    record Stretch(long from, long to) {}

    /**
     * Takes a stretch in which a reader has missed something, and returns what has yet to be asked for.
     *
     * @param near how far apart the threads of one pass may be
     */
    synchronized Stretch next(long from, long to, long near, long maxLead) {
        boolean goesOn = end > 0 && from >= start - near && from <= end + near;
        lead = goesOn ? Math.min(Math.max(4 * lead, near / 64 + 1), maxLead) : 0;
        long first = goesOn ? end : from;
        start = from;
        end = Math.max(first, to + lead);
        return new Stretch(first, end);
    }
}
