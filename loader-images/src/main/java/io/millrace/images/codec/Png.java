package io.millrace.images.codec;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Set;
import java.util.zip.CRC32;

/**
 * What ImageIO's reader overlooks in a PNG file: the checksums, and the transparent level of a grey image with fewer
 * than eight bits.
 *
 * <pre>
 * 8 bytes of signature, then chunks: u32 length, 4 letters, data, u32 CRC-32 of the letters and data
 * </pre>
 */
final class Png {
    /** A pixel takes at least a bit, and deflate packs at most 1,032 to 1. */
    static final int MAX_PIXELS_PER_BYTE = 1032 * Byte.SIZE;

    static final int NO_LEVEL = -1;

    private static final int MAGIC = 0x89504E47;
    private static final int SIGNATURE_BYTES = 8;
    private static final int TYPE_BYTES = 4;
    private static final int DEPTH_OFFSET = 24;
    private static final int COLOUR_TYPE_OFFSET = 25;
    private static final int GREY = 0;

    // Any other chunk that fails its checksum may be one that matters, with a damaged name.
    private static final Set<String> UNUSED =
            Set.of("tEXt", "zTXt", "iTXt", "tIME", "iCCP", "sRGB", "gAMA", "cHRM", "pHYs", "bKGD", "sBIT");

    private Png() {}

    static boolean recognizes(byte[] file) {
        return file.length >= SIGNATURE_BYTES && ByteBuffer.wrap(file).getInt() == MAGIC;
    }

    /** Checks the chunks, and returns the level from 0 to 255 that is transparent in such a grey image, if any. */
    static int check(byte[] file) throws IOException {
        ByteBuffer bytes = ByteBuffer.wrap(file);
        int level = NO_LEVEL;
        for (int start = SIGNATURE_BYTES; start <= file.length - Integer.BYTES - TYPE_BYTES; ) {
            int data = start + Integer.BYTES + TYPE_BYTES;
            int length = bytes.getInt(start);
            String type = new String(file, data - TYPE_BYTES, TYPE_BYTES, StandardCharsets.US_ASCII);

            if (length < 0 || length > file.length - data - Integer.BYTES) {
                break;
            }
            CRC32 crc = new CRC32();
            crc.update(file, data - TYPE_BYTES, TYPE_BYTES + length);
            if (bytes.getInt(data + length) != (int) crc.getValue() && !UNUSED.contains(type)) {
                throw new IOException("the " + type + " chunk at byte " + start + " fails its checksum");
            }
            if (type.equals("tRNS") && file[COLOUR_TYPE_OFFSET] == GREY && file[DEPTH_OFFSET] < Byte.SIZE) {
                level = bytes.getChar(data) * 0xFF / ((1 << file[DEPTH_OFFSET]) - 1);
            }
            if (type.equals("IEND")) {
                return level;
            }
            start = data + length + Integer.BYTES;
        }
        throw new EOFException();
    }
}
