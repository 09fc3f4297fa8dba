package io.millrace.bench.data;

import io.millrace.Cursor;
import io.millrace.Dataset;
import io.millrace.schema.ElementType;
import io.millrace.source.AtomicFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;

/**
 * A workload's records in other formats. They are written as {@code .mill} files are, in large aligned writes, so the
 * page cache treats all alike.
 */
public final class ForeignSamples {
    /** The length of the header of every {@code .npy} file here; the C peer relies on it. */
    public static final int NPY_HEADER_BYTES = 128;

    interface Content {
        void writeTo(AtomicFile file, Dataset data) throws IOException;
    }

    private ForeignSamples() {}

    /** Returns the values: a matrix, or for sequences a flat array. */
    public static Path npyValues(Shape shape) throws IOException {
        return file(shape, "-x.npy", (file, data) -> {
            String size =
                    shape.sequences() ? data.statistics("x").count() + "," : shape.records() + "," + shape.width();
            file.write(npyHeader(shape.stored(), size));
            writeColumn(file, data, "x");
        });
    }

    /** Returns the labels, or for sequences the int64 offsets at which they start and end. */
    public static Path npyCompanion(Shape shape) throws IOException {
        return file(shape, "-y.npy", (file, data) -> {
            if (shape.sequences()) {
                file.write(npyHeader(ElementType.INT64, shape.records() + 1 + ","));
                file.write(
                        little(Long.BYTES).putLong(writeStarts(file, data, 1)).flip());
            } else {
                file.write(npyHeader(ElementType.INT32, shape.records() + ","));
                writeColumn(file, data, "y");
            }
        });
    }

    /** Returns uint8 values as an IDX file. */
    public static Path idx(Shape shape) throws IOException {
        return file(shape, ".idx2-ubyte", (file, data) -> {
            file.write(ByteBuffer.allocate(12)
                    .putInt(0x0802)
                    .putInt(shape.records())
                    .putInt(shape.width())
                    .flip());
            writeColumn(file, data, "x");
        });
    }

    /** Returns the index of uint16 sequences as Megatron writes them, in one document. */
    public static Path megatron(Shape shape) throws IOException {
        file(shape, ".bin", (file, data) -> writeColumn(file, data, "x"));
        return file(shape, ".idx", (file, data) -> {
            ByteBuffer header = little(34).put("MMIDIDX\0\0".getBytes(StandardCharsets.US_ASCII));
            file.write(header.putLong(1)
                    .put((byte) 8)
                    .putLong(data.size())
                    .putLong(2)
                    .flip());
            for (Cursor cursor = data.cursor(); cursor.next(); ) {
                file.write(
                        little(Integer.BYTES).putInt(cursor.value("x").count()).flip());
            }
            writeStarts(file, data, Short.BYTES);
            file.write(little(2 * Long.BYTES).putLong(0).putLong(data.size()).flip());
        });
    }

    public static Path bp(Shape shape) throws IOException {
        return file(shape, ".bp", (file, data) -> new BpSample(file, shape).write(data));
    }

    /** Returns the records in a format that Millrace writes, by its extension. */
    public static Path written(Shape shape, String extension) throws IOException {
        return Samples.file(shape.fileName() + extension, path -> {
            try (Dataset data = Dataset.open(Samples.mill(shape))) {
                (extension.equals(".cbf") ? data.withType("y", ElementType.FLOAT32) : data).writeTo(path);
            }
        });
    }

    static ByteBuffer little(int bytes) {
        return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    static void writeColumn(AtomicFile file, Dataset data, String column) throws IOException {
        for (Cursor cursor = data.cursor(); cursor.next(); ) {
            file.write(cursor.value(column).asByteBuffer());
        }
    }

    static Path file(Shape shape, String suffix, Content content) throws IOException {
        return Samples.file(shape.fileName() + suffix, path -> {
            try (Dataset data = Dataset.open(Samples.mill(shape));
                    AtomicFile file = AtomicFile.create(path, false)) {
                content.writeTo(file, data);
                file.commit();
            }
        });
    }

    /** Writes where each sequence starts, in units of an element's size, and returns where the last ends. */
    private static long writeStarts(AtomicFile file, Dataset data, int unit) throws IOException {
        long start = 0;
        for (Cursor cursor = data.cursor();
                cursor.next();
                start += (long) cursor.value("x").count() * unit) {
            file.write(little(Long.BYTES).putLong(start).flip());
        }
        return start;
    }

    private static ByteBuffer npyHeader(ElementType type, String size) {
        String kind = type.isFloat() ? "f" : type.min() < 0 ? "i" : "u";
        String text = "{'descr': '<" + kind + type.bytes() + "', 'fortran_order': False, 'shape': (" + size + "), }";
        int length = NPY_HEADER_BYTES - 10;
        return little(NPY_HEADER_BYTES)
                .put("\u0093NUMPY\1\0".getBytes(StandardCharsets.ISO_8859_1))
                .putShort((short) length)
                .put((text + " ".repeat(length - 1 - text.length()) + "\n").getBytes(StandardCharsets.US_ASCII))
                .flip();
    }
}
