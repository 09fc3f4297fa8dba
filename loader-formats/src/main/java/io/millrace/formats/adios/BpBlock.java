package io.millrace.formats.adios;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One writer's piece of a variable in one step. Axes are in C order, also for a Fortran writer. Immutable. */
public final class BpBlock {
    final long[] start;
    final long[] count;
    final Payload payload;

    private final int step;
    private final @Nullable BpStatistics statistics;

    BpBlock(int step, long[] start, long[] count, Payload payload, @Nullable BpStatistics statistics) {
        this.step = step;
        this.start = start;
        this.count = count;
        this.payload = payload;
        this.statistics = statistics;
    }

    /** Returns its step, among those of its variable. */
    public int step() {
        return step;
    }

    /** Returns where it starts in the whole array; zeros for a local array. */
    public long[] start() {
        return start.clone();
    }

    /** Returns its own shape. */
    public long[] count() {
        return count.clone();
    }

    /** Returns the name of its transform, such as {@code zlib}. */
    public Optional<String> transform() {
        return payload.transform();
    }

    /** Returns the statistics as the writer stored them. Their extremes may be NaN or infinite. */
    public Optional<BpStatistics> statistics() {
        return Optional.ofNullable(isEmpty() ? null : statistics); // ADIOS stores stray memory for an empty block.
    }

    boolean isEmpty() {
        return Dimensions.product(count) == 0;
    }
}
