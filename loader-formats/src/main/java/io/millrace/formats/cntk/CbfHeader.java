package io.millrace.formats.cntk;

import io.millrace.formats.internal.UniqueNames;
import io.millrace.schema.Column;
import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import io.millrace.schema.Limits;
import io.millrace.schema.Schema;
import io.millrace.source.DataFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/**
 * The header of a CBF file, which lies at its end.
 *
 * <pre>
 * file    magic, u32 version, the chunks, the header, i64 position of the header
 * header  magic, u32 chunks, u32 streams,
 *         per stream: u8 sparse, u32 L, L bytes of name, u8 float64, u32 dimension
 *         per chunk:  i64 position, u32 sequences, u32 sum of nominal lengths
 * chunk   a u32 nominal length per sequence, then per stream a record per sequence
 * record  u32 samples, if sparse also u32 entries, then the value as {@link io.millrace.source.ValueLayout} has it
 * </pre>
 *
 * @param schema a column for each stream
 * @param chunks the number of chunks
 * @param position where the header starts, and so the last chunk ends
 * @param tablePosition where the chunks' entries start
 */
record CbfHeader(Schema schema, int chunks, long position, long tablePosition) {
    static final long MAGIC = 0x636e746b5f62696eL;
    static final int VERSION = 1;
    static final int PREFIX_BYTES = 12;
    static final int CHUNK_ENTRY_BYTES = 16;

    private static final int COUNTS_BYTES = 16;
    private static final int BEFORE_NAME_BYTES = 5;
    private static final int AFTER_NAME_BYTES = 5;
    private static final int MAX_CHUNKS = 1 << 30;
    // The layout of CNTK's betas starts with i64 version, i64 chunks, i32 streams and the i32 length of a name.
    private static final int OLD_PREFIX_BYTES = 24;

    static boolean hasMagic(ByteBuffer head) {
        return head.limit() >= Long.BYTES && head.getLong(0) == MAGIC;
    }

    static boolean isOldLayout(ByteBuffer head) {
        return head.limit() >= OLD_PREFIX_BYTES
                && head.getLong(0) == VERSION
                && isWithin(head.getLong(8), MAX_CHUNKS)
                && isWithin(head.getInt(16), Limits.COLUMNS)
                && isWithin(head.getInt(20), Limits.NAME_LENGTH);
    }

    static CbfHeader read(DataFile file) throws IOException {
        checkPrefix(file);
        long end = file.size() - Long.BYTES;
        long position = file.read(end, Long.BYTES).getLong();
        if (position < PREFIX_BYTES || position > end - COUNTS_BYTES || !hasMagic(file.read(position, Long.BYTES))) {
            throw damaged(file, "its last 8 bytes do not point to a header");
        }
        ByteBuffer counts = file.read(position + Long.BYTES, Long.BYTES);
        long chunks = Integer.toUnsignedLong(counts.getInt());
        long streams = Integer.toUnsignedLong(counts.getInt());
        if (!isWithin(streams, Limits.COLUMNS)) {
            throw damaged(file, "its header claims " + streams + " streams, not 1 to " + Limits.COLUMNS);
        }
        List<Column> columns = new ArrayList<>();
        UniqueNames names = new UniqueNames();
        long at = position + COUNTS_BYTES;
        while (columns.size() < streams) {
            long nameBytes =
                    Integer.toUnsignedLong(file.read(at + 1, Integer.BYTES).getInt());
            try {
                require(nameBytes <= Limits.NAME_LENGTH, "its name claims " + nameBytes + " bytes");
                ByteBuffer entry = file.read(at, BEFORE_NAME_BYTES + nameBytes + AFTER_NAME_BYTES);
                columns.add(stream(entry, names));
                at += entry.limit();
            } catch (IllegalArgumentException e) {
                throw damaged(file, "the entry of stream " + columns.size() + " is wrong: " + e.getMessage());
            }
        }
        if (chunks > Math.min(MAX_CHUNKS, Math.floorDiv(end - at, CHUNK_ENTRY_BYTES))) {
            throw damaged(file, "its header claims " + chunks + " chunks, but has no room for their entries");
        }
        return new CbfHeader(Schema.of(columns).withNominalLengths(), (int) chunks, position, at);
    }

    static DataException damaged(DataFile file, String fault) {
        return new DataException(file.path() + ": " + fault + "; it looks cut short or damaged, so copy it again");
    }

    private static void checkPrefix(DataFile file) throws IOException {
        ByteBuffer head = file.read(0, Math.min(file.size(), OLD_PREFIX_BYTES));
        if (isOldLayout(head)) {
            throw new DataException(file.path() + " has the CBF layout of CNTK before 2.0 beta 15, which later releases"
                    + " dropped; open the CTF text that it was made from, or convert that again");
        }
        if (!hasMagic(head)) {
            throw new DataException(file.path() + " does not start with CBF's magic number; if it is text, read it as"
                    + " CTF, with CNTKTextFormatReader");
        }
        int version = file.read(Long.BYTES, Integer.BYTES).getInt();
        if (version != VERSION) {
            throw new DataException(file.path() + " is CBF version " + Integer.toUnsignedString(version)
                    + ", but only version 1 can be read; write it again with ctf2bin.py");
        }
    }

    private static Column stream(ByteBuffer entry, UniqueNames names) {
        byte kind = entry.get();
        byte[] label = new byte[entry.getInt()];
        byte precision = entry.get(label).get();
        int dimension = entry.getInt();
        require(kind == 0 || kind == 1, "its kind " + kind + " is neither dense nor sparse");
        require(precision == 0 || precision == 1, "its type " + precision + " is neither float nor double");
        require(dimension > 0, "its dimension is " + Integer.toUnsignedString(dimension));
        String name = names.next(new String(label, StandardCharsets.UTF_8));
        ElementType type = precision == 0 ? ElementType.FLOAT32 : ElementType.FLOAT64;
        return kind == 1 ? Column.sparse(name, type, dimension) : Column.of(name, type, Column.VARIABLE, dimension);
    }

    private static boolean isWithin(long count, int limit) {
        return count > 0 && count <= limit;
    }

    private static void require(boolean condition, String fault) {
        if (!condition) {
            throw new IllegalArgumentException(fault);
        }
    }
}
