package io.millrace.formats.internal.table;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** Runs a table's reader on a second thread, a few blocks ahead of the caller. */
final class ReadAhead implements Closeable {
    private static final int BLOCKS = 6;

    private final Table.Reader reader;
    private final ExecutorService background = Executors.newSingleThreadExecutor(task -> {
        Thread thread = new Thread(task, "millrace-import");
        thread.setDaemon(true);
        return thread;
    });
    private final Queue<CompletableFuture<Block>> ahead = new ArrayDeque<>();
    private CompletableFuture<?> last = CompletableFuture.completedFuture(null);
    private @Nullable Block lent;
    private volatile boolean closed;

    ReadAhead(Table.Reader reader) {
        this.reader = reader;
        for (int i = 0; i < BLOCKS; i++) {
            schedule(new Block());
        }
    }

    /** Returns the next block, which is valid until the next call. It has no rows at the table's end. */
    Block next() throws IOException {
        if (lent != null) {
            schedule(lent);
        }
        try {
            lent = ahead.remove().join();
            return lent;
        } catch (CompletionException e) {
            if (e.getCause() instanceof UncheckedIOException failure) {
                throw failure.getCause();
            }
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException failure ? failure : e;
        }
    }

    @Override
    public void close() throws IOException {
        closed = true;
        last.exceptionally(failure -> null).join();
        background.shutdown();
        reader.close();
    }

    /** Chains the block to the one before, so that nothing is read after a failure. */
    private void schedule(Block block) {
        CompletableFuture<Block> filled = last.thenApplyAsync(unused -> fill(block), background);
        ahead.add(filled);
        last = filled;
    }

    private Block fill(Block block) {
        block.clear();
        try {
            if (!closed) {
                reader.fill(block);
                block.setPosition(reader.position());
            }
            return block;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
