package io.millrace.formats.libcw;

import io.millrace.Value;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Limits;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;

/** A column as a file's header describes it. Its range is written for libcw, and never trusted when read. */
final class LibcwColumn {
    static final int MAX_LABEL_BYTES = 255;

    private static final int FIXED_BYTES = 44;
    private static final int AXIS_BYTES = 8;
    static final int MAX_BYTES = FIXED_BYTES + MAX_LABEL_BYTES + Limits.RANK * AXIS_BYTES;

    private static final int NO_TAG = 0;
    private static final List<Integer> TAGS = List.of(0x40, 0x800, 0x1000);
    private static final List<ElementType> TYPES = List.of(ElementType.INT32, ElementType.FLOAT32, ElementType.FLOAT64);

    private final Column column;
    private final long id;
    private final int[] largest;
    private boolean typed;
    private double minimum = Double.POSITIVE_INFINITY;
    private double maximum = Double.NEGATIVE_INFINITY;

    /** Describes a column that has no value yet. Its name is the label, and its type is one of libcw's. */
    LibcwColumn(Column column, long id) {
        this.column = column;
        this.id = id;
        largest = Arrays.stream(column.shape()).map(size -> Math.max(size, 0)).toArray();
    }

    /**
     * Reads a descriptor and moves past it.
     *
     * @throws IllegalArgumentException saying why the bytes are none
     */
    static LibcwColumn read(ByteBuffer bytes) {
        try {
            return decode(bytes);
        } catch (BufferUnderflowException e) {
            throw new IllegalArgumentException("the file ends inside it", e);
        }
    }

    Column column() {
        return column;
    }

    long id() {
        return id;
    }

    /** Tells whether the column ever got a value, which is what gives it a type. */
    boolean isTyped() {
        return typed;
    }

    int largest(int axis) {
        return largest[axis];
    }

    void noteSize(int axis, int size) {
        largest[axis] = Math.max(largest[axis], size);
    }

    /** Widens the range to a value's elements, NaN aside. */
    void noteElements(Value value) {
        typed = true;
        for (int i = 0; i < value.count(); i++) {
            double element = value.getDouble(i);
            minimum = element < minimum ? element : minimum;
            maximum = element > maximum ? element : maximum;
        }
    }

    byte[] encode() {
        byte[] label = column.name().getBytes(StandardCharsets.UTF_8);
        ByteBuffer bytes = ByteBuffer.allocate(FIXED_BYTES + label.length + column.rank() * AXIS_BYTES)
                .order(ByteOrder.LITTLE_ENDIAN);
        bytes.putInt(label.length).put(label).putInt((int) id);
        bytes.putInt(column.variableAxes()).putInt(column.rank()).putInt(declaredElements(column));
        putTagged(bytes, maximum);
        putTagged(bytes, minimum);
        for (int axis = 0; axis < column.rank(); axis++) {
            bytes.putInt(Math.max(column.size(axis), 0)).putInt(largest[axis]);
        }
        return bytes.array();
    }

    private static LibcwColumn decode(ByteBuffer bytes) {
        byte[] label = new byte[count(bytes, MAX_LABEL_BYTES, "label length")];
        bytes.get(label);
        long id = Integer.toUnsignedLong(bytes.getInt());
        int variableAxes = bytes.getInt();
        int[] shape = new int[count(bytes, Limits.RANK, "rank")];
        int elements = bytes.getInt();
        int tag = takeTag(bytes);
        require(tag == takeTag(bytes), "its minimum and maximum differ in type");
        require(tag == NO_TAG || TAGS.contains(tag), "its type tag 0x" + Integer.toHexString(tag) + " is unknown");
        int[] largest = new int[shape.length];
        for (int axis = 0; axis < shape.length; axis++) {
            int declared = count(bytes, Integer.MAX_VALUE, "declared size");
            largest[axis] = count(bytes, Integer.MAX_VALUE, "largest size");
            require(declared == 0 || declared == largest[axis], "a fixed axis has two sizes");
            shape[axis] = declared == 0 ? Column.VARIABLE : declared;
        }
        ElementType type = tag == NO_TAG ? ElementType.FLOAT32 : TYPES.get(TAGS.indexOf(tag));
        Column column = Column.of(new String(label, StandardCharsets.UTF_8), type, shape);
        // libcw writes one element for a column of rank 0, whatever it declares.
        boolean countAgrees = elements == declaredElements(column) || (shape.length == 0 && tag != NO_TAG);
        require(variableAxes == column.variableAxes() && countAgrees, "its counts disagree with its sizes");
        LibcwColumn descriptor = new LibcwColumn(column, id);
        descriptor.typed = tag != NO_TAG;
        System.arraycopy(largest, 0, descriptor.largest, 0, largest.length);
        return descriptor;
    }

    private static int declaredElements(Column column) {
        return column.isFixed() ? column.fixedElements() : 0;
    }

    private static int takeTag(ByteBuffer bytes) {
        int tag = bytes.getInt();
        bytes.getLong();
        return tag;
    }

    private static int count(ByteBuffer bytes, int limit, String what) {
        long count = Integer.toUnsignedLong(bytes.getInt());
        require(count <= limit, "its " + what + " is " + count + ", past the limit of " + limit);
        return (int) count;
    }

    private static void require(boolean condition, String fault) {
        if (!condition) {
            throw new IllegalArgumentException(fault);
        }
    }

    private void putTagged(ByteBuffer bytes, double bound) {
        double value = minimum <= maximum ? bound : 0;
        bytes.putInt(typed ? TAGS.get(TYPES.indexOf(column.type())) : NO_TAG);
        switch (column.type()) {
            case INT32 -> bytes.putInt((int) value).putInt(0);
            case FLOAT32 -> bytes.putFloat((float) value).putInt(0);
            default -> bytes.putDouble(value);
        }
    }
}
