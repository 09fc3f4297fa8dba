package io.millrace.internal.plan;

import java.util.BitSet;
import org.agrona.collections.Long2ObjectHashMap;

/**
 * Where an epoch's batches are counted from: its start, or the point at which a resumed run changed its options. Pools
 * are numbered afresh from there.
 *
 * @param step the number of the first batch
 * @param position the position of the order that it starts at
 * @param given by position, the pieces that records gave before that point. It is only read
 * @param earliest the first place that batches can be delivered from
 */
public record Origin(long step, long position, Long2ObjectHashMap<BitSet> given, Place earliest) {
    public static Origin startOf(long epoch) {
        return new Origin(0, 0, new Long2ObjectHashMap<>(), Place.startOf(epoch));
    }
}
