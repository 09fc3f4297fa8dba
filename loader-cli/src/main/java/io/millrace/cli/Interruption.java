package io.millrace.cli;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Makes Ctrl-C leave nothing behind. Work that makes files is stopped with an exception, and the JVM waits while it
 * unwinds and deletes them. Anything else just ends.
 */
final class Interruption {
    private static final int PATIENCE_SECONDS = 30;

    private final ReentrantLock makingFiles = new ReentrantLock();
    private volatile boolean happened;

    /** Work that may make files, if only temporary ones. */
    @FunctionalInterface
    interface Work<T> {
        T run() throws IOException;
    }

    /** Such work with no result. */
    @FunctionalInterface
    interface Action {
        void run() throws IOException;
    }

    /** Starts to watch for the signals that end the JVM, on behalf of the calling thread. */
    void install(Runnable tidy) {
        Thread worker = Thread.currentThread();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            stop(worker);
            tidy.run();
        }));
    }

    void guard(Action action) throws IOException {
        guarded(() -> {
            action.run();
            return action;
        });
    }

    <T> T guarded(Work<T> work) throws IOException {
        makingFiles.lock();
        try {
            check();
            return work.run();
        } finally {
            makingFiles.unlock();
        }
    }

    void check() {
        if (happened) {
            throw new UncheckedIOException(new InterruptedIOException("interrupted"));
        }
    }

    boolean hasHappened() {
        return happened;
    }

    /** Keeps the lock, so that no more files are started. */
    private void stop(Thread worker) {
        happened = true;
        if (makingFiles.tryLock()) {
            return;
        }
        worker.interrupt();
        try {
            makingFiles.tryLock(PATIENCE_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
