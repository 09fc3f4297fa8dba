package io.millrace.internal.mill;

import io.millrace.schema.DataException;
import io.millrace.schema.Schema;
import io.millrace.source.DataFile;
import java.io.IOException;
import java.nio.ByteBuffer;

/** The start of a file: it names the format and version, and repeats the schema for a file that loses its footer. */
final class Header {
    private Header() {}

    static ByteBuffer encode(Schema schema) {
        byte[] schemaBytes = SchemaCodec.encode(schema);
        return Frames.seal(Frames.allocate(Frames.headerBytes(schemaBytes.length))
                .putLong(Frames.FILE_MAGIC)
                .putInt(Frames.VERSION)
                .putInt(schemaBytes.length)
                .put(schemaBytes));
    }

    /** Checks the header, and returns its schema's bytes. */
    static ByteBuffer read(DataFile file) throws IOException {
        ByteBuffer start = file.read(0, Frames.SCHEMA_OFFSET);
        if (start.getLong() != Frames.FILE_MAGIC) {
            throw Damage.in(file, "the header", "lacks the magic number of a .mill file");
        }
        long schemaBytes = Integer.toUnsignedLong(start.getInt(Frames.SCHEMA_LENGTH_OFFSET));
        long checked = Frames.headerBytes(schemaBytes) - Integer.BYTES;
        if (Frames.checksum(file, 0, checked)
                != file.read(checked, Integer.BYTES).getInt()) {
            throw Damage.in(file, "the header", "fails its checksum");
        }
        int version = start.getInt(Frames.VERSION_OFFSET);
        if (version != Frames.VERSION) {
            throw new DataException(file.path() + " has format version " + version + " but this release reads version "
                    + Frames.VERSION + "; upgrade Millrace");
        }
        return file.read(Frames.SCHEMA_OFFSET, schemaBytes);
    }
}
