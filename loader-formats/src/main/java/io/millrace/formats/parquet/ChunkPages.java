package io.millrace.formats.parquet;

import io.millrace.formats.internal.DataChannel;
import io.millrace.schema.Limits;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.util.zip.CRC32;
import org.agrona.ExpandableArrayBuffer;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;

/**
 * Reads a column chunk one page at a time. The library's own file reader holds a whole row group, which is often the
 * whole file. For one thread at a time.
 */
final class ChunkPages {
    private static final int HEADER_BUFFER_BYTES = 512;
    private static final ThreadLocal<ExpandableArrayBuffer> STORED =
            ThreadLocal.withInitial(ExpandableArrayBuffer::new);

    private final DataChannel file;
    private final ColumnMetaData chunk;
    private final Codec codec;
    private final ExpandableArrayBuffer plain;
    private long position;

    /** A page's header and plain bytes, which are valid until the next is read. {@link Runs} can read them. */
    record Page(PageHeader header, ByteBuffer bytes) {}

    /** Takes the memory that pages are decompressed into. */
    ChunkPages(DataChannel file, ColumnMetaData chunk, Codec codec, ExpandableArrayBuffer plain) {
        this.file = file;
        this.chunk = chunk;
        this.codec = codec;
        this.plain = plain;
        long dictionary = chunk.getDictionary_page_offset();
        position =
                dictionary > 0 && dictionary < chunk.getData_page_offset() ? dictionary : chunk.getData_page_offset();
    }

    /** Returns the mean bytes of the values in the chunk's dictionary, or 0 if it has none. It comes before any page. */
    double meanEntryBytes() throws IOException {
        long start = position;
        PageHeader header = readHeader();
        position = start;
        return header.isSetDictionary_page_header()
                ? (double) header.getUncompressed_page_size()
                        / Math.max(1, header.getDictionary_page_header().getNum_values())
                : 0;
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
        plain.checkLimit(size + Runs.SLACK);
        plain.putBytes(0, body, 0, kept);
        (second == null || second.isIs_compressed() ? codec : Codec.UNCOMPRESSED)
                .decompress(body, kept, length - kept, plain.byteArray(), kept, size - kept);
        position += length;
        return new Page(header, ByteBuffer.wrap(plain.byteArray(), 0, size).order(ByteOrder.LITTLE_ENDIAN));
    }

    private PageHeader readHeader() throws IOException {
        InputStream rest =
                new BufferedInputStream(Channels.newInputStream(file.viewFrom(position)), HEADER_BUFFER_BYTES);
        BoundedInputStream bytes =
                BoundedInputStream.builder().setInputStream(rest).get();
        PageHeader header = Util.readPageHeader(bytes);
        position += bytes.getCount();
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
