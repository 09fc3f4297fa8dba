package io.millrace.formats.internal.ipc;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import net.jpountz.lz4.LZ4Exception;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4SafeDecompressor;
import net.jpountz.xxhash.StreamingXXHash32;
import net.jpountz.xxhash.XXHashFactory;
import org.agrona.ExpandableArrayBuffer;

/**
 * Decompresses LZ4 frames, whose blocks lz4-java decodes. pyarrow's blocks refer to earlier ones, which that library's own
 * stream refuses, and which take Commons Compress dozens of times as long.
 *
 * <pre>
 * frame     i32 magic, u8 flags, u8 block size, [i64 length], u8 check, blocks, i32 0, [i32 checksum]
 * block     i32 length (its top bit set if stored plain), sequences, [i32 checksum]
 * sequence  u4 literals, u4 match - 4, [more literals], the literals, u16 distance, [more match]
 * </pre>
 */
final class Lz4Frames extends InputStream {
    private static final LZ4SafeDecompressor BLOCKS =
            LZ4Factory.fastestInstance().safeDecompressor();
    private static final XXHashFactory HASHES = XXHashFactory.safeInstance();
    private static final String INVALID = "it is no valid LZ4 frame";
    private static final int MAGIC = 0x184D2204;
    private static final int VERSION_AND_DICTIONARY = 0xC1;
    private static final int VERSION_1 = 0x40;
    private static final int BLOCK_CHECKSUMS = 0x10;
    private static final int CONTENT_LENGTH = 0x08;
    private static final int CONTENT_CHECKSUM = 0x04;
    private static final int WINDOW_BYTES = 1 << 16;
    private static final int LONG_LENGTH = 15;
    private static final int MORE = 0xff;

    private final InputStream in;
    private final StreamingXXHash32 content = HASHES.newStreamingHash32(0);
    private final ExpandableArrayBuffer block = new ExpandableArrayBuffer();
    private final ExpandableArrayBuffer standalone = new ExpandableArrayBuffer();
    // The end of the earlier blocks, and then the current one.
    private byte[] plain = {};
    private int position;
    private int limit;
    private int flags;
    private int maxBlockBytes;

    Lz4Frames(InputStream in) {
        this.in = in;
    }

    @Override
    public int read() throws IOException {
        return fill() ? plain[position++] & 0xff : -1;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        if (length > 0 && !fill()) {
            return -1;
        }
        int count = Math.min(length, limit - position);
        System.arraycopy(plain, position, target, offset, count);
        position += count;
        return count;
    }

    private boolean fill() throws IOException {
        while (position == limit) {
            if (flags == 0 && !startFrame()) {
                return false;
            }
            int header = readInt();
            if (header != 0) {
                readBlock(header & Integer.MAX_VALUE, header < 0);
            } else {
                check(!has(CONTENT_CHECKSUM) || readInt() == content.getValue());
                flags = 0;
            }
        }
        return true;
    }

    private boolean startFrame() throws IOException {
        ByteBuffer start = ByteBuffer.wrap(in.readNBytes(Integer.BYTES + 2)).order(ByteOrder.LITTLE_ENDIAN);
        if (!start.hasRemaining()) {
            return false;
        }
        check(start.limit() == Integer.BYTES + 2 && start.getInt() == MAGIC);
        flags = start.get();
        check((flags & VERSION_AND_DICTIONARY) == VERSION_1);
        maxBlockBytes = 256 << (2 * ((start.get() >>> 4) & 7));
        in.skipNBytes(has(CONTENT_LENGTH) ? Long.BYTES + 1 : 1);
        content.reset();
        position = 0;
        limit = 0;
        return true;
    }

    private void readBlock(int length, boolean stored) throws IOException {
        check(length <= maxBlockBytes);
        block.checkLimit(length);
        check(in.readNBytes(block.byteArray(), 0, length) == length);
        check(!has(BLOCK_CHECKSUMS) || readInt() == HASHES.hash32().hash(block.byteArray(), 0, length, 0));
        position = Math.min(limit, WINDOW_BYTES);
        int packed = stored ? prependWindow(0, length, 0, length) : prependWindow(length);
        int room = position + Math.min(maxBlockBytes, MORE * length);
        plain = plain.length < room ? new byte[room] : plain;
        try {
            limit = BLOCKS.decompress(standalone.byteArray(), 0, packed, plain, 0, room);
        } catch (LZ4Exception e) {
            throw new IOException(INVALID, e);
        }
        if (has(CONTENT_CHECKSUM)) {
            content.update(plain, position, limit - position);
        }
    }

    /** Makes a compressed block stand alone, and returns its new length. */
    private int prependWindow(int length) {
        int token = block.getByte(0) & 0xff;
        int literals = token >>> 4;
        int from = 1;
        for (int more = literals == LONG_LENGTH ? MORE : 0; more == MORE && from < length; literals += more) {
            more = block.getByte(from++) & 0xff;
        }
        return prependWindow(token & LONG_LENGTH, literals, from, length);
    }

    /** Adds the bytes that a block may refer to before its first {@code literals}, which start at {@code from}. */
    private int prependWindow(int match, int literals, int from, int length) {
        int all = position + literals;
        int at = 0;
        standalone.putByte(at++, (byte) (Math.min(all, LONG_LENGTH) << 4 | match));
        for (int left = all - LONG_LENGTH; left >= 0; left -= MORE) {
            standalone.putByte(at++, (byte) Math.min(left, MORE));
        }
        standalone.putBytes(at, plain, limit - position, position);
        standalone.putBytes(at + position, block.byteArray(), from, length - from);
        return at + position + length - from;
    }

    private boolean has(int flag) {
        return (flags & flag) != 0;
    }

    private int readInt() throws IOException {
        byte[] bytes = in.readNBytes(Integer.BYTES);
        check(bytes.length == Integer.BYTES);
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt();
    }

    private static void check(boolean sound) throws IOException {
        if (!sound) {
            throw new IOException(INVALID);
        }
    }
}
