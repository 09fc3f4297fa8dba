package io.millrace.djl;

import ai.djl.ndarray.NDManager;
import ai.djl.training.dataset.Batch;
import ai.djl.training.dataset.Dataset;
import ai.djl.util.Progress;
import io.millrace.Checkpoint;
import io.millrace.Loader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Loader} as a DJL dataset. Each pass over it is the loader's next epoch.
 *
 * <pre>{@code
 * DjlDataset train = DjlDataset.builder(loader).data("x").labels("y").build();
 * EasyTrain.fit(trainer, 10, train, null);
 * }</pre>
 *
 * A batch's arrays are named after their fields. Each owns its memory, as DJL's own arrays do.
 *
 * <p>Progress counts the epoch's steps. One thread runs one pass at a time: starting another ends the one before, and
 * leaving a pass early is fine. Any thread may use and close a batch.
 */
public final class DjlDataset implements Dataset {
    private final Loader loader;
    private final BatchConverter converter;
    private final boolean keepEmpty;
    // Moves on only when a pass hands out a batch or reaches its end.
    private long nextEpoch;
    private @Nullable Pass pass;

    /** The settings of a {@link DjlDataset}. */
    public static final class Builder {
        private final Loader loader;
        private List<String> data = List.of();
        private List<String> labels = List.of();
        private boolean keepEmpty;

        private Builder(Loader loader) {
            this.loader = loader;
        }

        /** Names the loader's fields that make up {@link Batch#getData}, in order. */
        public Builder data(String... fields) {
            data = List.of(fields);
            return this;
        }

        /** Names the fields that make up {@link Batch#getLabels}; none by default. */
        public Builder labels(String... fields) {
            labels = List.of(fields);
            return this;
        }

        /**
         * Does nothing.
         *
         * @deprecated every tensor is copied into the engine's own memory
         */
        @Deprecated
        @SuppressWarnings("InlineMeSuggester")
        public Builder copy(boolean always) {
            return this;
        }

        /**
         * Delivers a rank's part of a step even if it has no records, for ranks that must take the same steps. By
         * default it is left out, since DJL's losses are NaN for it.
         */
        public Builder keepEmpty(boolean keep) {
            keepEmpty = keep;
            return this;
        }

        /**
         * Returns a dataset that starts at the epoch that the loader has got to. The loader stays the caller's to close.
         *
         * @throws IllegalArgumentException if no data field is named, or the loader lacks a named field
         */
        public DjlDataset build() throws IOException {
            if (data.isEmpty()) {
                throw new IllegalArgumentException("a DJL dataset needs at least one data field; name it with data()");
            }
            // A loader refuses a reader for a field that it lacks.
            data.forEach(loader::reader);
            labels.forEach(loader::reader);
            return new DjlDataset(this);
        }
    }

    /** One epoch, or what remains of it. */
    private final class Pass implements Iterator<Batch> {
        final NDManager manager;
        final long epoch;
        final long steps;
        final Iterator<io.millrace.Batch> batches;

        @Nullable
        Waiting waiting;

        Pass(NDManager manager, long epoch) throws IOException {
            this.manager = manager;
            this.epoch = epoch;
            steps = loader.steps(epoch);
            batches = loader.epoch(epoch).iterator();
        }

        @Override
        public boolean hasNext() {
            if (pass != this) {
                throw new IllegalStateException("a dataset runs one pass at a time, and another has been started");
            }
            try {
                while (waiting == null && batches.hasNext()) {
                    Checkpoint before = loader.checkpoint();
                    io.millrace.Batch batch = batches.next();
                    if (keepEmpty || batch.rows() > 0) {
                        waiting = new Waiting(batch, before);
                    }
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e.getMessage(), e);
            }
            if (waiting == null) {
                nextEpoch = epoch + 1;
            }
            return waiting != null;
        }

        @Override
        public Batch next() {
            if (!hasNext() || waiting == null) {
                throw new NoSuchElementException();
            }
            Batch batch = converter.convert(waiting.batch(), steps, manager);
            waiting = null;
            nextEpoch = epoch + 1;
            return batch;
        }
    }

    /** A batch that the loader has delivered but DJL has yet to take. */
    private record Waiting(io.millrace.Batch batch, Checkpoint before) {}

    private DjlDataset(Builder builder) throws IOException {
        loader = builder.loader;
        converter = new BatchConverter(builder.data, builder.labels);
        keepEmpty = builder.keepEmpty;
        nextEpoch = loader.checkpoint().epoch();
    }

    public static Builder builder(Loader loader) {
        return new Builder(loader);
    }

    /**
     * Returns the batches, on the manager's device. Every iterator over them starts the next epoch; one that is never
     * read uses none up. It throws {@link IllegalArgumentException} for a field whose type the engine lacks, and
     * {@link UncheckedIOException} for bad data.
     */
    @Override
    public Iterable<Batch> getData(NDManager manager) {
        return () -> start(manager);
    }

    /** Does nothing: a loader is ready once it is built. */
    @Override
    public void prepare(@Nullable Progress progress) {}

    /** Returns the point after the batch that was handed to DJL last, for {@link io.millrace.LoaderBuilder#resume}. */
    public Checkpoint checkpoint() throws IOException {
        return pass != null && pass.waiting != null ? pass.waiting.before() : loader.checkpoint();
    }

    private Pass start(NDManager manager) {
        try {
            pass = new Pass(manager, nextEpoch);
            return pass;
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }
}
