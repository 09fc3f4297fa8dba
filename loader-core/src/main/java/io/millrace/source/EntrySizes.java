package io.millrace.source;

import io.millrace.schema.Limits;

/** The {@linkplain ValueLayout sizes} of the entries of some {@link Spans}, and the bytes that follow from them. */
final class EntrySizes {
    /** How many sizes an entry has. With none, all entries have {@link #fixedBytes}. */
    final int perEntry;

    int fixedBytes;
    int[] byteLengths = {};

    private final ValueLayout layout;
    private int[] sizes = {};
    private int[] spare = {};

    EntrySizes(ValueLayout layout, int fixedBytes) {
        this.layout = layout;
        this.fixedBytes = fixedBytes;
        perEntry = layout.sizeCount();
    }

    void allocate(int entries) {
        sizes = new int[Math.multiplyExact(entries, perEntry)];
        byteLengths = new int[perEntry == 0 ? 0 : entries];
    }

    int get(int entry, int which) {
        return sizes[entry * perEntry + which];
    }

    void set(int entry, int which, int size) {
        sizes[entry * perEntry + which] = size;
    }

    int elements(int entry) {
        return (int) layout.elements(sizes, entry * perEntry);
    }

    int byteLength(int entry) {
        return perEntry == 0 ? fixedBytes : byteLengths[entry];
    }

    /** Returns the bytes of the shortest of some entries. */
    int shortest(int from, int to) {
        int shortest = perEntry == 0 ? fixedBytes : Integer.MAX_VALUE;
        for (int entry = from; perEntry > 0 && entry < to; entry++) {
            shortest = Math.min(shortest, byteLengths[entry]);
        }
        return shortest;
    }

    /** Works out a variable entry's bytes once its sizes are set, and tells whether they are within the limit. */
    boolean measure(int entry) {
        long bytes = layout.byteLength(sizes, entry * perEntry);
        byteLengths[entry] = bytes > Limits.RECORD_BYTES ? 0 : (int) bytes;
        return bytes <= Limits.RECORD_BYTES;
    }

    /** Makes entry {@code from + i} what {@code from + sources[i]} was. */
    void reorder(int from, int to, int[] sources) {
        for (int which = 0; which < perEntry; which++) {
            reorder(sizes, from * perEntry + which, perEntry, to - from, sources);
        }
        if (perEntry > 0) {
            reorder(byteLengths, from, 1, to - from, sources);
        }
    }

    private void reorder(int[] values, int first, int stride, int length, int[] sources) {
        if (spare.length < length) {
            spare = new int[byteLengths.length];
        }
        for (int i = 0; i < length; i++) {
            spare[i] = values[first + sources[i] * stride];
        }
        for (int i = 0; i < length; i++) {
            values[first + i * stride] = spare[i];
        }
    }
}
