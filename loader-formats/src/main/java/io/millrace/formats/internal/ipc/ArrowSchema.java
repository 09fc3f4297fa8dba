package io.millrace.formats.internal.ipc;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.Schema;

/** The fields of an Arrow table, and what its writer noted about it. */
public record ArrowSchema(List<ArrowField> fields, Map<String, String> metadata) {
    /** Reads a schema's message. Damage is an {@link IllegalArgumentException} or an index out of bounds. */
    public static ArrowSchema parse(byte[] message) {
        ByteBuffer bytes = ByteBuffer.wrap(message).order(ByteOrder.LITTLE_ENDIAN);
        bytes.position(bytes.getInt(0) == Framing.MARKER ? 2 * Integer.BYTES : Integer.BYTES);
        return SchemaReader.read(
                new Messages.Located(Message.getRootAsMessage(bytes), 0).header(MessageHeader.Schema, new Schema()));
    }
}
