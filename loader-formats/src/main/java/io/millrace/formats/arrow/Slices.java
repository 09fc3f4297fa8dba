package io.millrace.formats.arrow;

import io.millrace.source.DataFile;
import io.millrace.source.RangeIndex;
import io.millrace.source.Spans;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * For each entry of some {@link Spans}, a run of items in one record batch. They start as single rows, and each level of
 * lists turns them into runs of its items. For one thread.
 */
final class Slices {
    int[] batches = {};
    long[] starts = {};
    long[] ends = {};
    private final UnsafeBuffer view = new UnsafeBuffer();
    private final ByteBuffer[] scratch = {ByteBuffer.allocate(0), ByteBuffer.allocate(0)};

    /** Finds the rows of entries {@code from} to {@code to} (exclusive). */
    void find(RangeIndex rows, Spans spans, int from, int to) {
        if (batches.length < to) {
            batches = new int[spans.ids().length];
            starts = new long[batches.length];
            ends = new long[batches.length];
        }
        for (int entry = from; entry < to; entry++) {
            long id = spans.id(entry);
            int batch = rows.find(id);
            batches[entry] = batch;
            starts[entry] = id - rows.start(batch);
            ends[entry] = starts[entry] + 1;
        }
    }

    /** Returns the items of an entry, or more than any record can have. */
    int count(int entry) {
        return (int) Math.min(ends[entry] - starts[entry], Integer.MAX_VALUE);
    }

    /** Shows a buffer in the way that mapped bytes are shown, until the next call. */
    DirectBuffer view(ByteBuffer bytes) {
        view.wrap(bytes);
        return view;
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
