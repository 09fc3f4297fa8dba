package io.millrace.formats.internal.ipc;

import io.millrace.formats.internal.ipc.ArrowType.Kind;
import io.millrace.schema.ElementType;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.apache.arrow.flatbuf.DictionaryEncoding;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.Int;
import org.apache.arrow.flatbuf.KeyValue;
import org.apache.arrow.flatbuf.Schema;
import org.jspecify.annotations.Nullable;

/** Reads a schema from Arrow's metadata. Damage is an {@link IllegalArgumentException} or an index out of bounds. */
final class SchemaReader {
    private static final int MAX_DEPTH = 64;
    private static final int MAX_SHARING = 16;

    // Parts of the metadata can be shared, so a few damaged bytes could describe a schema without end.
    private long bytesLeft;

    private SchemaReader(long bytesLeft) {
        this.bytesLeft = bytesLeft;
    }

    static ArrowSchema read(Schema schema) {
        if (schema.endianness() != Endianness.Little) {
            throw new IllegalArgumentException("it says that its numbers are big-endian, which cannot be read");
        }
        SchemaReader reader = new SchemaReader((long) schema.getByteBuffer().limit() * MAX_SHARING);
        return new ArrowSchema(
                reader.fields(schema.fieldsLength(), schema::fields, 0),
                reader.metadata(schema.customMetadataLength(), schema::customMetadata));
    }

    private List<ArrowField> fields(int count, IntFunction<Field> fields, int depth) {
        if (count > 0 && depth > MAX_DEPTH) {
            throw new IllegalArgumentException("its fields are nested past the limit of " + MAX_DEPTH + " levels");
        }
        List<ArrowField> read = new ArrayList<>();
        for (int index = 0; index < count; index++) {
            read.add(field(fields.apply(index), depth));
        }
        return read;
    }

    private ArrowField field(Field field, int depth) {
        ArrowField read = new ArrowField(
                text(field.nameAsByteBuffer()),
                TypeCodec.read(field),
                fields(field.childrenLength(), field::children, depth + 1),
                metadata(field.customMetadataLength(), field::customMetadata),
                dictionary(field.dictionary()));
        if (!hasItsChildren(read)) {
            throw new IllegalArgumentException("the parts of field \"" + read.name() + "\" do not fit its type");
        }
        return read;
    }

    private static boolean hasItsChildren(ArrowField field) {
        int count = field.children().size();
        return switch (field.type().kind()) {
            case STRUCT, SPARSE_UNION, DENSE_UNION -> true;
            case LIST, LIST_VIEW, FIXED_LIST -> count == 1;
            case MAP ->
                count == 1
                        && isPlain(field.child(0), Kind.STRUCT)
                        && field.child(0).children().size() == 2;
            case RUNS ->
                count == 2
                        && isPlain(field.child(0), Kind.NUMBERS)
                        && field.child(0).type().element().isInteger();
            default -> count == 0;
        };
    }

    private static boolean isPlain(ArrowField field, Kind kind) {
        return field.type().kind() == kind && field.dictionary() == null;
    }

    private static ArrowField.@Nullable Dictionary dictionary(@Nullable DictionaryEncoding encoding) {
        if (encoding == null) {
            return null;
        }
        Int indices = encoding.indexType();
        return new ArrowField.Dictionary(
                encoding.id(), indices == null ? ArrowType.of(ElementType.INT32) : TypeCodec.integer(indices));
    }

    private Map<String, String> metadata(int count, IntFunction<KeyValue> entries) {
        Map<String, String> metadata = new LinkedHashMap<>();
        for (int index = 0; index < count; index++) {
            KeyValue entry = entries.apply(index);
            metadata.put(text(entry.keyAsByteBuffer()), text(entry.valueAsByteBuffer()));
        }
        return metadata;
    }

    private String text(@Nullable ByteBuffer bytes) {
        bytesLeft -= MAX_SHARING * Integer.BYTES + (bytes == null ? 0 : bytes.remaining());
        if (bytesLeft < 0) {
            throw new IllegalArgumentException("its schema has no end");
        }
        return bytes == null ? "" : StandardCharsets.UTF_8.decode(bytes).toString();
    }
}
