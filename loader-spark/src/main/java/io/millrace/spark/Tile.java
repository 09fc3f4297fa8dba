package io.millrace.spark;

import io.millrace.schema.DataException;
import io.millrace.schema.Limits;
import io.millrace.source.Spans;
import java.util.Arrays;
import org.agrona.DirectBuffer;

/** A batch's bytes, copied out of the mapping so that nothing Spark holds refers to a file. Reusable. */
final class Tile {
    private final String source;
    private byte[] bytes = {};
    private int length;

    Tile(String source) {
        this.source = source;
    }

    byte[] bytes() {
        return bytes;
    }

    int length() {
        return length;
    }

    void clear() {
        length = 0;
    }

    /** Replaces the content with the entries' values. Those that follow each other in memory take one copy. */
    @SuppressWarnings("ReferenceEquality") // Buffers are equal by content.
    void gather(Spans spans, int entries) throws DataException {
        clear();
        for (int entry = 0; entry < entries; ) {
            DirectBuffer buffer = spans.buffer(entry);
            int start = spans.offset(entry);
            int end = start;
            do {
                end += spans.byteLength(entry++);
            } while (entry < entries && spans.offset(entry) == end && spans.buffer(entry) == buffer);
            append(buffer, start, end - start);
        }
    }

    void append(DirectBuffer from, int offset, int count) throws DataException {
        if (count > bytes.length - length) {
            grow((long) length + count);
        }
        // A lone number is spared the cost of a bulk copy.
        switch (count) {
            case Integer.BYTES -> NumberVector.INTS.set(bytes, length, from.getInt(offset));
            case Long.BYTES -> NumberVector.LONGS.set(bytes, length, from.getLong(offset));
            default -> from.getBytes(offset, bytes, length, count);
        }
        length += count;
    }

    private void grow(long needed) throws DataException {
        if (needed > Limits.TENSOR_BYTES) {
            throw new DataException(source + ": the values of one chunk claim more than 2 GiB; the file looks damaged,"
                    + " so restore it from a copy");
        }
        bytes = Arrays.copyOf(bytes, (int) Math.min(Math.max(needed, 2L * bytes.length), Limits.TENSOR_BYTES));
    }
}
