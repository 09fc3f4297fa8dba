package io.millrace.internal.mill;

import io.millrace.schema.DataException;
import io.millrace.schema.Limits;
import io.millrace.schema.Schema;
import io.millrace.schema.Statistics;
import io.millrace.source.DataFile;
import io.millrace.source.Fingerprint;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * All that opening a file needs to know.
 *
 * <pre>
 * | schema length 4 | schema | value bytes 8 | chunk count 4 | chunk entries | statistics |
 * </pre>
 *
 * @param headerBytes where the first chunk starts
 * @param valueBytes the bytes of all records' values, framing left out
 */
record Footer(Schema schema, long headerBytes, long valueBytes, List<ChunkEntry> chunks, List<Statistics> statistics) {

    /** Returns the footer followed by the trailer. */
    ByteBuffer encode() {
        byte[] schemaBytes = SchemaCodec.encode(schema);
        ByteBuffer summary = new StatisticsLayout(schema).encode(statistics);
        long length = 2L * Integer.BYTES
                + schemaBytes.length
                + Long.BYTES
                + (long) chunks.size() * ChunkEntry.BYTES
                + summary.remaining();
        ByteBuffer out = Frames.allocate(length + Frames.TRAILER_BYTES);
        out.putInt(schemaBytes.length).put(schemaBytes).putLong(valueBytes).putInt(chunks.size());
        chunks.forEach(
                chunk -> out.putInt(chunk.records()).putInt(chunk.bodyBytes()).putInt(chunk.headChecksum()));
        out.put(summary);
        int checksum = Frames.checksum(out.slice(0, out.position()));
        return out.putInt((int) length)
                .putInt(checksum)
                .putLong(Frames.FILE_MAGIC)
                .flip();
    }

    static Footer read(DataFile file) throws IOException {
        long end = file.size() - Frames.TRAILER_BYTES;
        ByteBuffer trailer = end < 0 ? Frames.allocate(Frames.TRAILER_BYTES) : file.read(end, Frames.TRAILER_BYTES);
        long length = Integer.toUnsignedLong(trailer.getInt());
        int checksum = trailer.getInt();
        if (trailer.getLong() != Frames.FILE_MAGIC) {
            throw new DataException(file + " has no footer at the end of its " + file.size()
                    + " bytes; it looks cut short or unfinished, so copy it again or run `millrace recover` on it");
        }
        if (length > Math.min(end, Limits.RECORD_BYTES) || Frames.checksum(file, end - length, length) != checksum) {
            throw Damage.in(file, "the footer", "fails its checksum");
        }
        try {
            Footer footer = decode(file.read(end - length, length));
            footer.checkChunks(file, end - length);
            return footer;
        } catch (IllegalArgumentException | BufferUnderflowException e) {
            throw Damage.in(file, "the footer", "is malformed (" + e + ")");
        }
    }

    /** Tells whether a footer that may be damaged or cut short starts at a position, going by either of its ends. */
    static boolean startsAt(DataFile file, long position, Schema schema) throws IOException {
        long rest = file.size() - position;
        if (rest < Integer.BYTES) {
            return false;
        }
        byte[] schemaBytes = SchemaCodec.encode(schema);
        ByteBuffer start = Frames.allocate((long) Integer.BYTES + schemaBytes.length)
                .putInt(schemaBytes.length)
                .put(schemaBytes)
                .flip();
        start.limit((int) Math.min(start.limit(), rest));
        return start.equals(file.read(position, start.limit())) || trailerGives(file, rest - Frames.TRAILER_BYTES);
    }

    long fingerprint() {
        Fingerprint hash = new Fingerprint().add(schema.toString());
        chunks.forEach(chunk -> hash.add((long) chunk.records() << Integer.SIZE ^ chunk.headChecksum()));
        return hash.value();
    }

    private static boolean trailerGives(DataFile file, long footerBytes) throws IOException {
        ByteBuffer trailer = file.read(file.size() - Frames.TRAILER_BYTES, Frames.TRAILER_BYTES);
        return trailer.getInt() == footerBytes && trailer.getLong(Long.BYTES) == Frames.FILE_MAGIC;
    }

    private static Footer decode(ByteBuffer in) {
        int schemaBytes = SchemaCodec.count(in, 1);
        Schema schema = SchemaCodec.decode(in);
        long valueBytes = in.getLong();
        List<ChunkEntry> chunks = new ArrayList<>();
        for (int left = SchemaCodec.count(in, ChunkEntry.BYTES); left > 0; left--) {
            chunks.add(new ChunkEntry(in.getInt(), in.getInt(), in.getInt()));
        }
        List<Statistics> statistics = new StatisticsLayout(schema).decode(in);
        if (in.hasRemaining()) {
            throw new IllegalArgumentException(in.remaining() + " bytes follow the statistics");
        }
        return new Footer(schema, Frames.headerBytes(schemaBytes), valueBytes, chunks, statistics);
    }

    private void checkChunks(DataFile file, long footerPosition) throws DataException {
        FileLayout layouts = FileLayout.of(schema);
        long end = headerBytes;
        long records = 0;
        for (ChunkEntry chunk : chunks) {
            records += chunk.records();
            if (records > Limits.RECORDS || !chunk.canHoldItsRecords(layouts)) {
                throw new IllegalArgumentException(chunk + " cannot hold its records");
            }
            end += chunk.totalBytes();
        }
        if (end != footerPosition) {
            throw Damage.in(
                    file, "the last chunk", "ends at byte " + end + " but the footer starts at " + footerPosition);
        }
    }
}
