package io.millrace;

import io.millrace.internal.folder.Replacing;
import io.millrace.internal.io.Faults;
import io.millrace.internal.mill.Given;
import io.millrace.internal.mill.Losses;
import io.millrace.internal.mill.MillWriter;
import io.millrace.internal.mill.Refusals;
import io.millrace.internal.mill.Rows;
import io.millrace.internal.mill.SourceCopy;
import io.millrace.schema.Agreement;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.Limits;
import io.millrace.schema.Schema;
import io.millrace.source.AtomicFile;
import io.millrace.source.Source;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes a {@code .mill} file in bounded memory, from single records, {@linkplain RecordBlock blocks} of them and whole
 * datasets, in any mix. The same records give the same file however they come. Nothing appears at the path until
 * {@link #commit}. If a write or an append fails halfway, it discards the file, so none is ever committed with a gap.
 *
 * <p>It is for one thread at a time, and can pass to another between records. A thread that uses it during another's
 * record or append gets an {@link IllegalStateException}.
 *
 * <pre>{@code
 * try (DatasetWriter writer = DatasetWriter.create(path, schema)) {
 *     writer.column("image").put(pixels);
 *     writer.column("label").put(7);
 *     writer.endRecord();
 *     writer.commit();
 * }
 * }</pre>
 */
public final class DatasetWriter implements Closeable {
    private final Path path;
    private final Schema schema;
    private final Progress progress;
    private final MillWriter file;
    private final ColumnWriter[] columns;
    private final AtomicReference<@Nullable Thread> user = new AtomicReference<>();
    private Sequel sequel = () -> {};
    private boolean hasNominalLength;
    private volatile boolean finished;
    private @Nullable Throwable failure;

    /** The last step of a commit, once the file is in place. */
    interface Sequel {
        void run() throws IOException;
    }

    private DatasetWriter(Path path, Schema schema, Progress progress, MillWriter file) {
        this.path = path;
        this.schema = schema;
        this.progress = progress;
        this.file = file;
        columns = new ColumnWriter[schema.columns().size()];
        Arrays.setAll(columns, index -> new ColumnWriter(schema.column(index), index, this, file));
    }

    /** Starts a file, which must not exist. */
    public static DatasetWriter create(Path path, Schema schema) throws IOException {
        return create(path, schema, WriteOptions.defaults());
    }

    /** Starts a file. A shard of a dataset folder is never replaced. */
    public static DatasetWriter create(Path path, Schema schema, WriteOptions options) throws IOException {
        return create(path, schema, options, true);
    }

    /** Starts a file that is synced as it grows, if it is to be {@code durable}. */
    static DatasetWriter create(Path path, Schema schema, WriteOptions options, boolean durable) throws IOException {
        Replacing.checkNotAShard(path, options.replace());
        AtomicFile file = AtomicFile.create(path, options.replace());
        try {
            if (durable) {
                file.syncWhileWriting();
            }
            MillWriter mill = new MillWriter(file, path.toString(), schema, options.chunkBytes());
            return new DatasetWriter(path, schema, options.progress(), mill);
        } catch (IOException | RuntimeException e) {
            file.close();
            throw e;
        }
    }

    public Schema schema() {
        return schema;
    }

    /** Returns the number of records ended so far. */
    public long size() {
        return file.records();
    }

    /** Returns the writer of a column. It can be kept and used for every record. */
    public ColumnWriter column(String name) {
        return columns[schema.indexOf(name, path.toString())];
    }

    public ColumnWriter column(int index) {
        return columns[index];
    }

    /** Gives the current record's length in samples. A schema with nominal lengths needs it for every record. */
    public void putNominalLength(int samples) {
        if (!schema.hasNominalLengths() || samples < 0) {
            throw new IllegalArgumentException(
                    "a nominal length must be 0 or more, in a schema made with withNominalLengths(); got " + samples);
        }
        claim();
        file.record().setNominalLength(samples);
        hasNominalLength = true;
    }

    /** Adds the current record. Every column must have been set since the last one. */
    public void endRecord() throws IOException {
        checkUnfinished();
        claim();
        for (ColumnWriter column : columns) {
            if (!column.isSet()) {
                throw incomplete("value for column \"" + column.column().name() + "\"");
            }
        }
        if (schema.hasNominalLengths() && !hasNominalLength) {
            throw incomplete("nominal length");
        }
        if (file.record().valueBytes() > Limits.RECORD_BYTES) {
            throw Refusals.tooLarge(size());
        }
        try {
            for (ColumnWriter column : columns) {
                column.countMissing();
            }
            file.endRecord();
        } catch (IOException | RuntimeException | Error e) {
            fail(e);
            throw e;
        } finally {
            unsetAll();
            release();
        }
    }

    /**
     * Adds a block that has every column. Once this returns, the block's arrays and buffers can be used again.
     *
     * @throws IllegalArgumentException naming the record and column, if a value does not fit. Nothing of the block is
     *     added then, and the writer stays usable
     */
    public void append(RecordBlock block) throws IOException {
        claimBetweenRecords("append");
        try {
            Rows rows = check(block);
            try {
                file.add(rows, true);
            } catch (IOException | RuntimeException | Error e) {
                fail(e);
                throw e;
            }
        } finally {
            release();
        }
    }

    /**
     * Adds every record of a dataset that has this file's columns, found by name. Numbers are converted as by
     * {@link ColumnWriter}; one that does not fit is a {@link DataException}.
     *
     * @throws DataException before anything is added, if the dataset holds more than these columns, or has classes or
     *     units that they lack (see {@link Agreement})
     */
    public void append(Dataset data) throws IOException {
        checkUnfinished();
        schema.columns().forEach(column -> data.schema().indexOf(column.name(), data.name()));
        Losses.checkAppend(data.source(), schema, path);
        appendAsStored(data.source());
    }

    /** Finishes the file, syncs it and puts it in place. */
    public void commit() throws IOException {
        commit(true);
    }

    /** Discards what has been written, unless it was committed. */
    public void abort() throws IOException {
        finished = true;
        file.close();
    }

    /**
     * Releases the writer. Without a {@link #commit} or {@link #abort} it discards what has been written and throws, so
     * that a forgotten commit is noticed. After a failure in try-with-resources, that exception is suppressed.
     */
    @Override
    public void close() throws IOException {
        boolean forgotten = !finished;
        abort();
        if (forgotten) {
            throw new IllegalStateException(path + " was not written, since its writer was closed without commit()");
        }
    }

    /** Adds records whatever their numbers mean, as recovery must. */
    void appendAsStored(Source data) throws IOException {
        checkUnfinished();
        SourceCopy copy = new SourceCopy(data, schema, file);
        String task = "Writing " + path.getFileName();
        claim();
        try {
            unsetAll();
            Faults.guard(data.name(), copy::run, (LongConsumer) done -> progress.update(task, done, data.size()));
            progress.update(task, data.size(), data.size());
        } catch (UncheckedIOException e) {
            throw fail(Objects.requireNonNull(e.getCause()));
        } catch (IllegalArgumentException e) {
            throw fail(new DataException(data.name() + ": " + e.getMessage(), e));
        } catch (IOException | RuntimeException | Error e) {
            fail(e);
            throw e;
        } finally {
            release();
        }
    }

    void commit(boolean durable) throws IOException {
        claimBetweenRecords("commit");
        finished = true;
        try (file) {
            file.finish();
            file.publish(durable);
        } finally {
            release();
        }
        sequel.run();
    }

    /** Finishes the file but leaves it hidden, and returns where it can be read until it is published or aborted. */
    Path finishHidden() throws IOException {
        claimBetweenRecords("commit");
        finished = true;
        release();
        return file.finish();
    }

    void publishHidden() throws IOException {
        file.publish(true);
    }

    void afterCommit(Sequel step) {
        sequel = step;
    }

    /** Makes the writer this thread's, and tells whether it was not yet. */
    boolean claim() {
        Thread current = Thread.currentThread();
        if (current.equals(user.getPlain())) {
            return false;
        }
        Thread other = user.compareAndExchange(null, current);
        if (other != null) {
            throw new IllegalStateException("the writer of " + path + " is in use by the thread \"" + other.getName()
                    + "\"; let one thread finish each record, or give each thread a writer of its own");
        }
        return true;
    }

    void release() {
        user.setRelease(null);
    }

    void releaseIfBetweenRecords() {
        if (isBetweenRecords()) {
            release();
        }
    }

    private void claimBetweenRecords(String action) throws IOException {
        checkUnfinished();
        claim();
        if (!isBetweenRecords()) {
            throw new IllegalStateException(
                    "record " + size() + " has values; call endRecord() before " + action + "()");
        }
    }

    private boolean isBetweenRecords() {
        return !hasNominalLength && Arrays.stream(columns).noneMatch(ColumnWriter::isSet);
    }

    private void unsetAll() {
        for (ColumnWriter column : columns) {
            column.unset();
        }
        hasNominalLength = false;
    }

    private Rows check(RecordBlock block) {
        block.columns().keySet().forEach(this::column); // It refuses an unknown name.
        List<Given> given = new ArrayList<>();
        for (Column column : schema.columns()) {
            ColumnValues values = block.columns().get(column.name());
            if (values == null) {
                throw Refusals.of(size(), column, "is not in the block");
            }
            given.add(values.given());
        }
        int[] nominalLengths = block.nominalLengths();
        if (schema.hasNominalLengths() == (nominalLengths == null)) {
            throw new IllegalArgumentException("record " + size()
                    + ": a block has nominal lengths if, and only if, its schema was made with withNominalLengths()");
        }
        return file.check(block.size(), given, nominalLengths == null ? new int[0] : nominalLengths);
    }

    private IllegalStateException incomplete(String lacking) {
        IllegalStateException refusal = new IllegalStateException("record " + size() + " has no " + lacking);
        releaseIfBetweenRecords();
        return refusal;
    }

    private <T extends Throwable> T fail(T cause) {
        if (!finished) {
            failure = cause;
            try {
                abort();
            } catch (IOException e) {
                cause.addSuppressed(e);
            }
        }
        return cause;
    }

    private void checkUnfinished() throws IOException {
        if (failure != null) {
            throw new IOException(path + " was discarded after an earlier failure: " + failure, failure);
        }
        if (finished) {
            throw new IllegalStateException("the writer of " + path + " is closed");
        }
    }
}
