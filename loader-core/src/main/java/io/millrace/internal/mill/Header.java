package io.millrace.internal.mill;

import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.Schema;
import io.millrace.source.DataFile;
import java.io.IOException;
import java.nio.ByteBuffer;

/** The start of a file: it names the format and version, and repeats the schema for a file that loses its footer. */
final class Header {
    private Header() {}

    static ByteBuffer encode(Schema schema, boolean hasMissingIntegers) {
        byte[] schemaBytes = SchemaCodec.encode(schema);
        return Frames.seal(Frames.allocate(Frames.headerBytes(schemaBytes.length))
                .putLong(Frames.FILE_MAGIC)
                .putInt(
                        hasMissingIntegers || schema.columns().stream().anyMatch(Column::isEncoded)
                                ? Frames.NEWEST_VERSION
                                : Frames.FIRST_VERSION)
                .putInt(schemaBytes.length)
                .put(schemaBytes));
    }

    /** Checks the header, and returns its schema's bytes. */
    static ByteBuffer read(DataFile file) throws IOException {
        if (file.read(0, Long.BYTES).getLong() != Frames.FILE_MAGIC) {
            throw Damage.in(file, "the header", "lacks the magic number of a .mill file");
        }
        if (!isIntact(file)) {
            throw Damage.in(file, "the header", "fails its checksum");
        }
        checkVersion(file);
        return file.read(Frames.SCHEMA_OFFSET, schemaBytes(file));
    }

    /** Refuses a file whose header is intact and of another version. */
    static void refuseOtherVersions(DataFile file) throws IOException {
        if (file.size() >= Frames.SCHEMA_OFFSET
                && Frames.headerBytes(schemaBytes(file)) <= file.size()
                && isIntact(file)) {
            checkVersion(file);
        }
    }

    private static long schemaBytes(DataFile file) throws IOException {
        return Integer.toUnsignedLong(
                file.read(Frames.SCHEMA_LENGTH_OFFSET, Integer.BYTES).getInt());
    }

    private static boolean isIntact(DataFile file) throws IOException {
        long checked = Frames.headerBytes(schemaBytes(file)) - Integer.BYTES;
        int stored = file.read(checked, Integer.BYTES).getInt();
        return Frames.checksum(file, 0, checked) == stored;
    }

    private static void checkVersion(DataFile file) throws IOException {
        int version = file.read(Frames.VERSION_OFFSET, Integer.BYTES).getInt();
        if (!Frames.isKnown(version)) {
            throw new DataException(file + " has format version " + version + " but this release reads up to version "
                    + Frames.NEWEST_VERSION + "; upgrade Millrace");
        }
    }
}
