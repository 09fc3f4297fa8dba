package io.millrace.internal.schedule;

import io.millrace.internal.hash.Hash;
import io.millrace.internal.order.Blocks;
import io.millrace.internal.order.ChunkBlocks;
import io.millrace.internal.order.EpochOrders;
import io.millrace.internal.order.Epochs;
import io.millrace.internal.order.EvenBlocks;
import io.millrace.internal.order.FileOrder;
import io.millrace.internal.order.Permutation;
import io.millrace.internal.order.WindowedOrder;
import io.millrace.internal.scan.Lengths;
import io.millrace.source.RangeIndex;
import io.millrace.source.Source;
import java.io.IOException;
import java.util.Locale;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** A shuffle's settings. It turns the window and the block into records, and picks the order that they call for. */
public record ShuffleRule(
        boolean isEnabled, long seed, Size window, @Nullable Size block) {
    private static final int DEFAULT_BLOCKS = 2048;
    private static final long LEAST_DEFAULT_BLOCK_BYTES = 64 << 10;

    /** What a window or block is counted in. */
    public enum Unit {
        RECORDS,
        BYTES,
        SAMPLES,
        CHUNKS
    }

    /** The size of a window or block. Checkpoints compare its text. */
    public record Size(long amount, Unit unit) {
        @Override
        public String toString() {
            if (unit == Unit.RECORDS && amount == Long.MAX_VALUE) {
                return "all";
            }
            return amount + (unit == Unit.BYTES ? "B" : " " + unit.name().toLowerCase(Locale.ROOT));
        }

        private long records(Source source, @Nullable String lengthColumn) throws IOException {
            double perRecord =
                    switch (unit) {
                        case BYTES -> source.meanRecordBytes();
                        case SAMPLES -> new Lengths(source, lengthColumn).mean();
                        default -> 1;
                    };
            // The margin keeps a window of exactly the dataset's size from being rounded to a record less.
            return Math.max(1, (long) ((double) amount / perRecord * (1 + 1e-14)));
        }
    }

    /** Returns the orders of a source's epochs. Samples are counted in a column, or else as a record's length is. */
    public Epochs epochs(Source source, @Nullable String lengthColumn) throws IOException {
        long size = source.size();
        if (!isEnabled) {
            return new EpochOrders(size, 1, false, epoch -> new FileOrder(size));
        }
        if (window.unit() == Unit.CHUNKS) {
            return byChunks(source.chunks(), size);
        }
        long windowRecords = window.records(source, lengthColumn);
        if (windowRecords >= size) {
            return full(size);
        }
        long blockRecords = Math.min(
                windowRecords,
                block != null
                        ? block.records(source, lengthColumn)
                        : Math.max(
                                windowRecords / DEFAULT_BLOCKS,
                                new Size(LEAST_DEFAULT_BLOCK_BYTES, Unit.BYTES).records(source, null)));
        return windowed(
                size, windowRecords, windowRecords / blockRecords, key -> new EvenBlocks(size, blockRecords, key));
    }

    @Override
    public String toString() {
        return isEnabled
                ? "seed " + seed + ", window " + window + (block == null ? "" : ", block " + block)
                : "file order";
    }

    ShuffleRule withSeed(long newSeed) {
        return new ShuffleRule(isEnabled, newSeed, window, block);
    }

    private Epochs byChunks(RangeIndex chunks, long size) {
        if (block != null) {
            throw new IllegalArgumentException("with a window in chunks each chunk is a block; leave the block out");
        }
        if (window.amount() >= chunks.count() || size == 0) {
            return full(size);
        }
        long windowRecords = Math.max(1, size / chunks.count()) * window.amount();
        return windowed(size, windowRecords, window.amount(), key -> new ChunkBlocks(chunks, key));
    }

    private Epochs full(long size) {
        return new EpochOrders(size, size, true, epoch -> new Permutation(size, Hash.of(seed, epoch)));
    }

    private Epochs windowed(long size, long windowRecords, long windowBlocks, LongFunction<Blocks> blocks) {
        return new EpochOrders(size, windowRecords, true, epoch -> {
            long key = Hash.of(seed, epoch);
            return new WindowedOrder(blocks.apply(key), windowBlocks, Hash.of(key, -2));
        });
    }
}
