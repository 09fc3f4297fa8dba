package io.millrace.internal.plan;

import java.util.BitSet;
import org.agrona.collections.Long2ObjectHashMap;

/**
 * What an epoch has yet to deliver at some place.
 *
 * @param end the position from which nothing has been delivered
 * @param positions those before it whose records are still due, in ascending order
 * @param given by position, the pieces that some of these have given
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared, and its arrays are only read.
public record Leftover(long end, long[] positions, Long2ObjectHashMap<BitSet> given) {
    static Leftover from(long position) {
        return new Leftover(position, new long[0], new Long2ObjectHashMap<>());
    }
}
