package io.millrace.formats.megatron;

import io.millrace.schema.DataException;
import io.millrace.schema.ElementType;
import io.millrace.schema.Remedy;
import io.millrace.source.DataFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;

/**
 * The layout of an {@code .idx} file, which is little-endian and has no padding.
 *
 * <pre>
 * "MMIDIDX" 0 0, u64 version, u8 type, u64 sequences S, u64 document boundaries D
 * S x i32 length in tokens, S x i64 start in bytes, D x i64 boundary, optionally S x i8 mode
 * </pre>
 */
record TokenIndex(DataFile file, ElementType type, long sequences) {
    private static final ByteBuffer MAGIC = ByteBuffer.wrap("MMIDIDX\0\0".getBytes(StandardCharsets.US_ASCII));
    private static final int HEADER_BYTES = 34;
    private static final long VERSION = 1;
    // By code, from 1.
    private static final List<ElementType> TYPES = List.of(
            ElementType.UINT8,
            ElementType.INT8,
            ElementType.INT16,
            ElementType.INT32,
            ElementType.INT64,
            ElementType.FLOAT64,
            ElementType.FLOAT32,
            ElementType.UINT16);

    /** The setting that names the tokens' type in place of the index's code. */
    static final String TYPE = "dtype";

    static final int MAGIC_BYTES = MAGIC.limit();

    static boolean recognizes(ByteBuffer head) {
        return head.limit() >= MAGIC_BYTES && head.slice(0, MAGIC_BYTES).equals(MAGIC);
    }

    static TokenIndex read(DataFile file, Optional<ElementType> given) throws IOException {
        ByteBuffer header = file.read(0, HEADER_BYTES).position(MAGIC_BYTES);
        long version = header.getLong();
        int code = header.get();
        long sequences = header.getLong();
        long boundaries = header.getLong();
        if (version != VERSION) {
            throw new DataException(
                    file.path() + " has version " + version + ", but only 1 is known; if it is damaged, copy it again");
        }
        long rest = file.size() - HEADER_BYTES - sequences * (Integer.BYTES + Long.BYTES) - boundaries * Long.BYTES;
        if (Math.min(sequences, boundaries) < 0
                || Math.max(sequences, boundaries) > file.size()
                || (rest != 0 && rest != sequences)) {
            throw new DataException(
                    file.path() + " claims " + sequences + " sequences and " + boundaries
                            + " document boundaries, which do not match its " + file.size()
                            + " bytes; unless it is fairseq's, which is not read, it is cut short or damaged, so copy it again");
        }
        return new TokenIndex(file, given.isPresent() ? given.get() : typeOf(code, file), sequences);
    }

    private static ElementType typeOf(int code, DataFile file) throws DataException {
        if (code < 1 || code > TYPES.size()) {
            throw new DataException(file.path() + " has token type " + code + ", but Megatron's are 1 to 8; if it is"
                            + " damaged, copy it again, or else name the type with the setting " + TYPE)
                    .proposing(Remedy.GIVE_SETTING);
        }
        // Writers differ on other codes too, but those types differ in size, so the pair would not match.
        if (TYPES.get(code - 1) == ElementType.FLOAT32) {
            throw new DataException(file.path() + " has token type " + code
                            + ", which is float32 to Megatron and uint32 to DeepSpeed; say which with the setting "
                            + TYPE + "=float32 or " + TYPE + "=uint32")
                    .proposing(Remedy.GIVE_SETTING);
        }
        return TYPES.get(code - 1);
    }

    long lengthPosition(long sequence) {
        return HEADER_BYTES + sequence * Integer.BYTES;
    }

    long startPosition(long sequence) {
        return lengthPosition(sequences) + sequence * Long.BYTES;
    }

    /** Returns where a sequence claims to start in the {@code .bin} file. */
    long start(long sequence) throws IOException {
        return file.read(startPosition(sequence), Long.BYTES).getLong();
    }

    /** Returns where a sequence claims to end in the {@code .bin} file. */
    long end(long sequence) throws IOException {
        long length = file.read(lengthPosition(sequence), Integer.BYTES).getInt();
        return start(sequence) + length * type.bytes();
    }
}
