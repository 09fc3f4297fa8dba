package io.millrace.formats.images;

/** An image as rows of pixels, each a byte per channel: grey or RGB, and then alpha if the count is even. */
final class Pixels {
    static final int OPAQUE = 255;

    private final int width;
    private final int height;
    private final int channels;
    private final byte[] bytes;

    Pixels(int width, int height, int channels) {
        this.width = width;
        this.height = height;
        this.channels = channels;
        bytes = new byte[Math.toIntExact((long) width * height * channels)];
    }

    int width() {
        return width;
    }

    int height() {
        return height;
    }

    int channels() {
        return channels;
    }

    byte[] bytes() {
        return bytes;
    }

    static boolean hasAlpha(int channels) {
        return channels % 2 == 0;
    }

    static boolean hasColour(int channels) {
        return channels >= 3;
    }

    /** Multiplies two fractions of 255. */
    static int multiply(int one, int other) {
        return (one * other + OPAQUE / 2) / OPAQUE;
    }

    static int argb(int alpha, int red, int green, int blue) {
        return alpha << 24 | red << 16 | green << 8 | blue;
    }

    static int clamp(int level) {
        return Math.max(0, Math.min(OPAQUE, level));
    }

    /** Sets a row from ARGB pixels. Grey is the luma of ITU-R BT.601. */
    void setRow(int y, int[] argb) {
        int at = y * width * channels;
        for (int pixel : argb) {
            int red = (pixel >> 16) & 0xFF;
            int green = (pixel >> 8) & 0xFF;
            int blue = pixel & 0xFF;
            if (hasColour(channels)) {
                bytes[at++] = (byte) red;
                bytes[at++] = (byte) green;
                bytes[at++] = (byte) blue;
            } else {
                bytes[at++] = (byte) ((19_595 * red + 38_470 * green + 7_471 * blue + 0x8000) >> 16);
            }
            if (hasAlpha(channels)) {
                bytes[at++] = (byte) (pixel >> 24);
            }
        }
    }
}
