package io.millrace.images.codec;

import io.millrace.source.Pixels;
import java.io.IOException;

/** An image file whose header has been read. Its sizes are those before it is turned upright. */
interface StoredImage {
    int width();

    int height();

    /** Returns how many channels it takes to hold the image whole. */
    int channels() throws IOException;

    /** Returns a bound on how many pixels a byte of an intact file can stand for. */
    int maxPixelsPerByte();

    /** Tells whether the file might say how it is to be turned. */
    boolean hasMetadata();

    /** Returns the greatest power of two by which {@link #decode} can shrink the image at no cost. */
    int maxReduction();

    /**
     * Fills a region with RGBA pixels. To do so, it reads through at least all the rows down to the region's last.
     *
     * @param reduction by how much the image is shrunk first, which rounds its sizes up
     * @param left the region's first column in the shrunk image
     * @param top the region's first row in the shrunk image
     */
    void decode(int reduction, int left, int top, Pixels region) throws IOException;

    /** Returns a size after a reduction. */
    static int reduced(int size, int reduction) {
        return (size + reduction - 1) / reduction;
    }
}
