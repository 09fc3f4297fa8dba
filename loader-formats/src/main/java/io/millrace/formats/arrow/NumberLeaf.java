package io.millrace.formats.arrow;

import io.millrace.formats.internal.ipc.ArrowArray;
import io.millrace.schema.ElementType;
import io.millrace.source.DataFile;
import io.millrace.source.MissingValues;
import io.millrace.source.Spans;
import java.io.IOException;
import org.agrona.MutableDirectBuffer;
import org.jspecify.annotations.Nullable;

/** Numbers, which are shown where they lie. Only bools and values that hold a null are copied. */
final class NumberLeaf implements Leaf {
    private final DataFile file;
    private final ElementType type;
    private final long[] positions;
    private final @Nullable Bits bools;
    private final @Nullable Bits validity;

    NumberLeaf(Node node) {
        file = node.file().data();
        type = node.type().element();
        positions = node.positions(ArrowArray.VALUES);
        bools = type == ElementType.BOOL ? Bits.values(node) : null;
        validity = node.hasNulls() ? Bits.validity(node) : null;
    }

    @Override
    public void locate(Slices slices, Spans spans, int from, int to) throws IOException {
        if (bools != null && spans.wantsBytes()) {
            for (int entry = from; entry < to; entry++) {
                spans.allocate(entry);
            }
        } else {
            for (int entry = from; entry < to; entry++) {
                spans.place(entry, position(slices, entry));
            }
            file.resolve(spans, from, to);
        }
        if (spans.wantsBytes()) {
            applyBits(slices, spans, from, to, bools == null);
        }
    }

    /** Copies the numbers of each entry's slice to the start of the room that the entry has been allocated. */
    void copy(Slices slices, Spans spans, int from, int to) throws IOException {
        for (int entry = from; bools == null && entry < to; entry++) {
            int bytes = slices.count(entry) * type.bytes();
            room(spans, entry)
                    .putBytes(spans.offset(entry), slices.read(0, file, position(slices, entry), bytes), bytes);
        }
        applyBits(slices, spans, from, to, false);
    }

    @Override
    public void readAhead(int batch, long from, long to) throws IOException {
        int shift = bools == null ? 0 : 3;
        file.readAhead(
                positions[batch] + ((from * type.bytes()) >>> shift), (((to - from) * type.bytes()) >>> shift) + 1);
    }

    private void applyBits(Slices slices, Spans spans, int from, int to, boolean inPlace) throws IOException {
        if (bools != null) {
            bools.read(slices, spans, from, to, (entry, bits, offset, first) -> {
                for (int index = 0; index < slices.count(entry); index++) {
                    room(spans, entry).putByte(spans.offset(entry) + index, (byte)
                            (Bits.isSet(bits, offset, first + index) ? 1 : 0));
                }
            });
        }
        if (validity != null) {
            validity.read(slices, spans, from, to, (entry, bits, offset, first) -> {
                boolean copied = !inPlace;
                for (int index = 0; index < slices.count(entry); index++) {
                    if (!Bits.isSet(bits, offset, first + index)) {
                        if (!copied) {
                            file.read(position(slices, entry), spans.allocate(entry));
                            copied = true;
                        }
                        MissingValues.put(type, room(spans, entry), spans.offset(entry) + index * type.bytes());
                    }
                }
            });
        }
    }

    private long position(Slices slices, int entry) {
        return positions[slices.batches[entry]] + slices.starts[entry] * type.bytes();
    }

    private static MutableDirectBuffer room(Spans spans, int entry) {
        return (MutableDirectBuffer) spans.buffer(entry);
    }
}
