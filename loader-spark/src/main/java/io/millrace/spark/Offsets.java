package io.millrace.spark;

import java.util.Arrays;

/** Where each of some consecutive ranges starts and ends. Reusable. */
final class Offsets {
    private int[] starts = new int[2];
    private int count;

    void clear() {
        count = 0;
    }

    void add(int length) {
        if (count + 1 == starts.length) {
            starts = Arrays.copyOf(starts, 2 * starts.length);
        }
        starts[count + 1] = starts[count] + length;
        count++;
    }

    int start(int range) {
        return starts[range];
    }

    int length(int range) {
        return starts[range + 1] - starts[range];
    }
}
