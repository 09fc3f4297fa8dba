package io.millrace.formats.arrow;

import io.millrace.formats.internal.ipc.ArrowArray;
import io.millrace.source.DataFile;
import io.millrace.source.Spans;
import java.io.IOException;
import java.util.function.ToLongFunction;
import org.agrona.DirectBuffer;

/** A buffer with a bit for each item of a field: its bools, or whether its values are there. */
final class Bits {
    private static final long ABSENT = -1;

    private final DataFile file;
    private final long[] positions;

    /** Takes the bits of an entry's slice. */
    interface Reader {
        /** Those of the slice start at bit {@code first} of the byte at {@code offset}. */
        void read(int entry, DirectBuffer bits, int offset, int first) throws IOException;
    }

    private Bits(Node node, ToLongFunction<ArrowArray> position) {
        file = node.file().data();
        positions = node.arrays().stream().mapToLong(position).toArray();
    }

    static Bits values(Node node) {
        return new Bits(node, array -> array.position(ArrowArray.VALUES));
    }

    /** Returns the bits that are clear for nulls, which only the record batches with nulls have. */
    static Bits validity(Node node) {
        return new Bits(node, array -> array.nulls() == 0 ? ABSENT : array.position(ArrowArray.VALIDITY));
    }

    static boolean isSet(DirectBuffer bits, int offset, int bit) {
        return (bits.getByte(offset + (bit >>> 3)) >>> (bit & 7) & 1) != 0;
    }

    /** Shows a reader each slice that has bits. Those that lie within a byte are fetched together. */
    void read(Slices slices, Spans spans, int from, int to, Reader reader) throws IOException {
        Spans bytes = spans.index(1);
        for (int entry = from; entry < to; entry++) {
            bytes.place(entry, hasBits(slices, entry) ? position(slices, entry) : 0);
        }
        file.resolve(bytes, from, to);
        bytes.touch(from, to, 1);
        for (int entry = from; entry < to; entry++) {
            if (hasBits(slices, entry)) {
                int first = (int) slices.starts[entry] & 7;
                long length = (first + slices.count(entry) + 7L) >>> 3;
                if (length == 1) {
                    reader.read(entry, bytes.buffer(entry), bytes.offset(entry), first);
                } else {
                    reader.read(entry, slices.view(slices.read(0, file, position(slices, entry), length)), 0, first);
                }
            }
        }
    }

    private boolean hasBits(Slices slices, int entry) {
        return positions[slices.batches[entry]] != ABSENT && slices.count(entry) > 0;
    }

    private long position(Slices slices, int entry) {
        return positions[slices.batches[entry]] + (slices.starts[entry] >>> 3);
    }
}
