package io.millrace.internal.prefetch;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Assembles items on several threads and hands them to one consumer in a fixed order.
 *
 * <p>An item can take less time than waking a thread, so threads claim <em>runs</em> of items, and the consumer
 * assembles a run itself whenever it would otherwise wait. Only {@link #close} may be called from another thread.
 */
public final class Prefetcher<T extends Prefetcher.Item> {
    private static final long RUN_NANOS = 50_000;
    private static final long SPIN_NANOS = 30_000;
    private static final int MAX_RUN_ITEMS = 256;
    private static final int RUNS_PER_THREAD = 4;

    /** A reusable result. */
    public interface Item {
        long bytes();

        /** Ends the consumer's loan, and tells whether the item is free to be used again. */
        boolean reclaim();
    }

    /** The items to make, in order. It is called by one thread at a time. */
    public interface Feed<T> {
        /** Assigns the next piece of work to an item, and tells whether more follows. */
        boolean claim(T item) throws IOException;
    }

    /** Makes claimed items. Each thread has its own. */
    public interface Maker<T> {
        void make(T item) throws IOException;
    }

    private final Supplier<T> newItem;
    private final long maxBytes;
    private final int maxRuns;
    private final RunPool<T> pool;
    private final Hand consumerHand;
    private final List<Background> workers = new ArrayList<>();
    private final AtomicReferenceArray<Run<T>> ring;
    private final ReentrantLock claiming = new ReentrantLock();
    private volatile @Nullable Feed<T> feed;
    private volatile long claimedRuns;
    private final AtomicLong takenRuns = new AtomicLong();
    private volatile int runItems = 1;
    private volatile int windowRuns = 1;
    private volatile @Nullable Thread waiter;
    private volatile boolean closed;
    private final AtomicLong waitNanos = new AtomicLong();
    private @Nullable Run<T> current;
    private int nextInRun;

    /** One thread's maker, and its number in the pool. */
    private final class Hand {
        final int number;
        final Supplier<Maker<T>> newMaker;

        @Nullable
        Maker<T> maker;

        Hand(int number, Supplier<Maker<T>> newMaker) {
            this.number = number;
            this.newMaker = newMaker;
        }

        void make(T item) throws IOException {
            if (maker == null) {
                maker = newMaker.get();
            }
            maker.make(item);
        }
    }

    /** Counts the consumer among the {@code threads}. What waits to be consumed is kept to about {@code maxBytes}. */
    public Prefetcher(int threads, long maxBytes, Supplier<T> newItem, Supplier<Maker<T>> newMaker) {
        this.newItem = newItem;
        this.maxBytes = maxBytes;
        maxRuns = RUNS_PER_THREAD * threads;
        ring = new AtomicReferenceArray<>(maxRuns);
        pool = new RunPool<>(threads);
        consumerHand = new Hand(0, newMaker);
        for (int number = 1; number < threads; number++) {
            Hand hand = new Hand(number, newMaker);
            workers.add(new Background("millrace-prefetch-" + number, () -> work(hand, true), this::hasRoom));
        }
    }

    /** Drops what was prefetched, and starts on a feed that has at least one item. */
    public void start(Feed<T> items) {
        stop();
        feed = items;
        workers.forEach(Background::wake);
    }

    /** Takes back the item that was lent last, and drops what was prefetched. */
    public void stop() {
        claiming.lock();
        try {
            feed = null;
        } finally {
            claiming.unlock();
        }
        recycleCurrent();
        while (takenRuns.get() < claimedRuns) {
            take(false);
            recycleCurrent();
        }
    }

    /** Lends the next item, which must exist, until the next call. If making it failed, that failure is thrown. */
    public T next() {
        Run<T> run = current;
        if (run == null || (nextInRun == run.made && run.failure == null)) {
            recycleCurrent();
            run = take(true);
            if (claimedRuns - takenRuns.get() <= windowRuns / 2 && feed != null) {
                for (int i = 0; i < workers.size(); i++) {
                    workers.get(i).wake();
                }
            }
        }
        if (nextInRun == run.made && run.failure != null) {
            throw unchecked(run.failure);
        }
        return run.items.get(nextInRun++);
    }

    /** Returns how long the consumer has waited for items, or spent making them. */
    public long waitNanos() {
        return waitNanos.get();
    }

    /** Ends the threads, waiting for what they are making. */
    public void close() {
        closed = true;
        feed = null;
        workers.forEach(Background::close);
        LockSupport.unpark(waiter);
        pool.clear();
    }

    private boolean hasRoom() {
        return feed != null && !closed && claimedRuns - takenRuns.get() < windowRuns;
    }

    /** Claims and makes one run, and tells whether there was one. */
    private boolean work(Hand hand, boolean waitForLock) {
        Run<T> run = claim(hand, waitForLock);
        if (run == null) {
            return false;
        }
        long start = System.nanoTime();
        long bytes = 0;
        try {
            for (; run.made < run.claimed; run.made++) {
                T item = run.items.get(run.made);
                hand.make(item);
                bytes += item.bytes();
            }
            adapt(run.made, bytes, System.nanoTime() - start);
        } catch (IOException | RuntimeException | Error e) {
            run.failure = e;
        }
        run.done = true;
        LockSupport.unpark(waiter);
        return true;
    }

    private @Nullable Run<T> claim(Hand hand, boolean waitForLock) {
        if (!hasRoom()) {
            return null;
        }
        if (waitForLock) {
            claiming.lock();
        } else if (!claiming.tryLock()) {
            return null;
        }
        try {
            Feed<T> items = feed;
            if (items == null || !hasRoom()) {
                return null;
            }
            Run<T> run = pool.take(hand.number, windowRuns + 1);
            if (!fill(run, items)) {
                feed = null;
            }
            long number = claimedRuns;
            ring.set((int) (number % maxRuns), run);
            claimedRuns = number + 1;
            return run;
        } finally {
            claiming.unlock();
        }
    }

    private boolean fill(Run<T> run, Feed<T> items) {
        boolean more = true;
        try {
            for (int wanted = runItems; more && run.claimed < wanted; run.claimed++) {
                if (run.claimed == run.items.size()) {
                    run.items.add(newItem.get());
                }
                more = items.claim(run.items.get(run.claimed));
            }
            return more;
        } catch (IOException | RuntimeException | Error e) {
            run.failure = e;
            return false;
        }
    }

    /** Sizes runs so that handing one over costs little beside making it, and the window so that it fits the bytes. */
    private void adapt(int items, long bytes, long nanos) {
        long itemBytes = bytes / Math.max(items, 1) + 1;
        long byTime = RUN_NANOS * items / (nanos + 1);
        int length = (int) Math.max(1, Math.min(Math.min(byTime, MAX_RUN_ITEMS), maxBytes / maxRuns / itemBytes));
        int window = (int) Math.max(1, Math.min(maxRuns, maxBytes / (itemBytes * length)));
        if (length != runItems || window != windowRuns) {
            runItems = length;
            windowRuns = window;
        }
    }

    /** Makes the next run the current one, once it is done. */
    private Run<T> take(boolean helping) {
        Run<T> run = finishedHead();
        if (run == null) {
            long start = System.nanoTime();
            run = await(helping);
            waitNanos.addAndGet(System.nanoTime() - start);
        }
        takenRuns.incrementAndGet();
        current = run;
        nextInRun = 0;
        return run;
    }

    private Run<T> await(boolean helping) {
        long spinUntil = System.nanoTime() + SPIN_NANOS;
        Run<T> run;
        while ((run = finishedHead()) == null) {
            if (closed) {
                throw new IllegalStateException("the loader is closed");
            }
            if (helping && work(consumerHand, false)) {
                spinUntil = System.nanoTime() + SPIN_NANOS;
            } else if (System.nanoTime() - spinUntil < 0) {
                Thread.onSpinWait();
            } else {
                park();
            }
        }
        return run;
    }

    /** Waits for a worker to finish a run. An interrupt is kept for the caller, since that wait is short. */
    private void park() {
        boolean interrupted = Thread.interrupted();
        waiter = Thread.currentThread();
        if (finishedHead() == null && !closed) {
            LockSupport.parkNanos(this, 1_000_000);
        }
        waiter = null;
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private @Nullable Run<T> finishedHead() {
        Run<T> run = takenRuns.get() < claimedRuns ? ring.get((int) (takenRuns.get() % maxRuns)) : null;
        return run != null && run.done ? run : null;
    }

    private void recycleCurrent() {
        Run<T> run = current;
        if (run != null) {
            for (int i = run.claimed - 1; i >= 0; i--) {
                if (!run.items.get(i).reclaim()) {
                    run.items.remove(i);
                }
            }
            current = null;
            pool.give(run);
        }
    }

    private static RuntimeException unchecked(Throwable failure) {
        if (failure instanceof Error error) {
            throw error;
        }
        return failure instanceof IOException io
                ? new UncheckedIOException(io.getMessage(), io)
                : (RuntimeException) failure;
    }
}
