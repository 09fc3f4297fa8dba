package io.millrace.internal.memory;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Adds up a resource that only the collector releases. The collector runs when the heap fills, which may be never in a
 * program that reads without allocating; so the ledger asks for a collection once the total has grown by some slack and
 * has also doubled. That bounds the garbage, and costs a total that really is in use only a few collections.
 */
public final class Ledger {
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

    /** Counts an amount until its owner has been collected. */
    public synchronized void add(Object owner, long amount) {
        entries.add(new Entry(owner, amount, collected));
        total += amount;
    }

    public synchronized long total() {
        for (Reference<?> entry; (entry = collected.poll()) != null; ) {
            remove((Entry) entry);
        }
        return total;
    }

    /** Collects if the total has grown by more than {@code slack}, and doubled. */
    public synchronized void collectIfGrown(long slack) {
        if (total() - lowest > Math.max(slack, lowest)) {
            collect();
        }
    }

    public synchronized void collect() {
        System.gc();
        // The references are cleared by now, but another thread fills the queue.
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
