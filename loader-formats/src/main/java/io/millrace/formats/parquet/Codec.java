package io.millrace.formats.parquet;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4SafeDecompressor;
import org.apache.commons.io.IOUtils;
import org.brotli.dec.BrotliInputStream;
import org.xerial.snappy.Snappy;

/** The compressions that can be read, named as in Parquet. The library's own codecs need Hadoop. */
enum Codec {
    UNCOMPRESSED,
    SNAPPY,
    GZIP,
    BROTLI,
    ZSTD,
    LZ4,
    LZ4_RAW;

    private static final int GZIP_BUFFER_BYTES = 1 << 16;
    private static final int FRAME_HEADER_BYTES = 2 * Integer.BYTES;
    /** Only zstd and Brotli can shrink data further than this, which is the most that gzip can. */
    private static final long PLAUSIBLE_RATIO = 1032;

    private static final int SMALL_PAGE_BYTES = 4 << 20;

    /** Throws unless some bytes may well give {@code size}, so that a damaged size takes no memory. */
    void checkSize(byte[] page, int offset, int length, int size) throws IOException {
        if (size <= Math.max(SMALL_PAGE_BYTES, PLAUSIBLE_RATIO * length)) {
            return;
        }
        InputStream stored = new ByteArrayInputStream(page, offset, length);
        try (InputStream plain =
                switch (this) {
                    case ZSTD -> new ZstdInputStream(stored);
                    case BROTLI -> new BrotliInputStream(stored);
                    default -> throw wrongSize(size);
                }) {
            if (IOUtils.skip(plain, size) != size) {
                throw wrongSize(size);
            }
        }
    }

    /** Decompresses some bytes, which must give {@code size}, to a place in an array that has room for them. */
    void decompress(byte[] page, int offset, int length, byte[] plain, int at, int size) throws IOException {
        long found = length == 0
                ? 0
                : switch (this) {
                    case UNCOMPRESSED -> readAll(new ByteArrayInputStream(page, offset, length), plain, at, size);
                    case SNAPPY -> unsnap(page, offset, length, plain, at, size);
                    case GZIP ->
                        readAll(
                                new GZIPInputStream(new ByteArrayInputStream(page, offset, length), GZIP_BUFFER_BYTES),
                                plain,
                                at,
                                size);
                    case BROTLI ->
                        readAll(new BrotliInputStream(new ByteArrayInputStream(page, offset, length)), plain, at, size);
                    case ZSTD -> Zstd.decompressByteArray(plain, at, size, page, offset, length);
                    case LZ4 -> unframe(page, offset, length, plain, at, size);
                    case LZ4_RAW -> lz4().decompress(page, offset, length, plain, at, size);
                };
        if (found != size) {
            throw wrongSize(size);
        }
    }

    private static IOException wrongSize(int size) {
        return new IOException("a page does not hold the " + size + " bytes that its header gives");
    }

    private static int unsnap(byte[] page, int offset, int length, byte[] plain, int at, int size) throws IOException {
        // The native code trusts the length within the page, and would write past a shorter array.
        int claimed = Snappy.uncompressedLength(page, offset, length);
        return claimed == size ? Snappy.uncompress(page, offset, length, plain, at) : claimed;
    }

    /** Hadoop puts the plain length before a group of blocks, and each block's own before it. Others wrote one bare block. */
    private static int unframe(byte[] bytes, int offset, int stored, byte[] plain, int at, int size) {
        ByteBuffer page = ByteBuffer.wrap(bytes, offset, stored);
        if (page.remaining() < FRAME_HEADER_BYTES
                || Integer.compareUnsigned(page.getInt(page.position()), size) > 0
                || Integer.compareUnsigned(page.getInt(page.position() + Integer.BYTES), page.remaining()) > 0) {
            return lz4().decompress(bytes, offset, stored, plain, at, size);
        }
        int done = 0;
        while (page.hasRemaining()) {
            for (int end = done + page.getInt(); done < end; ) {
                int length = page.getInt();
                done += lz4().decompress(bytes, page.position(), length, plain, at + done, size - done);
                page.position(page.position() + length);
            }
        }
        return done;
    }

    private static LZ4SafeDecompressor lz4() {
        return LZ4Factory.fastestInstance().safeDecompressor();
    }

    private static int readAll(InputStream stream, byte[] plain, int at, int size) throws IOException {
        try (stream) {
            int found = stream.readNBytes(plain, at, size);
            return stream.read() < 0 ? found : -1; // Reaching the end checks the checksum.
        }
    }
}
