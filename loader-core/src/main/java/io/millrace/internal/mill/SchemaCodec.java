package io.millrace.internal.mill;

import io.millrace.internal.io.Platform;
import io.millrace.internal.kernel.Elements;
import io.millrace.schema.Attribute;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import io.millrace.schema.Schema;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.agrona.ExpandableArrayBuffer;

/** A schema as bytes. Bytes that are no schema give an {@code IllegalArgumentException} or a buffer underflow. */
public final class SchemaCodec {
    /** A type's code is its place here. */
    private static final List<ElementType> TYPES = List.of(
            ElementType.INT8,
            ElementType.UINT8,
            ElementType.INT16,
            ElementType.UINT16,
            ElementType.INT32,
            ElementType.UINT32,
            ElementType.INT64,
            ElementType.UINT64,
            ElementType.BOOL,
            ElementType.FLOAT16,
            ElementType.BFLOAT16,
            ElementType.FLOAT32,
            ElementType.FLOAT64,
            ElementType.TEXT,
            ElementType.BYTES);

    private static final int SCALAR = -1;

    // The kinds of column.
    private static final int DENSE = 0;
    private static final int SPARSE = 1;
    private static final int ENCODED = 2;

    private final ExpandableArrayBuffer out = new ExpandableArrayBuffer();
    private int length;

    private SchemaCodec() {}

    public static byte[] encode(Schema schema) {
        Platform.check();
        SchemaCodec codec = new SchemaCodec();
        codec.putInt(schema.hasNominalLengths() ? 1 : 0);
        codec.putAttributes(schema.attributes());
        codec.putInt(schema.columns().size());
        schema.columns().forEach(codec::putColumn);
        return Arrays.copyOf(codec.out.byteArray(), codec.length);
    }

    /** Reads from a little-endian buffer. */
    public static Schema decode(ByteBuffer in) {
        boolean nominalLengths = in.getInt() != 0;
        Map<String, Attribute> attributes = attributes(in);
        List<Column> columns = new ArrayList<>();
        for (int left = count(in, 1); left > 0; left--) {
            columns.add(column(in));
        }
        Schema schema = Schema.of(columns).withAttributes(attributes);
        return nominalLengths ? schema.withNominalLengths() : schema;
    }

    /** Reads a count of items, each at least {@code itemBytes} long, that must fit in what remains. */
    static int count(ByteBuffer in, int itemBytes) {
        int count = in.getInt();
        if (count < 0 || count > in.remaining() / itemBytes) {
            throw new BufferUnderflowException();
        }
        return count;
    }

    /** Returns the eight bytes of a number: a double's for float types, else a 64-bit integer's. */
    static long bits(ElementType type, Number number) {
        return type.isFloat() ? Double.doubleToRawLongBits(number.doubleValue()) : number.longValue();
    }

    static Number number(ElementType type, long bits) {
        return type.isFloat() ? (Number) Double.longBitsToDouble(bits) : Elements.box(type, bits);
    }

    private void putColumn(Column column) {
        putText(column.name());
        putInt(TYPES.indexOf(column.type()));
        putInt(column.isSparse() ? SPARSE : column.isEncoded() ? ENCODED : DENSE);
        putInt(column.rank());
        Arrays.stream(column.shape()).forEach(this::putInt);
        putInt(column.histogramBreaks().size());
        column.histogramBreaks().forEach(edge -> putLong(Double.doubleToRawLongBits(edge)));
        putAttributes(column.attributes());
    }

    private static Column column(ByteBuffer in) {
        String name = text(in);
        ElementType type = type(in);
        int kind = in.getInt();
        int[] shape = new int[count(in, Integer.BYTES)];
        Arrays.setAll(shape, axis -> in.getInt());
        double[] breaks = new double[count(in, Double.BYTES)];
        Arrays.setAll(breaks, edge -> in.getDouble());
        if (kind == SPARSE && shape.length != 2) {
            throw new IllegalArgumentException("sparse column \"" + name + "\" has " + shape.length + " axes");
        }
        Column column =
                switch (kind) {
                    case DENSE -> Column.of(name, type, shape);
                    case SPARSE -> Column.sparse(name, type, shape[1]);
                    case ENCODED -> Column.of(name, type, shape).encoded();
                    default -> throw new IllegalArgumentException("there is no kind of column " + kind);
                };
        return column.withHistogram(breaks).withAttributes(attributes(in));
    }

    private void putAttributes(Map<String, Attribute> attributes) {
        putInt(attributes.size());
        attributes.forEach((name, attribute) -> {
            putText(name);
            putInt(TYPES.indexOf(attribute.type()));
            putInt(attribute.value() instanceof List<?> list ? list.size() : SCALAR);
            for (Object element : attribute.elements()) {
                if (element instanceof Number number) {
                    putLong(bits(attribute.type(), number));
                } else if (element instanceof Boolean flag) {
                    putLong(flag ? 1 : 0);
                } else {
                    putText((String) element);
                }
            }
        });
    }

    private static Map<String, Attribute> attributes(ByteBuffer in) {
        Map<String, Attribute> attributes = new LinkedHashMap<>();
        for (int left = count(in, 1); left > 0; left--) {
            String name = text(in);
            ElementType type = type(in);
            int count = in.getInt();
            List<Object> elements = new ArrayList<>();
            while (elements.size() < (count == SCALAR ? 1 : count)) {
                elements.add(
                        switch (type) {
                            case TEXT -> text(in);
                            case BOOL -> in.getLong() != 0;
                            default -> number(type, in.getLong());
                        });
            }
            attributes.put(name, new Attribute(type, count == SCALAR ? elements.get(0) : elements));
        }
        return attributes;
    }

    private static ElementType type(ByteBuffer in) {
        int code = in.getInt();
        if (code < 0 || code >= TYPES.size()) {
            throw new IllegalArgumentException("there is no type " + code);
        }
        return TYPES.get(code);
    }

    private static String text(ByteBuffer in) {
        byte[] bytes = new byte[count(in, 1)];
        in.get(bytes);
        return new String(bytes, StandardCharsets.UTF_8);
    }

    private void putText(String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        putInt(bytes.length);
        out.putBytes(length, bytes);
        length += bytes.length;
    }

    private void putInt(int value) {
        out.putInt(length, value);
        length += Integer.BYTES;
    }

    private void putLong(long value) {
        out.putLong(length, value);
        length += Long.BYTES;
    }
}
