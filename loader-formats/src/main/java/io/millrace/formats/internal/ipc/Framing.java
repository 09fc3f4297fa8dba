package io.millrace.formats.internal.ipc;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/**
 * The bytes around Arrow's messages. All numbers are little-endian.
 *
 * <pre>
 * message  i32 marker, i32 length of the metadata, metadata, body
 * stream   the schema's message, messages of dictionaries and record batches, i32 marker, i32 0
 * file     "ARROW1" 0 0, stream, footer, i32 length of the footer, "ARROW1"
 * </pre>
 */
public final class Framing {
    static final int MARKER = -1;
    static final int MAGIC_BYTES = 6;

    private Framing() {}

    public static boolean startsFile(ByteBuffer head) {
        return head.limit() >= MAGIC_BYTES && head.slice(0, MAGIC_BYTES).equals(magic());
    }

    /** Tells whether some little-endian bytes could start a stream, which has no magic number. */
    public static boolean startsStream(ByteBuffer head) {
        if (head.limit() < 4 * Integer.BYTES || head.getInt(0) != MARKER) {
            return false;
        }
        int length = head.getInt(Integer.BYTES);
        int root = head.getInt(2 * Integer.BYTES);
        return length % Long.BYTES == 0 && root > 0 && root < length;
    }

    static ByteBuffer magic() {
        return StandardCharsets.US_ASCII.encode("ARROW1");
    }
}
