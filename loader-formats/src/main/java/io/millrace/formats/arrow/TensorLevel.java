package io.millrace.formats.arrow;

import io.millrace.formats.internal.ipc.ArrowArray;
import io.millrace.schema.Column;
import io.millrace.source.Spans;
import java.io.IOException;

/** Arrow's tensors of varying shapes: for each row, a list of elements and the size of each axis. */
final class TensorLevel implements Level {
    private final Node node;
    private final Offsets elements;
    private final long[] shapePositions;
    private final int shapeBytes;

    TensorLevel(Node node) {
        this.node = node;
        elements = new Offsets(node.child(0));
        shapePositions = node.child(1).child(0).positions(ArrowArray.VALUES);
        shapeBytes = node.child(1).type().width() * Integer.BYTES;
    }

    @Override
    public void descend(Slices slices, Spans spans, int from, int to) throws IOException {
        Column column = spans.column();
        Spans shapes = spans.index(shapeBytes);
        for (int entry = from; entry < to; entry++) {
            shapes.place(entry, shapePositions[slices.batches[entry]] + slices.starts[entry] * shapeBytes);
        }
        node.file().data().resolve(shapes, from, to);
        for (int entry = from; entry < to; entry++) {
            for (int axis = 0, which = 0; axis < column.rank(); axis++) {
                int size = shapes.buffer(entry).getInt(shapes.offset(entry) + axis * Integer.BYTES);
                if (column.size(axis) == Column.VARIABLE) {
                    spans.setSize(entry, which++, size);
                } else if (size != column.size(axis)) {
                    throw node.damaged();
                }
            }
        }
        elements.follow(slices, spans, from, to);
        for (int entry = from; entry < to; entry++) {
            if (slices.count(entry) != spans.elements(entry)) {
                throw node.damaged();
            }
        }
    }

    @Override
    public long start(int batch, long list) throws IOException {
        return elements.start(batch, list);
    }

    @Override
    public void readAhead(int batch, long from, long to) throws IOException {
        elements.readAhead(batch, from, to);
        node.file().data().readAhead(shapePositions[batch] + from * shapeBytes, (to - from) * shapeBytes);
    }
}
