package io.millrace.internal.order;

/**
 * Shuffles positions that lie in many windows at once, one in each of its slots, with loops that the compiler
 * vectorizes. A slot keeps its window's keys, so it pays to use it for the same window again. For one thread.
 */
final class WindowTile {
    /** Stands for a result that only the window's own {@link Permutation} can give. */
    static final long UNKNOWN = -1;

    // With up to 32 bits, a permutation's high half has at most 12.
    private static final int MAX_LOW_BITS = 20;

    private final int laneBits;
    private final long[] firstPositions;
    private final long[] firstIndexes;
    private final int[] sizes;
    private final int[] masks;
    private final int[] scales;
    // By round. A slot sits out the rounds that its window does not have, where its radix is 0.
    private final int[][] radixes;
    private final int[][] keys;
    private final int[] lows;
    private final int[] highs;
    private int rounds;

    /** Takes windows whose positions are {@code 2^laneBits} apart. */
    WindowTile(int slots, int laneBits) {
        this.laneBits = laneBits;
        firstPositions = new long[slots];
        firstIndexes = new long[slots];
        sizes = new int[slots];
        masks = new int[slots];
        scales = new int[slots];
        radixes = new int[Permutation.MAX_ROUNDS / 2][slots];
        keys = new int[Permutation.MAX_ROUNDS][slots];
        lows = new int[slots];
        highs = new int[slots];
    }

    /** Gives a slot a window, and a position in it. A window past 2^30 records gives {@link #UNKNOWN}. */
    void bind(int slot, Permutation permutation, long firstPosition, long firstIndex, long position) {
        sizes[slot] = permutation.size() <= 1 << 30 ? (int) permutation.size() : 0;
        firstPositions[slot] = firstPosition;
        firstIndexes[slot] = firstIndex;
        masks[slot] = permutation.lowMask;
        scales[slot] = 1 << (MAX_LOW_BITS - permutation.lowBits);
        rounds = Math.max(rounds, permutation.rounds);
        for (int round = 0; round < rounds; round++) {
            radixes[round / 2][slot] = round < permutation.rounds ? permutation.radix : 0;
            keys[round][slot] = permutation.keys[round];
        }
        lows[slot] = (int) ((position - firstPosition) >>> laneBits);
    }

    /** Puts position i in slot {@code i + shift} while it lies in that slot's window, and returns where it stopped. */
    int put(long[] positions, int from, int to, int shift) {
        for (int i = from; i < to; i++) {
            // A position of another lane has low bits left, which make the place far too large.
            long place = Long.rotateRight(positions[i] - firstPositions[i + shift], laneBits);
            if (place < 0 || place >= sizes[i + shift]) {
                return i;
            }
            lows[i + shift] = (int) place;
        }
        return to;
    }

    void shuffle(int from, int to) {
        split(highs, lows, scales, masks, from, to);
        for (int round = 0; round < rounds; round += 2) {
            mixHighs(highs, lows, keys[round], radixes[round / 2], from, to);
            mixLows(lows, highs, keys[round + 1], radixes[round / 2], masks, from, to);
        }
        join(lows, highs, masks, from, to);
    }

    /** Returns the {@linkplain Blocks index} of the record at a slot's position, or {@link #UNKNOWN}. */
    long index(int slot) {
        long place = Integer.toUnsignedLong(lows[slot]);
        return place < sizes[slot] ? firstIndexes[slot] + place : UNKNOWN;
    }

    /** It multiplies, since Java 17 does not vectorize shifts by differing amounts. */
    private static void split(int[] highs, int[] lows, int[] scales, int[] masks, int from, int to) {
        for (int i = from; i < to; i++) {
            highs[i] = (lows[i] * scales[i]) >>> MAX_LOW_BITS;
            lows[i] &= masks[i];
        }
    }

    private static void mixHighs(int[] highs, int[] lows, int[] keys, int[] radixes, int from, int to) {
        for (int i = from; i < to; i++) {
            highs[i] = Permutation.nextHigh(highs[i], lows[i], keys[i], radixes[i]);
        }
    }

    private static void mixLows(int[] lows, int[] highs, int[] keys, int[] radixes, int[] masks, int from, int to) {
        for (int i = from; i < to; i++) {
            int taking = -radixes[i] >> (Integer.SIZE - 1);
            lows[i] = (lows[i] + (Permutation.nextLow(0, highs[i], keys[i], masks[i]) & taking)) & masks[i];
        }
    }

    private static void join(int[] lows, int[] highs, int[] masks, int from, int to) {
        for (int i = from; i < to; i++) {
            lows[i] += highs[i] * (masks[i] + 1);
        }
    }
}
