package io.millrace.internal.plan;

import java.util.Arrays;

/** A stable radix sort of indexes by their keys, which reuses its arrays. */
final class IndexSort {
    private static final int DIGIT_BITS = 12;
    private static final int DIGIT_MASK = (1 << DIGIT_BITS) - 1;

    private final int[] starts = new int[DIGIT_MASK + 2];
    private int[] indexes = {};
    private int[] spare = {};

    /** Returns 0 to count - 1 in their own order, valid until the next call. */
    int[] unsorted(int count) {
        if (indexes.length < count) {
            indexes = new int[count + count / 8];
            spare = new int[indexes.length];
        }
        for (int i = 0; i < count; i++) {
            indexes[i] = i;
        }
        return indexes;
    }

    /** Returns 0 to count - 1 by ascending key, valid until the next call. No key is negative. */
    int[] ascending(int[] keys, int count) {
        unsorted(count);
        int usedBits = 0;
        for (int i = 0; i < count; i++) {
            usedBits |= keys[i];
        }
        for (int shift = 0; shift < Integer.SIZE && usedBits >>> shift != 0; shift += DIGIT_BITS) {
            sortByDigit(keys, count, shift);
        }
        return indexes;
    }

    private void sortByDigit(int[] keys, int count, int shift) {
        Arrays.fill(starts, 0);
        for (int i = 0; i < count; i++) {
            starts[(keys[i] >>> shift & DIGIT_MASK) + 1]++;
        }
        for (int digit = 1; digit < starts.length; digit++) {
            starts[digit] += starts[digit - 1];
        }
        for (int i = 0; i < count; i++) {
            spare[starts[keys[indexes[i]] >>> shift & DIGIT_MASK]++] = indexes[i];
        }
        int[] sorted = spare;
        spare = indexes;
        indexes = sorted;
    }
}
