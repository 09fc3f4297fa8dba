package io.millrace.formats.arrow;

import io.millrace.formats.internal.ipc.ArrowArray;
import io.millrace.source.DataFile;
import io.millrace.source.Spans;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Text or bytes. A single string is shown where it lies, and is empty if it is null. Arrays of strings are copied. */
final class StringLeaf implements Leaf {
    private final DataFile file;
    private final Offsets offsets;
    private final long[] positions;
    private final @Nullable Bits validity;

    StringLeaf(Node node) {
        file = node.file().data();
        offsets = new Offsets(node);
        positions = node.positions(ArrowArray.CONTENT);
        validity = node.hasNulls() ? Bits.validity(node) : null;
    }

    @Override
    public void locate(Slices slices, Spans spans, int from, int to) throws IOException {
        if (spans.column().rank() > 0) {
            for (int entry = from; entry < to; entry++) {
                copy(slices, spans, entry);
            }
            return;
        }
        for (int entry = from; entry < to; entry++) {
            spans.setSize(entry, 0, Integer.MAX_VALUE);
        }
        if (validity != null) {
            validity.read(slices, spans, from, to, (entry, bits, offset, first) -> {
                if (!Bits.isSet(bits, offset, first)) {
                    spans.setSize(entry, 0, 0);
                }
            });
        }
        offsets.follow(slices, spans, from, to);
        for (int entry = from; entry < to; entry++) {
            spans.setSize(entry, 0, Math.min(spans.size(entry, 0), slices.count(entry)));
            spans.place(entry, positions[slices.batches[entry]] + slices.starts[entry]);
        }
        file.resolve(spans, from, to);
    }

    @Override
    public void readAhead(int batch, long from, long to) throws IOException {
        offsets.readAhead(batch, from, to);
        long start = offsets.start(batch, from);
        file.readAhead(positions[batch] + start, offsets.start(batch, to) - start);
    }

    private void copy(Slices slices, Spans spans, int entry) throws IOException {
        int strings = slices.count(entry);
        ByteBuffer starts = offsets.read(slices, entry, 0);
        long first = offsets.get(starts, 0);
        int bytes = (int) Math.min(offsets.get(starts, strings) - first, Integer.MAX_VALUE);
        long position = positions[slices.batches[entry]] + first;
        spans.setSize(entry, spans.column().variableAxes(), bytes);
        if (!spans.wantsBytes()) {
            spans.place(entry, position);
            return;
        }
        ByteBuffer room = spans.allocate(entry);
        int end = room.limit();
        file.read(position, room.limit(room.position() + bytes));
        room.limit(end);
        for (int string = 1; string < strings; string++) {
            room.putInt((int) (offsets.get(starts, string) - first));
        }
    }
}
