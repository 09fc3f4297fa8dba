package io.millrace.formats.internal.ipc;

import com.google.flatbuffers.FlatBufferBuilder;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.KeyValue;
import org.apache.arrow.flatbuf.Schema;

/** Turns a schema into Arrow's metadata. Each method returns the offset of what it has added. */
final class SchemaWriter {
    private SchemaWriter() {}

    static int write(ArrowSchema schema, FlatBufferBuilder out) {
        return Schema.createSchema(
                out, Endianness.Little, fields(schema.fields(), out), metadata(schema.metadata(), out), 0);
    }

    static int metadata(Map<String, String> metadata, FlatBufferBuilder out) {
        int[] entries = new int[metadata.size()];
        int next = 0;
        for (Map.Entry<String, String> entry : metadata.entrySet()) {
            entries[next++] = KeyValue.createKeyValue(out, text(entry.getKey(), out), text(entry.getValue(), out));
        }
        return entries.length == 0 ? 0 : out.createVectorOfTables(entries);
    }

    private static int fields(List<ArrowField> fields, FlatBufferBuilder out) {
        return out.createVectorOfTables(
                fields.stream().mapToInt(field -> field(field, out)).toArray());
    }

    /** Every field may be null, as in the tables that other programs make, so that ours can be combined with them. */
    private static int field(ArrowField field, FlatBufferBuilder out) {
        TypeCodec.Written type = TypeCodec.write(field.type(), out);
        return Field.createField(
                out,
                text(field.name(), out),
                true,
                type.code(),
                type.table(),
                0,
                fields(field.children(), out),
                metadata(field.metadata(), out));
    }

    private static int text(String text, FlatBufferBuilder out) {
        return out.createString(ByteBuffer.wrap(text.getBytes(StandardCharsets.UTF_8)));
    }
}
