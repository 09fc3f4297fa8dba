package io.millrace.formats.internal.ipc;

import com.google.flatbuffers.Table;
import io.millrace.schema.DataException;
import io.millrace.source.DataFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.flatbuf.Block;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.MetadataVersion;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.flatbuf.Schema;
import org.jspecify.annotations.Nullable;

/**
 * The schema and the other messages of a file or a stream, in the order in which they apply. Damage is an {@link
 * IllegalArgumentException} or an index out of bounds.
 */
record Messages(ArrowSchema schema, List<Messages.Located> batches) {
    private static final int TAIL_BYTES = Integer.BYTES + Framing.MAGIC_BYTES;

    /** A message, and where its body starts. */
    record Located(Message message, long body) {
        boolean isDictionary() {
            return message.headerType() == MessageHeader.DictionaryBatch;
        }

        DictionaryBatch dictionary() {
            return header(MessageHeader.DictionaryBatch, new DictionaryBatch());
        }

        /** Returns the arrays of a record batch, or those of a dictionary. */
        RecordBatch arrays() {
            return isDictionary() ? present(dictionary().data()) : header(MessageHeader.RecordBatch, new RecordBatch());
        }

        long end() {
            return body + message.bodyLength();
        }

        <T extends Table> T header(byte kind, T empty) {
            if (message.headerType() != kind) {
                throw new IllegalArgumentException(
                        "the message before byte " + body + " is no " + MessageHeader.name(kind));
            }
            present(message.header(empty));
            return empty;
        }
    }

    static Messages read(DataFile file) throws IOException {
        return Framing.startsFile(file.read(0, Math.min(file.size(), Framing.MAGIC_BYTES)))
                ? ofFile(file)
                : ofStream(file);
    }

    private static Messages ofFile(DataFile file) throws IOException {
        long tail = file.size() - TAIL_BYTES;
        if (tail < 0 || !Framing.startsFile(file.read(tail + Integer.BYTES, Framing.MAGIC_BYTES))) {
            throw new IllegalArgumentException("it does not end with Arrow's footer");
        }
        int length = file.read(tail, Integer.BYTES).getInt();
        Footer footer = Footer.getRootAsFooter(file.read(tail - length, length));
        List<Located> batches = new ArrayList<>();
        long bytes = 0;
        for (long index = 0; index < (long) footer.dictionariesLength() + footer.recordBatchesLength(); index++) {
            int record = (int) index - footer.dictionariesLength();
            Block block = record < 0 ? footer.dictionaries((int) index) : footer.recordBatches(record);
            Located batch = present(at(file, block.offset()));
            bytes += batch.end() - block.offset();
            if (bytes > file.size()) {
                throw new IllegalArgumentException("its record batches overlap");
            }
            batches.add(batch);
        }
        return new Messages(SchemaReader.read(present(footer.schema())), batches);
    }

    /** A stream may end with the file, as well as with its marker. */
    private static Messages ofStream(DataFile file) throws IOException {
        Located first = present(at(file, 0));
        ArrowSchema schema = SchemaReader.read(first.header(MessageHeader.Schema, new Schema()));
        List<Located> batches = new ArrayList<>();
        long position = first.end();
        for (Located next; position < file.size() && (next = at(file, position)) != null; position = next.end()) {
            batches.add(next);
        }
        if (file.size() - position > Long.BYTES) {
            throw new DataException(file.path() + " has more after its Arrow stream, which ends at byte " + position
                    + "; if several streams were joined, give each as a file of its own");
        }
        return new Messages(schema, batches);
    }

    /** Returns the message at a position, or null at the end of a stream. Old writers left the marker out. */
    private static @Nullable Located at(DataFile file, long position) throws IOException {
        long start = position + (file.read(position, Integer.BYTES).getInt() == Framing.MARKER ? Integer.BYTES : 0);
        int length = file.read(start, Integer.BYTES).getInt();
        if (length == 0) {
            return null;
        }
        Message message = Message.getRootAsMessage(file.read(start + Integer.BYTES, length));
        long body = start + Integer.BYTES + length;
        if (message.version() != MetadataVersion.V4 && message.version() != MetadataVersion.V5) {
            throw new IllegalArgumentException(
                    "it has version " + (message.version() + 1) + " of Arrow's metadata, not 4 or 5");
        }
        if (message.bodyLength() < 0 || message.bodyLength() > file.size() - body) {
            throw new IllegalArgumentException("the message at byte " + position + " claims " + message.bodyLength()
                    + " bytes, but " + (file.size() - body) + " follow");
        }
        return new Located(message, body);
    }

    private static <T> T present(@Nullable T part) {
        if (part == null) {
            throw new IllegalArgumentException("a part of its metadata is missing");
        }
        return part;
    }
}
