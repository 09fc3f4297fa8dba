package io.millrace.formats.internal.ipc;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import net.jpountz.xxhash.StreamingXXHash32;
import net.jpountz.xxhash.XXHashFactory;

/**
 * Decompresses LZ4 frames. pyarrow's blocks refer to earlier ones, which lz4-java refuses, and Commons Compress takes
 * dozens of times as long over them as this does.
 *
 * <pre>
 * frame     i32 magic, u8 flags, u8 block size, [i64 length], u8 check, blocks, i32 0, [i32 checksum]
 * block     i32 length (its top bit set if stored plain), sequences, [i32 checksum]
 * sequence  u4 literals, u4 match - 4, [more literals], the literals, u16 distance, [more match]
 * </pre>
 */
final class Lz4Frames extends InputStream {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final XXHashFactory HASHES = XXHashFactory.safeInstance();
    private static final int MAGIC = 0x184D2204;
    private static final int VERSION_AND_DICTIONARY = 0xC1;
    private static final int VERSION_1 = 0x40;
    private static final int BLOCK_CHECKSUMS = 0x10;
    private static final int CONTENT_LENGTH = 0x08;
    private static final int CONTENT_CHECKSUM = 0x04;
    private static final int WINDOW_BYTES = 1 << 16;
    private static final int LONG_LENGTH = 15;
    private static final int MIN_MATCH = 4;
    /** Short copies move whole words, and so reach past their ends. */
    private static final int SLACK = 32;

    private final InputStream in;
    private final StreamingXXHash32 content = HASHES.newStreamingHash32(0);
    private byte[] block = {};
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
        if (block.length < length + SLACK) {
            block = new byte[length + SLACK];
        }
        check(in.readNBytes(block, 0, length) == length);
        check(!has(BLOCK_CHECKSUMS) || readInt() == HASHES.hash32().hash(block, 0, length, 0));
        position = Math.min(limit, WINDOW_BYTES);
        int end = position + Math.min(maxBlockBytes, 255 * length);
        byte[] earlier = plain;
        plain = plain.length < end + SLACK ? new byte[end + SLACK] : plain;
        System.arraycopy(earlier, limit - position, plain, 0, position);
        if (stored) {
            System.arraycopy(block, 0, plain, position, length);
        }
        limit = stored ? position + length : decode(block, length, plain, position, end);
        if (has(CONTENT_CHECKSUM)) {
            content.update(plain, position, limit - position);
        }
    }

    /** Decodes a block to a place in an array, up to {@code end}, and returns the place after it. */
    private static int decode(byte[] block, int length, byte[] plain, int start, int end) throws IOException {
        int from = 0;
        int to = start;
        while (true) {
            int token = block[from++] & 0xff;
            int literals = token >>> 4;
            for (int more = literals == LONG_LENGTH ? 0xff : 0; more == 0xff && from < length; literals += more) {
                more = block[from++] & 0xff;
            }
            check(literals <= length - from && literals <= end - to);
            copy(block, from, plain, to, literals);
            from += literals;
            to += literals;
            if (from == length) {
                return to;
            }
            int distance = (int) (long) LONGS.get(block, from) & 0xffff;
            from += Short.BYTES;
            int match = (token & LONG_LENGTH) + MIN_MATCH;
            for (int more = match == LONG_LENGTH + MIN_MATCH ? 0xff : 0; more == 0xff && from < length; match += more) {
                more = block[from++] & 0xff;
            }
            check(distance > 0 && distance <= to && match <= end - to && from < length);
            // A match that overlaps its source repeats it, so each copy can be twice as long as the last.
            for (int source = to - distance, last = to + match, count; to < last; to += count) {
                count = Math.min(to - source, last - to);
                copy(plain, source, plain, to, count);
            }
        }
    }

    private static void copy(byte[] source, int from, byte[] target, int to, int count) {
        if (count > 2 * Long.BYTES) {
            System.arraycopy(source, from, target, to, count);
        } else {
            long first = (long) LONGS.get(source, from);
            long second = (long) LONGS.get(source, from + Long.BYTES);
            LONGS.set(target, to, first);
            LONGS.set(target, to + Long.BYTES, second);
        }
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
            throw new IOException("it is no valid LZ4 frame");
        }
    }
}
