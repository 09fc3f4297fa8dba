package io.millrace.formats.parquet;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** The values of a page that are not null, as they are stored. */
interface Values {
    /** Takes a string of bytes. */
    interface Strings {
        void add(byte[] bytes, int offset, int length);
    }

    /** Returns the next numbers, little-endian and end to end, as the remaining bytes. A bool takes a byte. */
    ByteBuffer numbers(int count) throws IOException;

    /** Hands on the next byte arrays, whether of a fixed length or not. */
    void strings(int count, Strings target);

    /** Values in the plain encoding, other than bools, which are read where they lie. */
    record Plain(ByteBuffer page, int width) implements Values {
        @Override
        public ByteBuffer numbers(int count) {
            ByteBuffer taken = page.slice(page.position(), Math.multiplyExact(count, width));
            page.position(page.position() + taken.remaining());
            return taken.order(ByteOrder.LITTLE_ENDIAN);
        }

        @Override
        public void strings(int count, Strings target) {
            for (int i = 0; i < count; i++) {
                int length = width < 0 ? page.getInt() : width;
                int start = Objects.checkFromIndexSize(page.position(), length, page.limit());
                target.add(page.array(), page.arrayOffset() + start, length);
                page.position(start + length);
            }
        }
    }

    /** Bools in runs. The library's decoder would allocate whatever a damaged run asks for. */
    record Bools(RleDecoder runs) implements Values {
        @Override
        public ByteBuffer numbers(int count) throws IOException {
            int[] bools = new int[count];
            runs.read(bools, count);
            ByteBuffer plain = ByteBuffer.allocate(count);
            for (int bool : bools) {
                plain.put((byte) bool);
            }
            return plain.flip();
        }

        @Override
        public void strings(int count, Strings target) {
            throw new IllegalStateException("bools are no strings");
        }
    }

    /** Values in any other encoding, which the library decodes one at a time. */
    record Decoded(ValuesReader reader, PrimitiveTypeName stored, int width) implements Values {
        @Override
        public ByteBuffer numbers(int count) {
            ByteBuffer plain = ByteBuffer.allocate(count * width).order(ByteOrder.LITTLE_ENDIAN);

            for (int i = 0; i < count; i++) {
                switch (stored) {
                    case BOOLEAN -> plain.put((byte) (reader.readBoolean() ? 1 : 0));
                    case INT32 -> plain.putInt(reader.readInteger());
                    case INT64 -> plain.putLong(reader.readLong());
                    case FLOAT -> plain.putFloat(reader.readFloat());
                    case DOUBLE -> plain.putDouble(reader.readDouble());
                    default -> plain.put(reader.readBytes().getBytesUnsafe());
                }
            }
            return plain.flip();
        }

        @Override
        public void strings(int count, Strings target) {
            for (int i = 0; i < count; i++) {
                Binary string = reader.readBytes();
                target.add(string.getBytesUnsafe(), 0, string.length());
            }
        }
    }
}
