package io.millrace.formats.internal.ipc;

import com.google.flatbuffers.FlatBufferBuilder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.arrow.flatbuf.Block;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.MetadataVersion;
import org.apache.arrow.flatbuf.RecordBatch;

/**
 * Writes an IPC stream or file. For one thread.
 *
 * <p>Readers take a stream that stops between two messages for a whole one. So each message is followed at once by the
 * marker of the next, and a stream whose writer has failed or been killed is an error to its reader.
 */
public final class IpcWriter {
    private static final int ALIGNMENT = 64;

    private final Sink sink;
    private final ArrowSchema schema;
    private final boolean isFile;
    private final FlatBufferBuilder metadata = new FlatBufferBuilder();
    private final ByteBuffer zeros = ByteBuffer.allocate(ALIGNMENT);
    private final ByteBuffer word = ByteBuffer.allocate(Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    private final List<Place> batches = new ArrayList<>();
    private long position;

    /** Takes all that remains in a buffer. */
    public interface Sink {
        void write(ByteBuffer bytes) throws IOException;
    }

    private record Place(long position, int metadataBytes, long bodyBytes) {}

    private IpcWriter(Sink sink, ArrowSchema schema, boolean isFile) throws IOException {
        this.sink = sink;
        this.schema = schema;
        this.isFile = isFile;
        if (isFile) {
            put(Framing.magic());
            put(zeros.clear().limit(Long.BYTES - Framing.MAGIC_BYTES));
        }
        putInt(Framing.MARKER);
        putMetadata(MessageHeader.Schema, SchemaWriter.write(schema, metadata), 0, Map.of());
        putInt(Framing.MARKER);
    }

    public static IpcWriter stream(Sink sink, ArrowSchema schema) throws IOException {
        return new IpcWriter(sink, schema, false);
    }

    public static IpcWriter file(Sink sink, ArrowSchema schema) throws IOException {
        return new IpcWriter(sink, schema, true);
    }

    /** Writes a record batch, with some metadata of its own. */
    public void write(Body body, Map<String, String> notes) throws IOException {
        long start = position - Integer.BYTES;
        long bodyBytes = 0;
        for (ByteBuffer buffer : body.buffers) {
            bodyBytes += aligned(buffer.remaining());
        }
        putMetadata(MessageHeader.RecordBatch, describe(body, bodyBytes), bodyBytes, notes);
        if (isFile) {
            batches.add(new Place(start, (int) (position - start), bodyBytes));
        }
        for (ByteBuffer buffer : body.buffers) {
            putAligned(buffer.duplicate());
        }
        putInt(Framing.MARKER);
    }

    /** Ends the stream, and gives a file its footer. */
    public void finish() throws IOException {
        putInt(0);
        if (isFile) {
            int fields = SchemaWriter.write(schema, metadata);
            Footer.startRecordBatchesVector(metadata, batches.size());
            for (int index = batches.size() - 1; index >= 0; index--) {
                Place batch = batches.get(index);
                Block.createBlock(metadata, batch.position(), batch.metadataBytes(), batch.bodyBytes());
            }
            metadata.finish(Footer.createFooter(metadata, MetadataVersion.V5, fields, 0, metadata.endVector(), 0));
            int length = metadata.dataBuffer().remaining();
            put(metadata.dataBuffer());
            putInt(length);
            put(Framing.magic());
        }
    }

    /** Flatbuffers are built from back to front. */
    private int describe(Body body, long bodyBytes) {
        RecordBatch.startNodesVector(metadata, body.nodes.size());
        for (int index = body.nodes.size() - 1; index >= 0; index--) {
            Body.Node node = body.nodes.get(index);
            FieldNode.createFieldNode(metadata, node.length(), node.nulls());
        }
        int nodes = metadata.endVector();
        RecordBatch.startBuffersVector(metadata, body.buffers.size());
        long offset = bodyBytes;
        for (int index = body.buffers.size() - 1; index >= 0; index--) {
            int length = body.buffers.get(index).remaining();
            offset -= aligned(length);
            Buffer.createBuffer(metadata, offset, length);
        }
        return RecordBatch.createRecordBatch(metadata, body.rows, nodes, metadata.endVector(), 0, 0);
    }

    private void putMetadata(byte kind, int header, long bodyBytes, Map<String, String> notes) throws IOException {
        metadata.finish(Message.createMessage(
                metadata, MetadataVersion.V5, kind, header, bodyBytes, SchemaWriter.metadata(notes, metadata)));
        long start = position + Integer.BYTES;
        putInt((int) (aligned(start + metadata.dataBuffer().remaining()) - start));
        putAligned(metadata.dataBuffer());
        metadata.clear();
    }

    private void putAligned(ByteBuffer bytes) throws IOException {
        put(bytes);
        put(zeros.clear().limit((int) (aligned(position) - position)));
    }

    private void putInt(int value) throws IOException {
        put(word.clear().putInt(0, value));
    }

    private void put(ByteBuffer bytes) throws IOException {
        position += bytes.remaining();
        sink.write(bytes);
    }

    private static long aligned(long bytes) {
        return (bytes + ALIGNMENT - 1) & -ALIGNMENT;
    }
}
