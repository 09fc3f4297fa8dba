package io.millrace.djl;

import ai.djl.ndarray.NDManager;
import io.millrace.Batch;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Decides when an engine may share the loader's buffers, and when they go back.
 *
 * <p>Once an array has left its batch, nothing tells when the last view of it dies, so that batch's buffers are never
 * reused or freed. A program that keeps one array is likely to keep more, so the lender then stops lending; with the cap
 * on open loans, that bounds what is lost.
 */
final class Lender {
    static final int MAX_OPEN_LOANS = 8;

    /** Keeps lent buffers from the collector, even when their loader and their manager are gone. */
    private static final Set<Buffers> LENT = ConcurrentHashMap.newKeySet();

    private final AtomicInteger openLoans = new AtomicInteger();
    private volatile boolean stopped;

    /** A loan's buffers, apart from its batch, which would keep the whole dataset mapped. Equal only to itself. */
    private static final class Buffers {
        final List<ByteBuffer> all = new ArrayList<>();
    }

    /** A batch's buffers, lent until its manager closes. */
    final class Loan implements AutoCloseable {
        private final Batch batch;
        private final Departures departures;
        private final Buffers buffers = new Buffers();

        private Loan(Batch batch, Departures departures) {
            this.batch = batch.retain();
            this.departures = departures;
            LENT.add(buffers);
            openLoans.incrementAndGet();
        }

        /** Adds one of the batch's buffers to the loan, and returns it. */
        ByteBuffer keep(ByteBuffer buffer) {
            buffers.all.add(buffer);
            return buffer;
        }

        @Override
        public void close() {
            if (departures.any()) {
                stopped = true;
            } else {
                LENT.remove(buffers);
                batch.release();
                openLoans.decrementAndGet();
            }
        }
    }

    /** Lends a batch to a new, empty manager, or returns null if its tensors have to be copied. */
    @Nullable
    Loan lend(Batch batch, NDManager manager) {
        if (stopped || openLoans.get() >= MAX_OPEN_LOANS) {
            return null;
        }
        Departures departures = new Departures();
        if (!departures.watch(manager)) {
            return null;
        }
        Loan loan = new Loan(batch, departures);
        manager.attachInternal(NDManager.nextUid(), loan);
        return loan;
    }
}
