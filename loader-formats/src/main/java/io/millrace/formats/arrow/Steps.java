package io.millrace.formats.arrow;

import io.millrace.formats.internal.ipc.ArrowArray;
import io.millrace.formats.internal.ipc.ArrowType;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.source.DataFile;
import io.millrace.source.MissingValues;
import io.millrace.source.Spans;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.agrona.MutableDirectBuffer;

/**
 * The steps from a column's rows down to its bytes. Those of lists turn slices into slices of their items and set the
 * sizes of the axes that vary. The last one gives the spans their elements, in place where the bytes allow.
 */
final class Steps {
    interface Step {
        void take(Slices slices) throws IOException;
    }

    private Steps() {}

    /** Lists of one size, given the item at which they start in each record batch. */
    static Step fixedLists(int size, long[] firsts) {
        return slices -> {
            for (int entry = slices.from; entry < slices.to; entry++) {
                slices.starts[entry] = firsts[slices.batches[entry]] + slices.starts[entry] * size;
                slices.ends[entry] = firsts[slices.batches[entry]] + slices.ends[entry] * size;
            }
        };
    }

    /** A list or a string for each row, whose length is the value's first size. */
    static Step variableLists(FieldArrays lists) {
        Offsets offsets = new Offsets(lists);
        return slices -> {
            offsets.follow(slices);
            for (int entry = slices.from; entry < slices.to; entry++) {
                slices.spans.setSize(entry, 0, slices.count(entry));
            }
        };
    }

    /** Arrow's tensors of varying shapes: for each row, a list of elements and the size of each axis. */
    static Step tensors(FieldArrays tensors, int[] shape) {
        Offsets elements = new Offsets(tensors.child(0));
        long[] positions = tensors.child(1).child(0).positions(ArrowArray.VALUES);
        int width = shape.length * Integer.BYTES;
        return slices -> {
            Spans shapes =
                    slices.resolve(slices.spans.index(width), tensors.file().data(), positions, width);
            for (int entry = slices.from; entry < slices.to; entry++) {
                for (int axis = 0, which = 0; axis < shape.length; axis++) {
                    int size = shapes.buffer(entry).getInt(shapes.offset(entry) + axis * Integer.BYTES);
                    tensors.check(size == shape[axis] || shape[axis] == Column.VARIABLE);
                    if (shape[axis] == Column.VARIABLE) {
                        slices.spans.setSize(entry, which++, size);
                    }
                }
            }
            elements.follow(slices);
            for (int entry = slices.from; entry < slices.to; entry++) {
                tensors.check(slices.count(entry) == slices.spans.elements(entry));
            }
        };
    }

    /** Numbers or bools. Only bools and the values that hold a null are copied. */
    static Step numbers(FieldArrays numbers) {
        DataFile file = numbers.file().data();
        long[] positions = numbers.positions(ArrowArray.VALUES);
        boolean bools = numbers.is(ArrowType.Kind.BITS);
        Step bits = bits(numbers, !bools);
        return slices -> {
            if (bools && slices.spans.wantsBytes()) {
                for (int entry = slices.from; entry < slices.to; entry++) {
                    slices.spans.allocate(entry);
                }
            } else {
                slices.resolve(slices.spans, file, positions, numbers.type().width());
            }
            if (slices.spans.wantsBytes()) {
                bits.take(slices);
            }
        };
    }

    /** A single text or bytes for each row, which is empty if it is null. */
    static Step string(FieldArrays strings) {
        Offsets offsets = new Offsets(strings);
        long[] positions = strings.positions(ArrowArray.CONTENT);
        Bits validity = strings.hasNulls() ? new Bits(strings, ArrowArray.VALIDITY) : null;
        return slices -> {
            Spans spans = slices.spans;
            for (int entry = slices.from; entry < slices.to; entry++) {
                spans.setSize(entry, 0, Integer.MAX_VALUE);
            }
            if (validity != null) {
                validity.forEachClear(slices, (same, entry, index, first) -> same.spans.setSize(entry, 0, 0));
            }
            offsets.follow(slices);
            for (int entry = slices.from; entry < slices.to; entry++) {
                spans.setSize(entry, 0, Math.min(spans.size(entry, 0), slices.count(entry)));
            }
            slices.resolve(spans, strings.file().data(), positions, 1);
        };
    }

