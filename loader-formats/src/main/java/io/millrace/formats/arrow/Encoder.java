package io.millrace.formats.arrow;

import io.millrace.formats.internal.ipc.Body;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.source.Conversion;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import org.agrona.concurrent.UnsafeBuffer;

/** Adds to a record batch the arrays of the types that {@link Fields} chooses. */
final class Encoder {
    static final BitSet NO_NULLS = new BitSet(0);

    /** Gives the size of an axis of one of some values. */
    interface Shapes {
        int size(int value, int axis);
    }

    private Encoder() {}

    /** Adds the levels of lists that hold the elements of so many values of a column. */
    static void addAxes(Body body, Column column, int values, Shapes shapes) {
        int[] lists = new int[column.variableAxes() == 0 ? 0 : values];
        Arrays.fill(lists, 1);
        int total = values;
        for (int axis = 0; axis < column.rank(); axis++) {
            if (column.size(axis) == Column.VARIABLE) {
                int[] sizes = new int[total];
                for (int value = 0, next = 0; value < values; value++) {
                    int size = shapes.size(value, axis);
                    Arrays.fill(sizes, next, next + lists[value], size);
                    next += lists[value];
                    lists[value] *= size;
                }
                total = body.addLists(total, list -> sizes[list]);
            } else {
                body.addParents(total);
                total = Math.multiplyExact(total, column.size(axis));
                for (int value = 0; value < lists.length; value++) {
                    lists[value] *= column.size(axis);
                }
            }
        }
    }

    /** Adds all the numbers of a buffer, which are little-endian. */
    static void addNumbers(Body body, ElementType type, ByteBuffer numbers, BitSet nulls) {
        int count = numbers.remaining() / type.bytes();
        body.addValues(count, type == ElementType.BOOL ? bits(numbers) : widened(type, numbers, count), nulls);
    }

    /** Adds sparse samples, given how many entries each has, and then all of those. */
    static void addSamples(
            Body body, int[] counts, ByteBuffer indices, ElementType type, ByteBuffer values, BitSet nulls) {
        body.addParents(counts.length);
        body.addLists(counts.length, sample -> counts[sample]);
        addNumbers(body, ElementType.INT32, indices, NO_NULLS);
        body.addLists(counts.length, sample -> counts[sample]);
        addNumbers(body, type, values, nulls);
    }

    /** Returns a little-endian buffer for so many numbers. */
    static ByteBuffer allocate(ElementType type, long count) {
        return ByteBuffer.allocate(Math.toIntExact(count * type.bytes())).order(ByteOrder.LITTLE_ENDIAN);
    }

    private static ByteBuffer widened(ElementType type, ByteBuffer numbers, int count) {
        Conversion conversion = new Conversion(type, Fields.holding(type));
        if (conversion.isCopy()) {
            return numbers;
        }
        ByteBuffer wide = allocate(conversion.to(), count);
        conversion.run(new UnsafeBuffer(numbers), numbers.position(), count, new UnsafeBuffer(wide), 0);
        return wide;
    }

    private static ByteBuffer bits(ByteBuffer bools) {
        byte[] bits = new byte[(bools.remaining() + 7) >>> 3];
        for (int index = 0; index < bools.remaining(); index++) {
            int any = bools.get(bools.position() + index) & 0xff;
            bits[index >>> 3] |= (byte) ((-any >>> 31) << (index & 7));
        }
        return ByteBuffer.wrap(bits);
    }
}
