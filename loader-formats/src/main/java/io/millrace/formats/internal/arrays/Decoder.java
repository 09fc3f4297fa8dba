package io.millrace.formats.internal.arrays;

import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import io.millrace.schema.Remedy;
import io.millrace.source.Spans;
import io.millrace.source.Utf8;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.agrona.DirectBuffer;

/** Rewrites the values of a column that cannot be shown in place: big-endian or scattered numbers, and strings. */
final class Decoder {
    private static final ThreadLocal<Utf8> UTF_8 = ThreadLocal.withInitial(Utf8::new);

    private final String source;
    private final Member member;
    private final ElementEncoding encoding;

    Decoder(String source, Member member) {
        this.source = source;
        this.member = member;
        encoding = member.encoding();
    }

    /** Fills an entry from the stored value that starts at {@code start}. */
    void decode(DirectBuffer stored, int start, Spans spans, int entry) throws DataException {
        if (encoding.type().isNumeric()) {
            copyNumbers(stored, start, spans.allocate(entry));
        } else {
            copyStrings(stored, start, spans, entry);
        }
    }

    private void copyNumbers(DirectBuffer stored, int start, ByteBuffer room) {
        ByteOrder order = encoding.order();
        int width = encoding.unitBytes();
        int to = room.position();
        for (int element = 0; element < member.elements(); element++, to += width) {
            int at = start + member.offsetOf(element);
            switch (width) {
                case Byte.BYTES -> room.put(to, stored.getByte(at));
                case Short.BYTES -> room.putShort(to, stored.getShort(at, order));
                case Integer.BYTES -> room.putInt(to, stored.getInt(at, order));
                default -> room.putLong(to, stored.getLong(at, order));
            }
        }
    }

    private void copyStrings(DirectBuffer stored, int start, Spans spans, int entry) throws DataException {
        byte[][] strings = new byte[member.elements()][];
        int total = 0;
        for (int element = 0; element < strings.length; element++) {
            int at = start + member.offsetOf(element);
            strings[element] =
                    encoding.unitBytes() == 1 ? narrow(stored, at, spans.id(entry)) : wide(stored, at, spans.id(entry));
            total += strings[element].length;
        }
        spans.setSize(entry, 0, total);
        if (spans.wantsBytes()) {
            ByteBuffer room = spans.allocate(entry);
            Arrays.stream(strings).forEach(room::put);
            for (int element = 1, end = 0; element < strings.length; element++) {
                end += strings[element - 1].length;
                room.putInt(end);
            }
        }
    }

    private byte[] narrow(DirectBuffer stored, int at, long record) throws DataException {
        byte[] bytes = new byte[length(stored, at)];
        stored.getBytes(at, bytes);
        if (encoding.type() == ElementType.TEXT
                && UTF_8.get().firstInvalid(ByteBuffer.wrap(bytes), 0, bytes.length) != Utf8.VALID) {
            throw new DataException(place(record) + " is not UTF-8 text; give the column the type bytes")
                    .proposing(Remedy.GIVE_TYPE);
        }
        return bytes;
    }

    private byte[] wide(DirectBuffer stored, int at, long record) throws DataException {
        int[] codePoints = new int[length(stored, at)];
        Arrays.setAll(codePoints, index -> unit(stored, at, index));
        for (int codePoint : codePoints) {
            if (!Character.isValidCodePoint(codePoint) || Character.getType(codePoint) == Character.SURROGATE) {
                throw new DataException(place(record) + " holds 0x" + Integer.toHexString(codePoint)
                        + ", which is no Unicode character; mend the text, or restore the file from a copy");
            }
        }
        return new String(codePoints, 0, codePoints.length).getBytes(StandardCharsets.UTF_8);
    }

    /** Returns a string's units, less the zeros that pad it. */
    private int length(DirectBuffer stored, int at) {
        int length = encoding.units();
        while (length > 0 && unit(stored, at, length - 1) == 0) {
            length--;
        }
        return length;
    }

    private int unit(DirectBuffer stored, int at, int index) {
        return encoding.unitBytes() == 1
                ? stored.getByte(at + index)
                : stored.getInt(at + index * Integer.BYTES, encoding.order());
    }

    private String place(long record) {
        return source + ": column \"" + member.column().name() + "\" of record " + record;
    }
}
