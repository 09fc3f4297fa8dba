package io.millrace.formats.internal.ipc;

import io.millrace.formats.internal.ipc.ArrowType.Kind;
import io.millrace.source.DataFile;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads the values of an array by their indexes, whatever its layout. For one thread. An offset or index that leads
 * outside the file's arrays is an {@link IndexOutOfBoundsException}.
 */
public final class ArrayReader {
    private static final int INLINE_BYTES = 12;
    private static final int VIEW_INTS = 4;

    private final DataFile file;
    private final ArrowField field;
    private final ArrowArray array;
    private final int width;
    private final BufferReader[] buffers;
    private final @Nullable ArrayReader[] children;
    private final NavigableMap<Long, ArrayReader> dictionary = new TreeMap<>();

    /** Takes some bytes, which are valid during the call. */
    public interface Bytes {
        void accept(byte[] bytes, int offset, int length);
    }

    /** Takes the value that an index stands for. */
    public interface Target {
        void accept(ArrayReader values, long index) throws IOException;
    }

    public ArrayReader(DataFile file, ArrowField field, ArrowArray array) {
        this.file = file;
        this.field = field;
        this.array = array;
        width = field.type().width();
        buffers = array.buffers().stream()
                .map(range -> new BufferReader(file, range))
                .toArray(BufferReader[]::new);
        children = new ArrayReader[array.children().size()];
    }

    public ArrowField field() {
        return field;
    }

    public ArrayReader child(int index) {
        ArrayReader child = children[index];
        if (child == null) {
            child = new ArrayReader(file, field.child(index), array.child(index));
            children[index] = child;
        }
        return child;
    }

    public boolean isNull(long index) throws IOException {
        return array.nulls() > 0
                ? !buffers[ArrowArray.VALIDITY].bit(index)
                : field.type().kind() == Kind.NULL;
    }

    /** Returns the first null from one index on, or {@code to} if there is none before that. */
    public long nextNull(long from, long to) throws IOException {
        long index = array.nulls() > 0 || field.type().kind() == Kind.NULL ? from : to;
        while (index < to && !isNull(index)) {
            index++;
        }
        return index;
    }

    /** Tells whether its values are those of another array, by a dictionary or in runs. */
    public boolean isIndirect() {
        return field.dictionary() != null || field.type().kind() == Kind.RUNS;
    }

    /** Looks up values of an {@linkplain #isIndirect indirect} array, of which none is null. */
    public void lookUp(long from, long to, Target target) throws IOException {
        ArrowField.Dictionary encoding = field.dictionary();
        if (encoding == null) {
            lookUpRuns(from, to, target);
            return;
        }
        ArrowType type = encoding.indices();
        long mask = type.element().min() < 0 ? -1 : type.element().max();
        Map.Entry<Long, ArrayReader> part = null;
        for (long at = from; at < to; at++) {
            long index = buffers[ArrowArray.VALUES].integer(at, type.width()) & mask;
            if (part == null || dictionary.size() > 1) {
                part = partOfDictionary(index);
            }
            target.accept(
                    part.getValue(),
                    Objects.checkIndex(
                            index - part.getKey(), part.getValue().array.length()));
        }
    }

    /** Returns the first item of a list. */
    public long listStart(long index) throws IOException {
        return field.type().kind() == Kind.FIXED_LIST
                ? index * width
                : buffers[ArrowArray.VALUES].integer(index, width);
    }

    /** Returns the item after a list, which is known to lie among the items. */
    public long listEnd(long index) throws IOException {
        long start = listStart(index);
        long end = field.type().kind() == Kind.LIST_VIEW
                ? start + buffers[ArrowArray.CONTENT].integer(index, width)
                : listStart(index + 1);
        Objects.checkFromToIndex(start, end, array.child(0).length());
        return end;
    }

    public boolean bool(long index) throws IOException {
        return buffers[ArrowArray.VALUES].bit(index);
    }

    /** Shows the bytes of values that have one width, end to end. */
    public void fixed(long from, long to, Bytes target) throws IOException {
        show(buffers[ArrowArray.VALUES], from * width, (to - from) * width, target);
    }

