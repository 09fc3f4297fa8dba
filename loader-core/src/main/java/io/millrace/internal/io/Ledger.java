package io.millrace.internal.io;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Adds up a resource that only the collector releases. The collector runs when the heap fills, which may be never in a
 * program that reads without allocating; so the ledger brings a young collection on once the total has grown by some
 * slack and has also doubled. That bounds the garbage without stopping the host for a full collection.
 */
final class Ledger {
    private static final int FILLER_BYTES = 64 << 10;

    @SuppressWarnings("unused") // Keeps the compiler from dropping the allocations.
    private static volatile byte @Nullable [] filler;

    private final Set<Entry> entries = new HashSet<>();
    private final ReferenceQueue<Object> collected = new ReferenceQueue<>();
    private long total;
    // The least total since the last collection that was asked for.
    private long lowest;

    private static final class Entry extends WeakReference<Object> {
        final long amount;

        Entry(Object owner, long amount, ReferenceQueue<Object> queue) {
            super(owner, queue);
            this.amount = amount;
        }
    }

    /** Fills the young generation, which is the only way to have just that collected. */
    static void collectYoung() {
        WeakReference<Object> witness = new WeakReference<>(new Object());
        for (long left = Runtime.getRuntime().freeMemory(); left > 0 && !witness.refersTo(null); left -= FILLER_BYTES) {
            filler = new byte[FILLER_BYTES];
        }
        filler = null;
    }

    /** Counts an amount until its owner has been collected. */
    synchronized void add(Object owner, long amount) {
        entries.add(new Entry(owner, amount, collected));
        total += amount;
    }

    synchronized long total() {
        for (Reference<?> entry; (entry = collected.poll()) != null; ) {
            remove((Entry) entry);
        }
        return total;
    }

    /** Collects if the total has grown by more than {@code slack}, and doubled. */
    synchronized void collectIfGrown(long slack) {
        if (total() - lowest > Math.max(slack, lowest)) {
            collectYoung();
            recount();
        }
    }

    /** Follows a collection. The references are cleared by then, but another thread fills the queue. */
    synchronized void recount() {
        List.copyOf(entries).stream().filter(entry -> entry.refersTo(null)).forEach(this::remove);
        lowest = total;
    }

    private void remove(Entry entry) {
        if (entries.remove(entry)) {
            total -= entry.amount;
            lowest = Math.min(lowest, total);
        }
    }
}
