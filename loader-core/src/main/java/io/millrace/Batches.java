package io.millrace;

import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** A loader's batches, in order. Each pass over them delivers the same ones. */
@FunctionalInterface
public interface Batches extends Iterable<Batch> {
    /** Returns the batches as a stream. They are borrowed, so {@link Batch#retain} any that it is to collect. */
    default Stream<Batch> stream() {
        return StreamSupport.stream(spliterator(), false);
    }

    /** Returns a spliterator that never splits, since that would hold on to borrowed batches. */
    @Override
    default Spliterator<Batch> spliterator() {
        Spliterator<Batch> inOrder = Iterable.super.spliterator();
        return new Spliterators.AbstractSpliterator<>(Long.MAX_VALUE, Spliterator.ORDERED | Spliterator.NONNULL) {
            @Override
            public boolean tryAdvance(Consumer<? super Batch> action) {
                return inOrder.tryAdvance(action);
            }

            @Override
            public @Nullable Spliterator<Batch> trySplit() {
                return null;
            }
        };
    }
}
