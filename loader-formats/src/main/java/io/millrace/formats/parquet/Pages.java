package io.millrace.formats.parquet;

import io.millrace.schema.Limits;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.zip.CRC32;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.jspecify.annotations.Nullable;

/**
 * Reads a column chunk one page at a time. The library's own file reader holds a whole row group, which is often the
 * whole file.
 */
final class Pages implements PageReader {
    private static final int HEADER_BUFFER_BYTES = 512;

    private final FileChannel file;
    private final ColumnChunkMetaData chunk;
    private final Codec codec;
    private final long end;
    private long position;

    Pages(FileChannel file, ColumnChunkMetaData chunk, Codec codec) throws IOException {
        this.file = file;
        this.chunk = chunk;
        this.codec = codec;
        position = chunk.getStartingPos();
        end = file.size();
    }

    /** Reads bytes that are within the file, as a little-endian buffer. */
    static ByteBuffer read(FileChannel file, long position, int length) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
        while (bytes.hasRemaining()) {
            if (file.read(bytes, position + bytes.position()) < 0) {
                throw new EOFException("the file ends before byte " + (position + length));
            }
        }
        return bytes.flip();
    }

    @Override
    public long getTotalValueCount() {
        return chunk.getValueCount();
    }

    @Override
    public @Nullable DictionaryPage readDictionaryPage() {
        try {
            long start = position;
            PageHeader header = readHeader();
            if (header.getType() != PageType.DICTIONARY_PAGE) {
                position = start;
                return null;
            }
            DictionaryPageHeader page = header.getDictionary_page_header();
            require(page.getNum_values() <= header.getUncompressed_page_size() * (long) Byte.SIZE, "dictionary");
            return new DictionaryPage(
                    decompress(header, readBody(header), 0), page.getNum_values(), encoding(page.getEncoding()));
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }

    @Override
    public DataPage readPage() {
        try {
            while (true) {
                PageHeader header = readHeader();
                byte[] body = readBody(header);
                if (header.isSetData_page_header()
                        && header.getData_page_header().getNum_values() > 0) {
                    return version1(header, body);
                }
                if (header.isSetData_page_header_v2()
                        && header.getData_page_header_v2().getNum_values() > 0) {
                    return version2(header, body);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }

    private DataPage version1(PageHeader header, byte[] body) throws IOException {
        DataPageHeader page = header.getData_page_header();
        return new DataPageV1(
                decompress(header, body, 0),
                page.getNum_values(),
                header.getUncompressed_page_size(),
                null,
                encoding(page.getRepetition_level_encoding()),
                encoding(page.getDefinition_level_encoding()),
                encoding(page.getEncoding()));
    }

    private DataPage version2(PageHeader header, byte[] body) throws IOException {
        DataPageHeaderV2 page = header.getData_page_header_v2();
        int repetitionBytes = page.getRepetition_levels_byte_length();
        int definitionBytes = page.getDefinition_levels_byte_length();
        require(
                repetitionBytes >= 0 && definitionBytes >= 0 && definitionBytes <= body.length - repetitionBytes,
                "levels");
        int levelBytes = repetitionBytes + definitionBytes;
        return DataPageV2.uncompressed(
                page.getNum_rows(),
                page.getNum_nulls(),
                page.getNum_values(),
                BytesInput.from(ByteBuffer.wrap(body, 0, repetitionBytes)),
                BytesInput.from(ByteBuffer.wrap(body, repetitionBytes, definitionBytes)),
                encoding(page.getEncoding()),
                page.isIs_compressed()
                        ? decompress(header, body, levelBytes)
                        : BytesInput.from(ByteBuffer.wrap(body, levelBytes, body.length - levelBytes)),
                null);
    }

    private PageHeader readHeader() throws IOException {
        // The stream is left open, since closing it would close the file.
        InputStream bytes =
                new BufferedInputStream(Channels.newInputStream(file.position(position)), HEADER_BUFFER_BYTES);
        BoundedInputStream counted =
                BoundedInputStream.builder().setInputStream(bytes).get();
        PageHeader header = Util.readPageHeader(counted);
        position += counted.getCount();
        int stored = header.getCompressed_page_size();
        int plain = header.getUncompressed_page_size();
        require(stored >= 0 && stored <= Math.min(end - position, chunk.getTotalSize()), "stored bytes");
        require(plain >= 0 && plain <= Math.min(chunk.getTotalUncompressedSize(), Limits.RECORD_BYTES), "values");
        return header;
    }

    private byte[] readBody(PageHeader header) throws IOException {
        byte[] body = read(file, position, header.getCompressed_page_size()).array();
        if (header.isSetCrc()) {
            CRC32 crc = new CRC32();
            crc.update(body);
            if ((int) crc.getValue() != header.getCrc()) {
                throw new IOException("the page at byte " + position + " fails its checksum");
            }
        }
        position += body.length;
        return body;
    }

    private BytesInput decompress(PageHeader header, byte[] body, int offset) throws IOException {
        return BytesInput.from(codec.decompress(body, offset, header.getUncompressed_page_size() - offset));
    }

    private void require(boolean condition, String part) throws IOException {
        if (!condition) {
            throw new IOException("the page near byte " + position + " gives an impossible size for its " + part);
        }
    }

    private static Encoding encoding(org.apache.parquet.format.Encoding stored) {
        return Encoding.valueOf(stored.name());
    }
}
