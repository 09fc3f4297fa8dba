package io.millrace.formats.internal.ipc;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntUnaryOperator;

/**
 * The arrays of a record batch that is to be written. They are added field by field, each before its children. Buffers
 * are borrowed until the batch has been written.
 */
public final class Body {
    private static final ByteBuffer NONE = ByteBuffer.allocate(0);

    final int rows;
    final List<Node> nodes = new ArrayList<>();
    final List<ByteBuffer> buffers = new ArrayList<>();

    record Node(int length, int nulls) {}

    public Body(int rows) {
        this.rows = rows;
    }

    /** Adds so many structs or fixed lists. */
    public void addParents(int count) {
        nodes.add(new Node(count, 0));
        buffers.add(NONE);
    }

    /** Adds so many lists, given the size of each, and returns the sum of their sizes. */
    public int addLists(int count, IntUnaryOperator size) {
        ByteBuffer offsets = ByteBuffer.allocate(Math.multiplyExact(count + 1, Integer.BYTES))
                .order(ByteOrder.LITTLE_ENDIAN);
        int end = 0;
        for (int list = 0; list < count; list++) {
            end = Math.addExact(end, size.applyAsInt(list));
            offsets.putInt((list + 1) * Integer.BYTES, end);
        }
        addParents(count);
        buffers.add(offsets);
        return end;
    }

    /** Adds so many strings, given the length of each and all their bytes. */
    public void addStrings(int count, IntUnaryOperator length, ByteBuffer joined) {
        addLists(count, length);
        buffers.add(joined);
    }

    /** Adds so many numbers or bits, and says which of them are null. */
    public void addValues(int count, ByteBuffer values, BitSet nulls) {
        nodes.add(new Node(count, nulls.cardinality()));
        buffers.add(nulls.isEmpty() ? NONE : validity(nulls, count));
        buffers.add(values);
    }

    private static ByteBuffer validity(BitSet nulls, int count) {
        BitSet valid = (BitSet) nulls.clone();
        valid.flip(0, count);
        return ByteBuffer.wrap(Arrays.copyOf(valid.toByteArray(), (count + 7) >>> 3));
    }
}
