package io.millrace.internal.prefetch;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A daemon thread that works while there is work and parks when there is none, leaving the core to the trainer. After a
 * while without work it ends, so an abandoned loader leaks nothing; waking it starts another.
 */
final class Background {
    private static final long IDLE_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final String name;
    private final BooleanSupplier work;
    private final BooleanSupplier hasWork;
    private volatile @Nullable Thread thread;
    private volatile boolean parked;
    private volatile boolean closed;

    /** Marks these threads, two of which must never wait for each other. */
    private static final class Worker extends Thread {
        Worker(Runnable task, String name) {
            super(task, name);
        }
    }

    /** Takes a task that does some work, if there is any, and tells whether there was. */
    Background(String name, BooleanSupplier work, BooleanSupplier hasWork) {
        this.name = name;
        this.work = work;
        this.hasWork = hasWork;
    }

    void wake() {
        Thread running = thread;
        if (running == null) {
            start();
        } else if (parked) {
            parked = false;
            LockSupport.unpark(running);
        }
    }

    /** Ends the thread, and waits for it unless the caller is interrupted or is such a thread itself. */
    void close() {
        Thread running;
        synchronized (this) {
            closed = true;
            running = thread;
        }
        LockSupport.unpark(running);
        if (running != null && !(Thread.currentThread() instanceof Worker)) {
            try {
                running.join();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private synchronized void start() {
        if (thread == null && !closed) {
            Thread started = new Worker(this::run, name);
            started.setDaemon(true);
            thread = started;
            started.start();
        }
    }

    private void run() {
        try {
            boolean wanted = true;
            while (wanted && !closed) {
                wanted = work.getAsBoolean() || awaitWork();
            }
        } finally {
            thread = null;
        }
    }

    private boolean awaitWork() {
        long deadline = System.nanoTime() + IDLE_NANOS;
        while (!closed && System.nanoTime() - deadline < 0) {
            parked = true;
            if (hasWork.getAsBoolean()) {
                parked = false;
                return true;
            }
            LockSupport.parkNanos(this, deadline - System.nanoTime());
            Thread.interrupted(); // A transform may have set the flag, and parking would then spin.
        }
        return false;
    }
}
