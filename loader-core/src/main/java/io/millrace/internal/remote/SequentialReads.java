package io.millrace.internal.remote;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.Optional;

/**
 * Follows readers who go through a dataset in file order, as passes and cursors do, and tells what to fetch for them. The
 * longer they go on, the further it runs ahead. For many threads, which may be far apart.
 */
final class SequentialReads {
    private static final int MAX_STREAMS = 64;
    private static final long ACTIVE_NANOS = 1_000_000_000;

    // The one that was used last comes first.
    private final Deque<Stream> streams = new ArrayDeque<>();

    /** Positions, from one up to another. */
    record Lead(long from, long to) {}

    /** What has been asked for without a jump, how far that ran ahead of the reader, and when. */
    private record Stream(long start, long end, long lead, long nanos) {}

    /**
     * Takes a stretch in which a reader has missed something, and returns what to fetch after it.
     *
     * @param step the first lead, and the gap that is no jump
     * @param maxLead what all streams together may run ahead
     */
    synchronized Lead after(long from, long to, long step, long maxLead) {
        long now = System.nanoTime();
        Optional<Stream> found = streams.stream()
                .filter(stream ->
                        from >= Math.max(stream.start(), stream.end() - 2 * maxLead) && from <= stream.end() + step)
                .max(Comparator.comparingLong(Stream::lead));
        found.ifPresent(streams::remove);
        long others = streams.stream()
                .filter(stream -> stream.end() > to + maxLead || stream.end() < from - maxLead)
                .filter(stream -> stream.lead() > 0 && now - stream.nanos() < ACTIVE_NANOS)
                .count();
        Stream last = found.orElse(new Stream(from, to, 0, now));
        long lead = found.isEmpty() ? 0 : Math.min(Math.max(4 * last.lead(), step), maxLead / (others + 1));
        streams.push(new Stream(last.start(), Math.max(last.end(), to + lead), lead, now));
        if (streams.size() > MAX_STREAMS) {
            streams.removeLast();
        }
        return new Lead(Math.max(last.end(), to), to + lead);
    }
}
