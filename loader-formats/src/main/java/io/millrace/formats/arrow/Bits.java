package io.millrace.formats.arrow;

import io.millrace.formats.internal.ipc.ArrowArray;
import io.millrace.source.DataFile;
import io.millrace.source.Spans;
import java.io.IOException;
import java.nio.ByteBuffer;

/** A buffer with a bit for each item of a field: its bools, or whether its values are there. */
final class Bits {
    private static final long ABSENT = -1;

    private final DataFile file;
    private final long[] positions;

    /** Takes an item whose bit is clear: its index in an entry's slice, and whether it is the first such there. */
    interface Listener {
        void clear(Slices slices, int entry, int index, boolean first) throws IOException;
    }

    /** Takes the buffer's number. Only the record batches with nulls have {@link ArrowArray#VALIDITY}. */
    Bits(FieldArrays field, int buffer) {
        file = field.file().data();
        positions = field.arrays().stream()
                .mapToLong(
                        array -> buffer == ArrowArray.VALIDITY && array.nulls() == 0 ? ABSENT : array.position(buffer))
                .toArray();
    }

    /** The first byte of every slice is fetched before any is read, so that their cache misses overlap. */
    void forEachClear(Slices slices, Listener listener) throws IOException {
        Spans firstBytes = slices.spans.index(1);
        for (int entry = slices.from; entry < slices.to; entry++) {
            firstBytes.place(entry, count(slices, entry) > 0 ? position(slices, entry) : 0);
        }
        file.resolve(firstBytes, slices.from, slices.to);
        firstBytes.touch(slices.from, slices.to, 1);
        for (int entry = slices.from; entry < slices.to; entry++) {
            int skipped = (int) slices.starts[entry] & 7;
            long end = (long) skipped + count(slices, entry);
            ByteBuffer all = end > Byte.SIZE ? slices.read(0, file, position(slices, entry), (end + 7) >>> 3) : null;
            boolean first = true;
            for (long bit = skipped; bit < end; bit++) {
                byte bits = all == null
                        ? firstBytes.buffer(entry).getByte(firstBytes.offset(entry))
                        : all.get((int) (bit >>> 3));
                if ((bits >>> (bit & 7) & 1) == 0) {
                    listener.clear(slices, entry, (int) (bit - skipped), first);
                    first = false;
                }
            }
        }
    }

    private int count(Slices slices, int entry) {
        return positions[slices.batches[entry]] == ABSENT ? 0 : slices.count(entry);
    }

    private long position(Slices slices, int entry) {
        return positions[slices.batches[entry]] + (slices.starts[entry] >>> 3);
    }
}
