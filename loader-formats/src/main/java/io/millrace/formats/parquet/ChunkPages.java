package io.millrace.formats.parquet;

import io.millrace.formats.internal.RangeStream;
import io.millrace.schema.DataException;
import io.millrace.schema.Limits;
import io.millrace.source.DataFile;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.zip.CRC32;
import org.agrona.ExpandableArrayBuffer;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageHeader;

/**
 * Reads a column chunk one page at a time. The library's own file reader holds a whole row group, which is often the
 * whole file. For one thread at a time.
 */
final class ChunkPages {
    private static final int HEADER_BUFFER_BYTES = 512;
    /** How much the values of a chunk that states no plain size are taken to have shrunk. */
    private static final int USUAL_COMPRESSION = 4;

    private static final ThreadLocal<ExpandableArrayBuffer> STORED =
            ThreadLocal.withInitial(ExpandableArrayBuffer::new);
    private static final ThreadLocal<ExpandableArrayBuffer> DICTIONARY =
            ThreadLocal.withInitial(ExpandableArrayBuffer::new);

    private final DataFile file;
    private final ColumnMetaData chunk;
    private final ExpandableArrayBuffer data;
    private long position;

    /** A page's header and plain bytes, which are valid until this thread or chunk reads another. {@link RleDecoder} can read them. */
    record Page(PageHeader header, ByteBuffer bytes) {}

    /** Takes the memory that pages of data are decompressed into. */
    ChunkPages(DataFile file, ColumnMetaData chunk, ExpandableArrayBuffer data) throws DataException {
        this.file = file;
        this.chunk = chunk;
        this.data = data;
        if (chunk.getCodec() == CompressionCodec.LZO) {
            throw new DataException(
                    file + " is compressed with LZO; write it again with one of " + Arrays.toString(Codec.values()));
        }
        long dictionary = chunk.getDictionary_page_offset();
        position =
                dictionary > 0 && dictionary < chunk.getData_page_offset() ? dictionary : chunk.getData_page_offset();
    }

    long entries() {
        return chunk.getNum_values();
    }

    /** Guesses what the values take as cells, before any page is read. Those of no fixed {@code width} may be repeated. */
    double valueBytes(int width) throws IOException {
        double each = Math.max(Long.BYTES, width);
        if (width < 0) {
            long start = position;
            PageHeader first = readHeader();
            position = start;
            if (first.isSetDictionary_page_header()) {
                each += (double) first.getUncompressed_page_size()
                        / Math.max(1, first.getDictionary_page_header().getNum_values());
            }
        }
        long plain = chunk.getTotal_uncompressed_size();
        return Math.max(each * (double) entries(), (double)
                (plain > 0 ? plain : USUAL_COMPRESSION * chunk.getTotal_compressed_size()));
    }

    Page next() throws IOException {
        PageHeader header = readHeader();
        int length = header.getCompressed_page_size();
        int size = header.getUncompressed_page_size();
        STORED.get().checkLimit(length);
        byte[] body = STORED.get().byteArray();
        file.read(position, ByteBuffer.wrap(body, 0, length));
        if (header.isSetCrc()) {
            CRC32 crc = new CRC32();
            crc.update(body, 0, length);
            if ((int) crc.getValue() != header.getCrc()) {
                throw new IOException("the page at byte " + position + " fails its checksum");
            }
        }
        // Version 2 keeps its levels uncompressed.
        DataPageHeaderV2 second = header.getData_page_header_v2();
        long levels = second == null
                ? 0
                : (long) second.getRepetition_levels_byte_length() + second.getDefinition_levels_byte_length();
        require(levels >= 0 && levels <= Math.min(length, size), "levels");
        int kept = (int) levels;
        Codec codec = second == null || second.isIs_compressed()
                ? Codec.valueOf(chunk.getCodec().name())
                : Codec.UNCOMPRESSED;
        codec.checkSize(body, kept, length - kept, size - kept);
        ExpandableArrayBuffer plain = header.isSetDictionary_page_header() ? DICTIONARY.get() : data;
        plain.checkLimit(size + RleDecoder.SLACK);
        plain.putBytes(0, body, 0, kept);
        codec.decompress(body, kept, length - kept, plain.byteArray(), kept, size - kept);
        position += length;
        return new Page(header, ByteBuffer.wrap(plain.byteArray(), 0, size).order(ByteOrder.LITTLE_ENDIAN));
    }

    private PageHeader readHeader() throws IOException {
        int left = (int) Math.min(file.size() - position, Limits.RECORD_BYTES);
        RangeStream rest = new RangeStream(file, position, left);
        InputStream buffered = new BufferedInputStream(rest, HEADER_BUFFER_BYTES);
        PageHeader header = Thrift.read(new PageHeader(), buffered, left);
        position = rest.position() - (buffered.available() - rest.available());
        int stored = header.getCompressed_page_size();
        int size = header.getUncompressed_page_size();
        // Early versions of DuckDB leave the chunk's plain size at 0.
        long most = chunk.getTotal_uncompressed_size() > 0 ? chunk.getTotal_uncompressed_size() : Limits.RECORD_BYTES;
        require(
                stored >= 0 && stored <= Math.min(file.size() - position, chunk.getTotal_compressed_size()),
                "stored bytes");
        require(size >= 0 && size <= Math.min(most, Limits.RECORD_BYTES), "values");
        return header;
    }

    private void require(boolean condition, String part) throws IOException {
        if (!condition) {
            throw new IOException("the page near byte " + position + " gives an impossible size for its " + part);
        }
    }
}
