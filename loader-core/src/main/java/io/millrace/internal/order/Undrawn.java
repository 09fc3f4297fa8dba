package io.millrace.internal.order;

import java.util.Arrays;
import java.util.stream.LongStream;

/**
 * The draws that one source of a mix has yet to give, counted over all its passes.
 *
 * @param skipped those before {@code next}, in ascending order
 * @param next the draw from which it has given none
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared, and its arrays are only read.
public record Undrawn(long[] skipped, long next) {
    /** Takes the draw that each lane would make next, the source's first of the epoch, and those that it takes back. */
    static Undrawn of(long[] nextInLanes, long firstDraw, LongStream returned) {
        int lanes = nextInLanes.length;
        long next = Math.max(firstDraw, Arrays.stream(nextInLanes).max().orElseThrow() - lanes + 1);
        LongStream lagging = Arrays.stream(nextInLanes)
                .flatMap(own -> LongStream.iterate(own, draw -> draw < next, draw -> draw + lanes));
        return new Undrawn(LongStream.concat(lagging, returned).sorted().toArray(), next);
    }

    /** Returns those before a draw, in ascending order. */
    public LongStream before(long end) {
        return LongStream.concat(Arrays.stream(skipped).filter(draw -> draw < end), LongStream.range(next, end));
    }

    /** Returns how many come before a draw. */
    public long countBefore(long end) {
        return Arrays.stream(skipped).filter(draw -> draw < end).count() + Math.max(end - next, 0);
    }
}
