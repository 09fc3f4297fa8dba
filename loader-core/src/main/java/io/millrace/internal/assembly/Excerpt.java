package io.millrace.internal.assembly;

import io.millrace.internal.hash.Hash;
import io.millrace.internal.order.RecordRandom;
import io.millrace.schema.Column;

/** So many consecutive samples of a value's first axis: those in its middle, or those at a random place. */
public record Excerpt(int length, boolean random) {
    // Sets an excerpt's random numbers apart from a transform's.
    private static final long DOMAIN = 0x65786365727074L;

    public Excerpt {
        if (length < 1) {
            throw new IllegalArgumentException("an excerpt needs a length of at least 1, not " + length);
        }
    }

    /** Returns a record's random number. It is the same for all fields, so that equally long columns stay aligned. */
    static long draw(RecordRandom random, long seed, long epoch, long key) {
        return random.reset(seed, epoch, Hash.of(key, DOMAIN)).nextLong();
    }

    /** Returns the first sample that is kept of so many, given the record's {@link #draw}. */
    int start(int samples, long draw) {
        long spare = Math.max(0, samples - length);
        return (int) (random ? Math.multiplyHigh(draw >>> 1, 2 * (spare + 1)) : spare / 2);
    }

    /** Returns a shape whose first axis varies, as that of every excerpt may. */
    static int[] shape(int[] whole) {
        int[] shape = whole.clone();
        shape[0] = Column.VARIABLE;
        return shape;
    }
}
