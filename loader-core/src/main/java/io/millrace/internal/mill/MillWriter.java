package io.millrace.internal.mill;

import io.millrace.schema.Schema;
import io.millrace.schema.Statistics;
import io.millrace.source.AtomicFile;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Streams records into a file. While the caller fills one chunk, a second thread summarizes, checksums and writes the
 * one before, so memory stays at two chunks.
 */
public final class MillWriter implements Closeable {
    private static final int MAX_CHUNK_RECORDS = 1 << 20;

    private final Schema schema;
    private final AtomicFile file;
    private final int chunkBytes;
    private final long headerBytes;
    private final PendingRecord record;
    private final StatisticsLayout statisticsLayout;
    private final ExecutorService background =
            new ThreadPoolExecutor(0, 1, 1, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), task -> {
                Thread thread = new Thread(task, "millrace-writer");
                thread.setDaemon(true);
                return thread;
            });

    private ChunkBuilder filling;
    private CompletableFuture<ChunkBuilder> spare;
    private long valueBytes;
    // Only one chunk is being written at a time, and whoever writes it owns these.
    private final List<ChunkEntry> chunks = new ArrayList<>();
    private final List<Statistics> statistics;
    private long writtenRecords;

    /** Takes the file over. A chunk is closed once it has {@code chunkBytes}. */
    public MillWriter(AtomicFile file, Schema schema, int chunkBytes) throws IOException {
        this.file = file;
        this.schema = schema;
        this.chunkBytes = chunkBytes;
        RowLayout layout = new RowLayout(schema);
        statisticsLayout = new StatisticsLayout(schema);
        record = new PendingRecord(schema, layout);
        filling = new ChunkBuilder(schema, layout);
        spare = CompletableFuture.completedFuture(new ChunkBuilder(schema, layout));
        statistics = new ArrayList<>(Collections.nCopies(schema.columns().size(), Statistics.EMPTY));
        file.write(Header.encode(schema));
        headerBytes = file.position();
    }

    /** Returns the record that {@link #endRecord} adds. It is the same object each time. */
    public PendingRecord record() {
        return record;
    }

    public void endRecord() throws IOException {
        record.addTo(filling);
        valueBytes += record.valueBytes();
        if (filling.bytes() >= chunkBytes || filling.records() == MAX_CHUNK_RECORDS) {
            ChunkBuilder full = filling;
            BitSet markingMissing = record.markingMissing();
            // Rather than wait for the other thread, this one takes over part of its next job.
            List<Statistics> early = spare.isDone() ? null : full.summarize(markingMissing);
            filling = awaitSpare();
            spare = CompletableFuture.supplyAsync(
                    () -> write(full, early == null ? full.summarize(markingMissing) : early), background);
        }
    }

    /** Writes the last chunk and the footer, and puts the file in place; if {@code durable}, after a sync. */
    public void commit(boolean durable) throws IOException {
        awaitSpare();
        if (filling.records() > 0) {
            spare = spare.thenApply(unused -> write(filling, filling.summarize(record.markingMissing())));
            awaitSpare();
        }
        file.write(new Footer(schema, headerBytes, valueBytes, chunks, statistics).encode());
        if (durable) {
            file.commit();
        } else {
            file.publish();
        }
    }

    /** Discards the file, unless it was committed. */
    @Override
    public void close() throws IOException {
        background.shutdown();
        spare.exceptionally(failure -> filling).join();
        file.close();
    }

    private ChunkBuilder write(ChunkBuilder chunk, List<Statistics> own) {
        for (int column = 0; column < own.size(); column++) {
            statistics.set(column, statistics.get(column).merge(own.get(column)));
        }
        try {
            ChunkEntry entry = chunk.writeTo(file, writtenRecords, statisticsLayout.encode(own));
            chunks.add(entry);
            writtenRecords += entry.records();
            return chunk;
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }

    private ChunkBuilder awaitSpare() throws IOException {
        try {
            return spare.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof UncheckedIOException failure) {
                throw new IOException(failure.getMessage(), failure);
            }
            throw e;
        }
    }
}
