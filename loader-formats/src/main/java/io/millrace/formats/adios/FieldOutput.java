package io.millrace.formats.adios;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.agrona.ExpandableArrayBuffer;

/** Builds the fields that {@link FieldInput} reads. */
final class FieldOutput {
    /** The most that a text's 16-bit length can count. */
    static final int MAX_TEXT_BYTES = 0xFFFF;

    private final NumberEncoding encoding;
    private final ExpandableArrayBuffer buffer = new ExpandableArrayBuffer(Long.SIZE);
    private int size;

    FieldOutput(NumberEncoding encoding) {
        this.encoding = encoding;
    }

    int size() {
        return size;
    }

    FieldOutput u8(int value) {
        buffer.putByte(size++, (byte) value);
        return this;
    }

    FieldOutput u16(int value) {
        buffer.putShort(size, (short) value, encoding.order());
        size += Short.BYTES;
        return this;
    }

    FieldOutput u32(long value) {
        buffer.putInt(size, (int) value, encoding.order());
        size += Integer.BYTES;
        return this;
    }

    FieldOutput u64(long value) {
        buffer.putLong(size, value, encoding.order());
        size += Long.BYTES;
        return this;
    }

    FieldOutput id(long value) {
        return encoding.idBytes() == Short.BYTES ? u16((int) value) : u32(value);
    }

    FieldOutput bytes(byte[] bytes) {
        return bytes(bytes, bytes.length);
    }

    FieldOutput append(FieldOutput other) {
        return bytes(other.buffer.byteArray(), other.size);
    }

    /** Writes text after its 16-bit length, cut to {@link #MAX_TEXT_BYTES}. */
    FieldOutput text(byte[] text) {
        int length = Math.min(text.length, MAX_TEXT_BYTES);
        return u16(length).bytes(text, length);
    }

    FieldOutput text(String text) {
        return text(text.getBytes(StandardCharsets.UTF_8));
    }

    /** Returns a view of what has been written. */
    ByteBuffer toBuffer() {
        return ByteBuffer.wrap(buffer.byteArray(), 0, size);
    }

    private FieldOutput bytes(byte[] bytes, int length) {
        buffer.putBytes(size, bytes, 0, length);
        size += length;
        return this;
    }
}
