package io.millrace.formats.adios;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Predicate;

/**
 * Bounds the memory of decoded blocks, dropping the oldest first. Each block holds its own bytes, so a hit takes no
 * lock and never comes here. For many threads.
 */
final class BlockCache {
    /** One budget for all files, however many are open: a quarter of the heap. */
    static final BlockCache SHARED = new BlockCache(Runtime.getRuntime().maxMemory() / 4);

    private final long maxBytes;
    private final Queue<Held> held = new ArrayDeque<>();
    private long heldBytes;

    private record Held(Payload payload, int bytes) {}

    private BlockCache(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    /** Counts a block that was just decoded. It stays until the next one comes, even if it is over the budget alone. */
    synchronized void add(Payload payload, int bytes) {
        while (!held.isEmpty() && heldBytes + bytes > maxBytes) {
            drop(held.remove());
        }
        held.add(new Held(payload, bytes));
        heldBytes += bytes;
    }

    synchronized void removeIf(Predicate<Payload> unwanted) {
        for (int left = held.size(); left > 0; left--) {
            Held block = held.remove();
            if (unwanted.test(block.payload())) {
                drop(block);
            } else {
                held.add(block);
            }
        }
    }

    private void drop(Held block) {
        heldBytes -= block.bytes();
        block.payload().forget();
    }
}
