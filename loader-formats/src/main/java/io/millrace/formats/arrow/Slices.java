package io.millrace.formats.arrow;

import io.millrace.source.DataFile;
import io.millrace.source.RangeIndex;
import io.millrace.source.Spans;
import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * For each of some entries of {@link Spans}, a run of items in one record batch. They start as single rows, and each
 * level of lists turns them into runs of its items. For one thread.
 */
final class Slices {
    final Spans spans;
    int from;
    int to;
    int[] batches = {};
    long[] starts = {};
    long[] ends = {};

    private final ByteBuffer[] scratch = {ByteBuffer.allocate(0), ByteBuffer.allocate(0)};

    Slices(Spans spans) {
        this.spans = spans;
    }

    /** Finds the rows of entries {@code first} to {@code end} (exclusive). */
    void start(RangeIndex rows, int first, int end) {
        from = first;
        to = end;
        if (batches.length < to) {
            batches = new int[spans.ids().length];
            starts = new long[batches.length];
            ends = new long[batches.length];
        }
        for (int entry = from; entry < to; entry++) {
            batches[entry] = rows.find(spans.id(entry));
            starts[entry] = spans.id(entry) - rows.start(batches[entry]);
            ends[entry] = starts[entry] + 1;
        }
    }

    /** Returns the items of an entry, or more than any record can have. */
    int count(int entry) {
        return (int) Math.min(ends[entry] - starts[entry], Integer.MAX_VALUE);
    }

    /** Returns where an entry's first item is, given where a buffer starts in each batch and the items' width. */
    long position(int entry, long[] buffers, int width) {
        return buffers[batches[entry]] + starts[entry] * width;
    }

    /** Points some spans at the first item of each entry. */
    Spans resolve(Spans target, DataFile file, long[] buffers, int width) throws IOException {
        for (int entry = from; entry < to; entry++) {
            target.place(entry, position(entry, buffers, width));
        }
        file.resolve(target, from, to);
        return target;
    }

    /** Reads bytes that are known to be in a file into one of two little-endian buffers, which are used again. */
    ByteBuffer read(int which, DataFile file, long position, long bytes) throws IOException {
        if (scratch[which].capacity() < bytes) {
            scratch[which] = file.read(position, bytes);
        } else {
            file.read(position, scratch[which].clear().limit((int) bytes));
        }
        return scratch[which].rewind();
    }
}