    public void string(long index, Bytes target) throws IOException {
        BufferReader values = buffers[ArrowArray.VALUES];
        if (field.type().kind() == Kind.FIXED_BYTES) {
            fixed(index, index + 1, target);
        } else if (field.type().kind() == Kind.STRINGS) {
            long start = values.integer(index, width);
            show(buffers[ArrowArray.CONTENT], start, values.integer(index + 1, width) - start, target);
        } else {
            // A view is a length, and then a short string, or else a prefix, a buffer and an offset.
            long length = values.integer(index * VIEW_INTS, Integer.BYTES);
            if (length <= INLINE_BYTES) {
                show(values, index * width + Integer.BYTES, length, target);
            } else {
                int buffer = (int) Objects.checkIndex(
                        values.integer(index * VIEW_INTS + 2, Integer.BYTES), buffers.length - ArrowArray.CONTENT);
                show(
                        buffers[ArrowArray.CONTENT + buffer],
                        values.integer(index * VIEW_INTS + 3, Integer.BYTES),
                        length,
                        target);
            }
        }
    }

    public BigDecimal decimal(long index) throws IOException {
        BufferReader values = buffers[ArrowArray.VALUES];
        int at = values.load(index * width, width);
        byte[] bigEndian = new byte[width];
        for (int place = 0; place < width; place++) {
            bigEndian[width - 1 - place] = values.array()[at + place];
        }
        return new BigDecimal(new BigInteger(bigEndian), field.type().scale());
    }

    /**
     * Reads ahead some numbers, bits or strings, or lists and structs of them.
     *
     * @param path the child to go on to, and then that one's, and so on; all children, once it ends
     */
    public void readAhead(long from, long to, List<Integer> path) throws IOException {
        Kind kind = field.type().kind();
        if (from < to && kind != Kind.STRUCT && kind != Kind.FIXED_LIST) {
            int shift = kind == Kind.BITS ? 3 : 0;
            buffers[ArrowArray.VALUES].readAhead((from * width) >> shift, (((to - from) * width) >> shift) + width);
        }
        if (from < to && kind == Kind.STRINGS) {
            buffers[ArrowArray.CONTENT].readAhead(listStart(from), listStart(to) - listStart(from));
        }
        for (int index = 0; from < to && index < children.length; index++) {
            if (path.isEmpty() || path.get(0) == index) {
                child(index)
                        .readAhead(
                                kind == Kind.STRUCT ? from : listStart(from),
                                kind == Kind.STRUCT ? to : listStart(to),
                                path.stream().skip(1).toList());
            }
        }
    }

    private void lookUpRuns(long from, long to, Target target) throws IOException {
        BufferReader ends = child(0).buffers[ArrowArray.VALUES];
        long runs = array.child(0).length();
        long run = 0;
        for (long high = runs; run < high; ) {
            long middle = (run + high) >>> 1;
            if (ends.integer(middle, child(0).width) <= from) {
                run = middle + 1;
            } else {
                high = middle;
            }
        }
        for (long index = from; index < to; index++) {
            while (ends.integer(Objects.checkIndex(run, runs), child(0).width) <= index) {
                run++;
            }
            target.accept(child(1), run);
        }
    }

    /** Returns the index at which a part of the dictionary starts, and its values. */
    private Map.Entry<Long, ArrayReader> partOfDictionary(long index) {
        if (dictionary.isEmpty()) {
            for (ArrowArray.Dictionary part = array.dictionary(); part != null; part = part.before) {
                dictionary.putIfAbsent(part.first, new ArrayReader(file, field.decoded(), part.added));
            }
        }
        Map.Entry<Long, ArrayReader> part = dictionary.floorEntry(index);
        if (part == null) {
            throw new IndexOutOfBoundsException(index);
        }
        return part;
    }

    private static void show(BufferReader buffer, long offset, long length, Bytes target) throws IOException {
        int at = buffer.load(offset, length);
        target.accept(buffer.array(), at, (int) length);
    }
}
