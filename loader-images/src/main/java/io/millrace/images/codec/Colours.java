package io.millrace.images.codec;

import io.millrace.source.Pixels;

/** Arithmetic on packed {@link Pixels}, rounded as Pillow does it. */
final class Colours {
    static final int OPAQUE = 255;

    private static final int HALF = 1 << 15;

    private Colours() {}

    static int rgba(int red, int green, int blue, int alpha) {
        return red | green << 8 | blue << 16 | alpha << 24;
    }

    static int channels(boolean colour, boolean alpha) {
        return (colour ? 3 : 1) + (alpha ? 1 : 0);
    }

    /** Turns YCbCr into RGB by JFIF's equations, in 16-bit fixed point, and then inverts some bits. */
    static void fromLumaAndChroma(int[] pixels, int count, int inverted) {
        for (int i = 0; i < count; i++) {
            int luma = pixels[i] & 0xFF;
            int cb = ((pixels[i] >> 8) & 0xFF) - 128;
            int cr = ((pixels[i] >> 16) & 0xFF) - 128;
            int red = clamp(luma + ((91_881 * cr + HALF) >> 16));
            int green = clamp(luma + ((-22_554 * cb - 46_802 * cr + HALF) >> 16));
            int blue = clamp(luma + ((116_130 * cb + HALF) >> 16));
            pixels[i] = rgba(red, green, blue, pixels[i] >> 24) ^ inverted;
        }
    }

    /** Takes CMYK as Adobe stores it, with 255 for no ink. */
    static int fromInvertedInks(int inks) {
        int light = inks >>> 24;
        return rgba(
                multiply(inks & 0xFF, light),
                multiply((inks >> 8) & 0xFF, light),
                multiply((inks >> 16) & 0xFF, light),
                OPAQUE);
    }

    /** Turns RGBA pixels into the channels that an image is to have. Grey is the luma of ITU-R BT.601. */
    static void fromRgba(Pixels image) {
        if (image.channels() >= 3) {
            return;
        }
        int[] pixels = image.packed();
        for (int i = 0, count = image.width() * image.height(); i < count; i++) {
            int pixel = pixels[i];
            int sum = 19_595 * (pixel & 0xFF) + 38_470 * ((pixel >> 8) & 0xFF) + 7_471 * ((pixel >> 16) & 0xFF);
            pixels[i] = (sum + HALF) >> 16 | (pixel >>> 24) << 8;
        }
    }

    /** Multiplies the colours by their alpha, if there is one, or undoes that. */
    static void scaleByAlpha(Pixels image, boolean undo) {
        if (image.channels() % 2 != 0) {
            return;
        }
        int alphaShift = (image.channels() - 1) * Byte.SIZE;
        int[] pixels = image.packed();
        for (int i = 0, count = image.width() * image.height(); i < count; i++) {
            int alpha = (pixels[i] >> alphaShift) & 0xFF;
            int scaled = alpha << alphaShift;
            for (int shift = 0; shift < alphaShift; shift += Byte.SIZE) {
                int level = (pixels[i] >> shift) & 0xFF;
                scaled |= (undo && alpha > 0 ? clamp(level * OPAQUE / alpha) : multiply(level, alpha)) << shift;
            }
            pixels[i] = scaled;
        }
    }

    /** Multiplies two fractions of 255. */
    private static int multiply(int one, int other) {
        return (one * other + OPAQUE / 2) / OPAQUE;
    }

    private static int clamp(int level) {
        // Java 17 vectorizes shifts, but not min and max.
        return ((level & ~(level >> 31)) | (OPAQUE - level) >> 31) & OPAQUE;
    }
}
