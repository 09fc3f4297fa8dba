package io.millrace.formats.arrow;

import io.millrace.formats.internal.ipc.ArrowArray;
import io.millrace.source.Spans;
import java.io.IOException;
import java.nio.ByteBuffer;

/** The samples of a sparse column, as {@link Fields} lays them out. They are copied. */
final class SampleLeaf implements Leaf {
    private final Node node;
    private final Offsets indexLists;
    private final Offsets valueLists;
    private final long[] indexPositions;
    private final NumberLeaf values;

    SampleLeaf(Node samples) {
        node = samples;
        indexLists = new Offsets(samples.child(0));
        valueLists = new Offsets(samples.child(1));
        indexPositions = samples.child(0).child(0).positions(ArrowArray.VALUES);
        values = new NumberLeaf(samples.child(1).child(0));
    }

    @Override
    public void locate(Slices slices, Spans spans, int from, int to) throws IOException {
        for (int entry = from; entry < to; entry++) {
            int samples = slices.count(entry);
            ByteBuffer indexStarts = indexLists.read(slices, entry, 0);
            ByteBuffer valueStarts = valueLists.read(slices, entry, 1);
            slices.starts[entry] = valueLists.get(valueStarts, 0);
            slices.ends[entry] = valueLists.get(valueStarts, samples);
            spans.setSize(entry, 1, slices.count(entry));
            if (!spans.wantsBytes()) {
                spans.place(entry, 0);
                continue;
            }
            ByteBuffer room = spans.allocate(entry);
            int counts = room.limit() - samples * Integer.BYTES;
            for (int sample = 0; sample < samples; sample++) {
                long count = valueLists.get(valueStarts, sample + 1) - valueLists.get(valueStarts, sample);
                if (count != indexLists.get(indexStarts, sample + 1) - indexLists.get(indexStarts, sample)) {
                    throw node.damaged();
                }
                room.putInt(counts + sample * Integer.BYTES, (int) count);
            }
            long position = indexPositions[slices.batches[entry]] + indexLists.get(indexStarts, 0) * Integer.BYTES;
            node.file()
                    .data()
                    .read(position, room.limit(counts).position(counts - slices.count(entry) * Integer.BYTES));
        }
        if (spans.wantsBytes()) {
            values.copy(slices, spans, from, to);
        }
    }

    @Override
    public void readAhead(int batch, long from, long to) throws IOException {
        indexLists.readAhead(batch, from, to);
        valueLists.readAhead(batch, from, to);
        long start = indexLists.start(batch, from);
        node.file()
                .data()
                .readAhead(
                        indexPositions[batch] + start * Integer.BYTES,
                        (indexLists.start(batch, to) - start) * Integer.BYTES);
        values.readAhead(batch, valueLists.start(batch, from), valueLists.start(batch, to));
    }
}
