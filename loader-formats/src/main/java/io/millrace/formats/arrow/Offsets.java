package io.millrace.formats.arrow;

import io.millrace.formats.internal.ipc.ArrowArray;
import io.millrace.source.Spans;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.agrona.DirectBuffer;

/** Where the lists or strings of a field start among their items. Whatever it returns lies within those. */
final class Offsets {
    private final FieldArrays field;
    private final int width;
    private final long[] positions;
    private final long[] limits;

    Offsets(FieldArrays field) {
        this.field = field;
        width = field.type().width();
        positions = field.positions(ArrowArray.VALUES);
        limits = field.arrays().stream()
                .mapToLong(array -> array.children().isEmpty()
                        ? array.buffers().get(ArrowArray.CONTENT).bytes()
                        : array.child(0).length())
                .toArray();
    }

    /** Turns slices of one list each into those of the lists' items. */
    void follow(Slices slices) throws IOException {
        Spans pairs = slices.resolve(slices.spans.index(2 * width), field.file().data(), positions, width);
        pairs.touch(slices.from, slices.to, 1);
        for (int entry = slices.from; entry < slices.to; entry++) {
            DirectBuffer pair = pairs.buffer(entry);
            int at = pairs.offset(entry);
            long start = width == Long.BYTES ? pair.getLong(at) : pair.getInt(at);
            long end = width == Long.BYTES ? pair.getLong(at + width) : pair.getInt(at + width);
            field.check(start >= 0 && start <= end && end <= limits[slices.batches[entry]]);
            slices.starts[entry] = start;
            slices.ends[entry] = end;
        }
    }

    /** Reads the start of each list in an entry's slice, and the end of the last, for {@link #get}. */
    ByteBuffer read(Slices slices, int entry, int scratch) throws IOException {
        int lists = slices.count(entry);
        ByteBuffer offsets = slices.read(
                scratch,
                field.file().data(),
                slices.position(entry, positions, width),
                lists == 0 ? 0 : (lists + 1L) * width);
        for (int list = 0; list < lists; list++) {
            field.check(get(offsets, list) >= 0 && get(offsets, list) <= get(offsets, list + 1));
        }
        field.check(get(offsets, lists) <= limits[slices.batches[entry]]);
        return offsets;
    }

    long get(ByteBuffer offsets, int index) {
        return !offsets.hasRemaining()
                ? 0
                : width == Long.BYTES ? offsets.getLong(index * width) : offsets.getInt(index * width);
    }
}
