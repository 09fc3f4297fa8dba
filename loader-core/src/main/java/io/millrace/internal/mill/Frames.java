package io.millrace.internal.mill;

import io.millrace.source.DataFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32C;

/**
 * The fixed parts of a file. A frame is zero-padded to a multiple of 64 bytes, and its last four are the CRC32C of the
 * rest.
 *
 * <pre>
 * file     | header frame | chunk ... | footer | trailer |
 * header   | magic 8 | version 4 | schema length 4 | schema |
 * chunk    | head frame | body: rows, variable values, padding, statistics |
 * head     | magic 8 | first record 8 | records 4 | body length 4 | a CRC32C for each page of the body |
 * trailer  | footer length 4 | footer CRC32C 4 | magic 8 |
 * </pre>
 */
final class Frames {
    static final long FILE_MAGIC = 0x1a0a0d4c4c494d89L; // \x89 M I L L \r \n \x1a
    static final long CHUNK_MAGIC = 0x4b4e48434c4c494dL; // MILLCHNK
    static final int FIRST_VERSION = 1;

    /** The version of a file that has missing integers or encoded images, which a reader of the first would misread. */
    static final int NEWEST_VERSION = 2;

    static final int ALIGNMENT = 64;

    static final int VERSION_OFFSET = 8;
    static final int SCHEMA_LENGTH_OFFSET = 12;
    static final int SCHEMA_OFFSET = 16;

    static final int FIRST_RECORD_OFFSET = 8;
    static final int RECORDS_OFFSET = 16;
    static final int BODY_LENGTH_OFFSET = 20;
    static final int PAGE_TABLE_OFFSET = 24;

    static final int TRAILER_BYTES = 16;

    static final int PAGE_SHIFT = 14;
    static final int PAGE_BYTES = 1 << PAGE_SHIFT;

    private static final ThreadLocal<ByteBuffer> PAGE =
            ThreadLocal.withInitial(() -> ByteBuffer.allocateDirect(PAGE_BYTES));

    private Frames() {}

    static boolean isKnown(int version) {
        return version >= FIRST_VERSION && version <= NEWEST_VERSION;
    }

    static long align(long bytes) {
        return (bytes + ALIGNMENT - 1) & -ALIGNMENT;
    }

    static int pages(int bodyBytes) {
        return (bodyBytes + PAGE_BYTES - 1) >>> PAGE_SHIFT;
    }

    static long headerBytes(long schemaBytes) {
        return align(SCHEMA_OFFSET + schemaBytes + Integer.BYTES);
    }

    static int headBytes(int bodyBytes) {
        return (int) align(PAGE_TABLE_OFFSET + (pages(bodyBytes) + 1L) * Integer.BYTES);
    }

    static ByteBuffer allocate(long bytes) {
        return ByteBuffer.allocate(Math.toIntExact(bytes)).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Writes a frame's checksum, and readies the whole frame for reading. */
    static ByteBuffer seal(ByteBuffer frame) {
        return frame.clear().putInt(frame.limit() - Integer.BYTES, computedChecksum(frame));
    }

    static boolean isIntact(ByteBuffer frame) {
        return storedChecksum(frame) == computedChecksum(frame);
    }

    static int storedChecksum(ByteBuffer frame) {
        return frame.getInt(frame.limit() - Integer.BYTES);
    }

    /** Returns the CRC32C of the remaining bytes, leaving the position as it is. */
    static int checksum(ByteBuffer bytes) {
        CRC32C crc = new CRC32C();
        crc.update(bytes.duplicate());
        return (int) crc.getValue();
    }

    /** Returns the CRC32C of part of a file. It copies a page at a time: checksumming a truncated mapping is fatal. */
    static int checksum(DataFile file, long position, long length) throws IOException {
        CRC32C crc = new CRC32C();
        ByteBuffer page = PAGE.get();
        for (long done = 0; done < length; done += PAGE_BYTES) {
            file.read(position + done, page.clear().limit((int) Math.min(PAGE_BYTES, length - done)));
            crc.update(page.flip());
        }
        return (int) crc.getValue();
    }

    private static int computedChecksum(ByteBuffer frame) {
        return checksum(frame.slice(0, frame.limit() - Integer.BYTES));
    }
}
