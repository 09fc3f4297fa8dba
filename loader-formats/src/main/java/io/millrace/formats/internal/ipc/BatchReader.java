package io.millrace.formats.internal.ipc;

import io.millrace.formats.internal.ipc.ArrowArray.Range;
import io.millrace.formats.internal.ipc.ArrowType.Kind;
import io.millrace.schema.Limits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.MetadataVersion;
import org.apache.arrow.flatbuf.RecordBatch;
import org.jspecify.annotations.Nullable;

/** Finds the arrays of one message, and checks that their buffers are long enough. */
final class BatchReader {
    private final Messages.Located message;
    private final RecordBatch batch;
    private final Map<Long, ArrowArray.Dictionary> dictionaries;
    private final @Nullable Unpacker unpacker;
    private int nodes;
    private int buffers;
    private int views;
    private long bytes;

    BatchReader(Messages.Located message, Map<Long, ArrowArray.Dictionary> dictionaries, @Nullable Unpacker unpacker) {
        this.message = message;
        this.dictionaries = dictionaries;
        this.unpacker = unpacker;
        batch = message.arrays();
    }

    long rows() {
        check(batch.length() >= 0 && batch.length() <= Limits.RECORDS, "claims an impossible number of rows");
        return batch.length();
    }

    /** Returns the array of the next of the batch's fields. */
    ArrowArray next(ArrowField field) throws IOException {
        ArrowArray array = array(field);
        check(array.length() == rows(), "has columns of different lengths");
        return array;
    }

    /** Passes over the next of the batch's fields. */
    void skip(ArrowField field) {
        nodes++;
        buffers += bufferCount(storedType(field).kind());
        if (field.dictionary() == null) {
            field.children().forEach(this::skip);
        }
    }

    private ArrowArray array(ArrowField field) throws IOException {
        check(nodes < batch.nodesLength(), "has too few arrays");
        FieldNode node = batch.nodes(nodes++);
        ArrowType type = storedType(field);
        List<Range> ranges = new ArrayList<>();
        for (int count = bufferCount(type.kind()); count > 0; count--) {
            ranges.add(buffer());
        }
        List<ArrowArray> children = new ArrayList<>();
        ArrowField.Dictionary encoding = field.dictionary();
        for (ArrowField child : encoding == null ? field.children() : List.<ArrowField>of()) {
            children.add(array(child));
        }
        ArrowArray array = new ArrowArray(
                node.length(),
                type.kind().hasValidity() ? node.nullCount() : 0,
                List.copyOf(ranges),
                List.copyOf(children),
                encoding == null ? null : dictionaries.get(encoding.id()));
        check(
                array.length() >= 0 && array.nulls() >= 0 && array.nulls() <= array.length() && isWhole(type, array),
                "has too few bytes for field \"" + field.name() + "\"");
        return array;
    }

    private int bufferCount(Kind kind) {
        if (kind == Kind.STRING_VIEWS) {
            check(views < batch.variadicBufferCountsLength(), "does not say where its strings are");
            long count = batch.variadicBufferCounts(views++);
            check(count >= 0 && count <= batch.buffersLength(), "has too few buffers");
            return kind.buffers + (int) count;
        }
        boolean isUnion = kind == Kind.SPARSE_UNION || kind == Kind.DENSE_UNION;
        return kind.buffers + (isUnion && message.message().version() == MetadataVersion.V4 ? 1 : 0);
    }

    private Range buffer() throws IOException {
        check(buffers >= 0 && buffers < batch.buffersLength(), "has too few buffers");
        Buffer buffer = batch.buffers(buffers++);
        long length = message.message().bodyLength();
        check(
                buffer.offset() >= 0 && buffer.length() >= 0 && buffer.length() <= length - buffer.offset(),
                "has a buffer outside its body");
        bytes += buffer.length();
        check(bytes <= length, "has buffers that overlap");
        Range stored = new Range(message.body() + buffer.offset(), buffer.length());
        return unpacker == null ? stored : unpacker.add(stored, batch.compression());
    }

    private static ArrowType storedType(ArrowField field) {
        ArrowField.Dictionary encoding = field.dictionary();
        return encoding == null ? field.type() : encoding.indices();
    }

    private static boolean isWhole(ArrowType type, ArrowArray array) {
        long length = array.length();
        if (length == 0) {
            return true;
        }
        long bitmapBytes = (length - 1) / Byte.SIZE + 1;
        if (array.nulls() > 0 && !holds(array, ArrowArray.VALIDITY, bitmapBytes, 1)) {
            return false;
        }
        return switch (type.kind()) {
            case BITS -> holds(array, ArrowArray.VALUES, bitmapBytes, 1);
            case NUMBERS, DECIMALS, INTERVALS, FIXED_BYTES, STRING_VIEWS ->
                holds(array, ArrowArray.VALUES, length, type.width());
            case STRINGS, LIST, MAP ->
                length < Long.MAX_VALUE && holds(array, ArrowArray.VALUES, length + 1, type.width());
            case LIST_VIEW ->
                holds(array, ArrowArray.VALUES, length, type.width())
                        && holds(array, ArrowArray.CONTENT, length, type.width());
            case FIXED_LIST -> type.width() <= array.child(0).length() / length;
            case STRUCT -> array.children().stream().allMatch(child -> child.length() >= length);
            case RUNS -> array.child(1).length() >= array.child(0).length();
            case NULL, SPARSE_UNION, DENSE_UNION -> true;
        };
    }

    private static boolean holds(ArrowArray array, int buffer, long count, int width) {
        return width <= array.buffers().get(buffer).bytes() / count;
    }

    private void check(boolean sound, String fault) {
        if (!sound) {
            throw new IllegalArgumentException("the record batch at byte " + message.body() + " " + fault);
        }
    }
}
