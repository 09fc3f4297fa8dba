package io.millrace.internal.threads;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Daemon threads that start when they are first needed, and park when there is no work, leaving their cores to the
 * trainer. After a while without work they end, so an abandoned loader leaks nothing.
 */
public final class Crew {
    private static final long IDLE_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final String name;
    private final Work work;
    // Guarded by this. Workers are numbered from 1.
    private final @Nullable Worker[] workers;
    private final ArrayDeque<Worker> parked = new ArrayDeque<>();
    private volatile int resting;
    private volatile boolean closed;

    /** What the threads do. */
    public interface Work {
        /** Does some work, if there is any, and tells whether there was. */
        boolean run(int worker);

        /** Tells whether work may have come since {@link #run} last found none for a worker. */
        boolean exists(int worker);
    }

    private final class Worker extends Thread {
        final int number;
        volatile boolean woken;

        Worker(int number) {
            super(name + "-" + number);
            this.number = number;
            setDaemon(true);
        }

        @Override
        public void run() {
            try {
                boolean wanted = true;
                while (wanted && !closed) {
                    wanted = work.run(number) || rest(this);
                }
            } finally {
                retire(this);
            }
        }
    }

    public Crew(String name, int threads, Work work) {
        this.name = name;
        this.work = work;
        workers = new Worker[threads];
        resting = threads;
    }

    /** Sets one more thread to work, if there is one. Call it after the work has been made available. */
    public void wakeOne() {
        if (resting > 0) {
            LockSupport.unpark(enlist());
        }
    }

    /** Like {@link #close}, for threads that may be waiting on a network. */
    public void abort() {
        synchronized (this) {
            closed = true;
            Arrays.stream(workers).filter(Objects::nonNull).forEach(Thread::interrupt);
        }
        close();
    }

    /** Ends the threads, and waits for them unless the caller is such a thread itself. */
    public void close() {
        List<Worker> running;
        synchronized (this) {
            closed = true;
            running = Arrays.stream(workers).filter(Objects::nonNull).toList();
        }
        running.forEach(LockSupport::unpark);
        try {
            for (Worker worker : Thread.currentThread() instanceof Worker ? List.<Worker>of() : running) {
                worker.join();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Returns the thread that parked last, or else starts one. */
    private synchronized @Nullable Worker enlist() {
        if (resting == 0 || closed) {
            return null;
        }
        resting--;
        Worker worker = parked.poll();
        if (worker == null) {
            int free = Arrays.asList(workers).indexOf(null);
            worker = new Worker(free + 1);
            try {
                worker.start();
            } catch (OutOfMemoryError e) {
                return null; // The system allows no more threads, so the crew is one fewer from now on.
            }
            workers[free] = worker;
        }
        worker.woken = true;
        return worker;
    }

    /** Parks, and tells whether there is a reason to go on. */
    private boolean rest(Worker worker) {
        synchronized (this) {
            worker.woken = false;
            parked.push(worker);
            resting++;
        }
        if (work.exists(worker.number)) {
            wakeOne(); // It came just before this thread could be found.
        }
        long deadline = System.nanoTime() + IDLE_NANOS;
        while (!worker.woken && !closed && System.nanoTime() - deadline < 0) {
            LockSupport.parkNanos(this, deadline - System.nanoTime());
            Thread.interrupted(); // A transform may have set the flag, and parking would then spin.
        }
        synchronized (this) {
            if (parked.remove(worker)) {
                workers[worker.number - 1] = null;
            }
            return worker.woken;
        }
    }

    private synchronized void retire(Worker worker) {
        if (worker.equals(workers[worker.number - 1])) {
            workers[worker.number - 1] = null;
            resting++;
        }
    }
}
