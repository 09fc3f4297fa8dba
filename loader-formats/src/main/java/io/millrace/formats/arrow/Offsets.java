package io.millrace.formats.arrow;

import io.millrace.formats.internal.ipc.ArrowArray;
import io.millrace.source.DataFile;
import io.millrace.source.Spans;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.OptionalInt;
import org.agrona.DirectBuffer;

/** Where the lists or strings of a field start among their items. Whatever it returns lies within those. */
final class Offsets {
    private static final int SCANNED = 1 << 13;

    private final Node node;
    private final DataFile file;
    private final int width;
    private final long[] positions;
    private final long[] limits;

    Offsets(Node node) {
        this.node = node;
        file = node.file().data();
        width = node.type().width();
        positions = node.positions(ArrowArray.VALUES);
        limits = node.arrays().stream()
                .mapToLong(array -> array.children().isEmpty()
                        ? array.buffers().get(ArrowArray.CONTENT).bytes()
                        : array.child(0).length())
                .toArray();
    }

    /** Turns slices of one list each into those of the lists' items. */
    void follow(Slices slices, Spans spans, int from, int to) throws IOException {
        Spans pairs = spans.index(2 * width);
        for (int entry = from; entry < to; entry++) {
            pairs.place(entry, positions[slices.batches[entry]] + slices.starts[entry] * width);
        }
        file.resolve(pairs, from, to);
        pairs.touch(from, to, 1);
        for (int entry = from; entry < to; entry++) {
            DirectBuffer pair = pairs.buffer(entry);
            int at = pairs.offset(entry);
            long start = width == Long.BYTES ? pair.getLong(at) : pair.getInt(at);
            long end = width == Long.BYTES ? pair.getLong(at + width) : pair.getInt(at + width);
            if (start < 0 || end < start || end > limits[slices.batches[entry]]) {
                throw node.damaged();
            }
            slices.starts[entry] = start;
            slices.ends[entry] = end;
        }
    }

    /** Reads the start of each list in an entry's slice, and the end of the last, for {@link #get}. */
    ByteBuffer read(Slices slices, int entry, int scratch) throws IOException {
        return read(slices, slices.batches[entry], slices.starts[entry], slices.count(entry), scratch);
    }

    long get(ByteBuffer offsets, int index) {
        return !offsets.hasRemaining()
                ? 0
                : width == Long.BYTES ? offsets.getLong(index * width) : offsets.getInt(index * width);
    }

    /** Returns where a list starts; for the number of lists, where the last one ends. */
    long start(int batch, long list) throws IOException {
        long start =
                node.arrays().get(batch).length() == 0 ? 0 : get(file.read(positions[batch] + list * width, width), 0);
        if (start < 0 || start > limits[batch]) {
            throw node.damaged();
        }
        return start;
    }

    /** Returns the size that all lists have, if they have one. The first that differs ends the search. */
    OptionalInt commonSize() throws IOException {
        Slices slices = new Slices();
        long common = -1;
        for (int batch = 0; batch < positions.length; batch++) {
            long lists = node.arrays().get(batch).length();
            for (long first = 0; first < lists; first += SCANNED) {
                int count = (int) Math.min(SCANNED, lists - first);
                ByteBuffer offsets = read(slices, batch, first, count, 0);
                for (int list = 0; list < count; list++) {
                    long size = get(offsets, list + 1) - get(offsets, list);
                    if (common >= 0 && size != common) {
                        return OptionalInt.empty();
                    }
                    common = size;
                }
            }
        }
        return common < 0 || common > Integer.MAX_VALUE ? OptionalInt.empty() : OptionalInt.of((int) common);
    }

    void readAhead(int batch, long from, long to) throws IOException {
        file.readAhead(positions[batch] + from * width, (to - from + 1) * width);
    }

    private ByteBuffer read(Slices slices, int batch, long first, int count, int scratch) throws IOException {
        ByteBuffer offsets =
                slices.read(scratch, file, positions[batch] + first * width, count == 0 ? 0 : (count + 1L) * width);
        long previous = 0;
        for (int list = 0; list <= count; list++) {
            long start = get(offsets, list);
            if (start < previous || start > limits[batch]) {
                throw node.damaged();
            }
            previous = start;
        }
        return offsets;
    }
}
