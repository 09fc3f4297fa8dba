package io.millrace.formats.parquet;

import com.github.luben.zstd.Zstd;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import net.jpountz.lz4.LZ4Factory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.xerial.snappy.Snappy;

/** The compressions that can be read, named as in Parquet. The library's own codecs need Hadoop. */
enum Codec {
    UNCOMPRESSED,
    SNAPPY,
    GZIP,
    ZSTD,
    LZ4_RAW;

    private static final int GZIP_BUFFER_BYTES = 1 << 16;

    static Optional<Codec> of(CompressionCodecName name) {
        return Arrays.stream(values())
                .filter(codec -> codec.name().equals(name.name()))
                .findFirst();
    }

    /** Decompresses a page from {@code offset} to its end, which must give {@code size} bytes. */
    ByteBuffer decompress(byte[] page, int offset, int size) throws IOException {
        int length = page.length - offset;
        if (this == UNCOMPRESSED || length == 0) {
            return ByteBuffer.wrap(page, offset, length);
        }
        byte[] plain = new byte[size];
        long found =
                switch (this) {
                    case SNAPPY -> unsnap(page, offset, length, plain);
                    case ZSTD -> Zstd.decompressByteArray(plain, 0, size, page, offset, length);
                    case LZ4_RAW ->
                        LZ4Factory.safeInstance().safeDecompressor().decompress(page, offset, length, plain, 0);
                    default -> gunzip(page, offset, length, plain);
                };
        if (found != size) {
            throw new IOException("a page does not hold the " + size + " bytes that its header gives");
        }
        return ByteBuffer.wrap(plain);
    }

    private static int unsnap(byte[] page, int offset, int length, byte[] plain) throws IOException {
        // The native code trusts the length within the page, and would write past a shorter array.
        int claimed = Snappy.uncompressedLength(page, offset, length);
        return claimed == plain.length ? Snappy.uncompress(page, offset, length, plain, 0) : claimed;
    }

    private static int gunzip(byte[] page, int offset, int length, byte[] plain) throws IOException {
        try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(page, offset, length), GZIP_BUFFER_BYTES)) {
            int found = in.readNBytes(plain, 0, plain.length);
            return in.read() < 0 ? found : -1; // Reaching the end checks the checksum.
        }
    }
}