    /** Arrays of text or bytes, which are copied. */
    static Step strings(FieldArrays strings) {
        Offsets offsets = new Offsets(strings);
        long[] positions = strings.positions(ArrowArray.CONTENT);
        return slices -> {
            Spans spans = slices.spans;
            for (int entry = slices.from; entry < slices.to; entry++) {
                ByteBuffer starts = offsets.read(slices, entry, 0);
                long first = offsets.get(starts, 0);
                int bytes = (int) Math.min(offsets.get(starts, slices.count(entry)) - first, Integer.MAX_VALUE);
                spans.setSize(entry, spans.column().variableAxes(), bytes);
                if (!spans.wantsBytes()) {
                    spans.place(entry, 0);
                    continue;
                }
                ByteBuffer room = spans.allocate(entry);
                append(strings, positions[slices.batches[entry]] + first, bytes, room);
                for (int string = 1; string < slices.count(entry); string++) {
                    room.putInt((int) (offsets.get(starts, string) - first));
                }
            }
        };
    }

    /** The samples of a sparse column, as {@link Fields} lays them out. They are copied. */
    static Step samples(FieldArrays samples) {
        Offsets indexLists = new Offsets(samples.child(0));
        Offsets valueLists = new Offsets(samples.child(1));
        FieldArrays values = samples.child(1).child(0);
        long[] indexPositions = samples.child(0).child(0).positions(ArrowArray.VALUES);
        long[] valuePositions = values.positions(ArrowArray.VALUES);
        int width = values.type().width();
        Step bits = bits(values, false);
        return slices -> {
            Spans spans = slices.spans;
            for (int entry = slices.from; entry < slices.to; entry++) {
                int count = slices.count(entry);
                ByteBuffer indexStarts = indexLists.read(slices, entry, 0);
                ByteBuffer valueStarts = valueLists.read(slices, entry, 1);
                slices.starts[entry] = valueLists.get(valueStarts, 0);
                slices.ends[entry] = valueLists.get(valueStarts, count);
                int entries = slices.count(entry);
                spans.setSize(entry, 1, entries);
                if (!spans.wantsBytes()) {
                    spans.place(entry, 0);
                    continue;
                }
                ByteBuffer room = spans.allocate(entry);
                if (values.is(ArrowType.Kind.BITS)) {
                    room.position(room.position() + entries);
                } else {
                    append(values, slices.position(entry, valuePositions, width), entries * width, room);
                }
                long firstIndex = indexLists.get(indexStarts, 0);
                samples.check(indexLists.get(indexStarts, count) - firstIndex == entries);
                append(
                        samples,
                        indexPositions[slices.batches[entry]] + firstIndex * Integer.BYTES,
                        entries * Integer.BYTES,
                        room);
                for (int sample = 0; sample < count; sample++) {
                    long start = valueLists.get(valueStarts, sample);
                    samples.check(start - slices.starts[entry] == indexLists.get(indexStarts, sample) - firstIndex);
                    room.putInt((int) (valueLists.get(valueStarts, sample + 1) - start));
                }
            }
            if (spans.wantsBytes()) {
                bits.take(slices);
            }
        };
    }

    /** Writes what the bits of numbers say: bools, or missing values. Values that are {@code inPlace} are copied first. */
    private static Step bits(FieldArrays numbers, boolean inPlace) {
        ElementType type = numbers.type().element();
        if (type == ElementType.BOOL) {
            Bits bools = new Bits(numbers, ArrowArray.VALUES);
            return slices -> {
                for (int entry = slices.from; entry < slices.to; entry++) {
                    room(slices, entry).setMemory(slices.spans.offset(entry), slices.count(entry), (byte) 1);
                }
                bools.forEachClear(
                        slices,
                        (same, entry, index, first) ->
                                room(same, entry).putByte(same.spans.offset(entry) + index, (byte) 0));
            };
        }
        long[] positions = numbers.positions(ArrowArray.VALUES);
        Bits validity = new Bits(numbers, ArrowArray.VALIDITY);
        Bits.Listener missing = (slices, entry, index, first) -> {
            if (inPlace && first) {
                numbers.file()
                        .data()
                        .read(slices.position(entry, positions, type.bytes()), slices.spans.allocate(entry));
            }
            MissingValues.put(type, room(slices, entry), slices.spans.offset(entry) + index * type.bytes());
        };
        return numbers.hasNulls() ? slices -> validity.forEachClear(slices, missing) : slices -> {};
    }

    private static void append(FieldArrays from, long position, int bytes, ByteBuffer room) throws IOException {
        int end = room.limit();
        from.file().data().read(position, room.limit(room.position() + bytes));
        room.limit(end);
    }

    private static MutableDirectBuffer room(Slices slices, int entry) {
        return (MutableDirectBuffer) slices.spans.buffer(entry);
    }
}
