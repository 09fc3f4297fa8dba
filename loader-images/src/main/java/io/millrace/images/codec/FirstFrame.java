package io.millrace.images.codec;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Refuses the GIF and WebP files whose first frame ImageIO's readers would take for the whole image, wrongly. */
final class FirstFrame {
    private static final int GIF_CANVAS_OFFSET = 6;
    private static final int WEBP_LENGTH_OFFSET = 4;
    private static final int WEBP_KIND_OFFSET = 15;
    private static final int WEBP_CANVAS_OFFSET = 24;

    private FirstFrame() {}

    static void check(byte[] file, String format, int width, int height) throws IOException {
        ByteBuffer bytes = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN);
        if (format.equalsIgnoreCase("gif")) {
            checkFills(width, height, bytes.getChar(GIF_CANVAS_OFFSET), bytes.getChar(GIF_CANVAS_OFFSET + Short.BYTES));
        } else if (format.equalsIgnoreCase("webp")) {
            if (bytes.getInt(WEBP_LENGTH_OFFSET) > file.length - WEBP_LENGTH_OFFSET - Integer.BYTES) {
                throw new EOFException();
            }
            if (file[WEBP_KIND_OFFSET] == 'X') { // Only an extended file has a canvas: two sizes of 24 bits, less one.
                long canvas = bytes.getLong(WEBP_CANVAS_OFFSET);
                checkFills(width, height, (canvas & 0xFF_FFFF) + 1, ((canvas >> 24) & 0xFF_FFFF) + 1);
            }
        }
    }

    private static void checkFills(int width, int height, long canvasWidth, long canvasHeight) throws IOException {
        if (width < canvasWidth || height < canvasHeight) {
            throw new IOException("its first frame covers only " + width + "x" + height + " of its " + canvasWidth + "x"
                    + canvasHeight + " pixels");
        }
    }
}
