package io.millrace.formats.parquet;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesReader;
import org.apache.parquet.format.Encoding;

/** Checks the sizes that a delta-encoded page gives, since the library's decoders allocate whatever those ask for. */
final class DeltaHeaders {
    /** Writers use blocks of 128 to 2,048 values. */
    private static final int MAX_BLOCK_VALUES = 1 << 16;

    private DeltaHeaders() {}

    /** Takes the values of a page that has so many entries, in any encoding. */
    static void check(Encoding encoding, int entries, ByteBuffer values) throws IOException {
        if (encoding == Encoding.DELTA_BINARY_PACKED || encoding == Encoding.DELTA_LENGTH_BYTE_ARRAY) {
            count(ByteBufferInputStream.wrap(values.slice()), entries);
        } else if (encoding == Encoding.DELTA_BYTE_ARRAY) {
            // The lengths of the shared prefixes come first, and then those of the suffixes.
            int count = count(ByteBufferInputStream.wrap(values.slice()), entries);
            ByteBufferInputStream in = ByteBufferInputStream.wrap(values.slice());
            ValuesReader prefixes = new DeltaBinaryPackingValuesReader();
            prefixes.initFromPage(entries, in);
            for (int i = 0; i < count; i++) {
                require(prefixes.readInteger(), values.remaining());
            }
            count(in, entries);
        }
    }

    /** Reads a header, and returns its number of values. */
    private static int count(ByteBufferInputStream in, int entries) throws IOException {
        int blockValues = require(BytesUtils.readUnsignedVarInt(in), MAX_BLOCK_VALUES);
        int parts = require(BytesUtils.readUnsignedVarInt(in), blockValues);
        // The first value is in the header. A block takes at least a byte, and one more for each of its parts.
        long room = 1 + (long) blockValues * (in.available() / (1 + parts));
        return require(BytesUtils.readUnsignedVarInt(in), (int) Math.min(entries, room));
    }

    private static int require(int size, int max) throws IOException {
        if (size < 0 || size > max) {
            throw new IOException("a delta-encoded page gives the impossible size " + Integer.toUnsignedString(size));
        }
        return size;
    }
}
