package io.millrace.source;

/** The bytes that are needed of each entry of some {@link Spans}: all of them, unless parts have been named. */
final class NeededParts {
    private boolean named;
    // A part's start in the high half, and its length in the low.
    private long[] parts = {};
    private long[] spare = {};

    void needAll() {
        named = false;
    }

    void need(int[] starts, int[] lengths, int from, int to) {
        if (parts.length < to) {
            parts = new long[to + to / 2];
            spare = new long[parts.length];
        }
        for (int entry = from; entry < to; entry++) {
            parts[entry] = (long) Math.max(starts[entry], 0) << Integer.SIZE | Math.max(lengths[entry], 0);
        }
        named = true;
    }

    /** Gives the part of each entry {@code from + i} to entry {@code from + places[i]}. */
    void move(int from, int to, int[] places) {
        if (named) {
            System.arraycopy(parts, from, spare, 0, to - from);
            for (int i = 0; i < to - from; i++) {
                parts[from + places[i]] = spare[i];
            }
        }
    }

    /** Returns the first needed byte of an entry that has so many. */
    int start(int entry, int bytes) {
        return named ? Math.min((int) (parts[entry] >>> Integer.SIZE), bytes) : 0;
    }

    int length(int entry, int bytes) {
        return named ? Math.min((int) parts[entry], bytes - start(entry, bytes)) : bytes;
    }
}
