package io.millrace.images.codec;

import io.millrace.source.Pixels;
import java.io.IOException;

/** An image file whose header has been read. Its sizes are those before it is turned upright. */
interface ImageFile {
    /** The most that an image may have. */
    long MAX_PIXELS = 250_000_000;

    int width();

    int height();

    /** Returns how many channels it takes to hold the image whole. */
    int channels();

    /** Returns the greatest power of two by which {@link #decode} can shrink the image at no cost. */
    default int maxReduction() {
        return 1;
    }

    /**
     * Fills a region with RGBA pixels. An image can be decoded or checked only once.
     *
     * @param reduction by how much the image is shrunk first, which rounds its sizes up
     * @param left the region's first column in the shrunk image
     * @param top the region's first row in the shrunk image
     */
    void decode(int reduction, int left, int top, Pixels region) throws IOException;

    /** Reads through all the pixels, as cheaply as it can, to find damage. It writes over {@code scratch}. */
    default void check(Pixels scratch) throws IOException {
        decode(1, 0, height() - 1, scratch.reshape(1, 1, Pixels.MAX_CHANNELS));
    }

    /** Refuses a size before memory is found for it, given how many pixels a byte of an intact file can stand for. */
    static void checkSize(int width, int height, int maxPixelsPerByte, int fileBytes) throws IOException {
        long pixels = (long) width * height;
        boolean allowed = Math.min(width, height) >= 1 && pixels <= MAX_PIXELS;
        if (!allowed || pixels / maxPixelsPerByte > fileBytes) {
            throw new IOException("it claims " + width + "x" + height + " pixels, "
                    + (allowed
                            ? "more than its " + fileBytes + " bytes can hold"
                            : "but an image may have from 1 to " + MAX_PIXELS));
        }
    }

    /** Returns a size after a reduction. */
    static int reduced(int size, int reduction) {
        return (size + reduction - 1) / reduction;
    }
}
