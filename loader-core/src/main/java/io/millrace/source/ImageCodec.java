package io.millrace.source;

import io.millrace.internal.kernel.Kernels;
import java.io.IOException;
import org.agrona.DirectBuffer;

/**
 * Decodes and resizes images for the core, which knows no kind of image file. It is found through {@link
 * java.util.ServiceLoader}, and {@code loader-images} has it. Many threads call it at once.
 *
 * <p>The message of an {@link IOException} says only what is wrong with the file; the caller names the record.
 */
public interface ImageCodec {
    /**
     * What a file's header tells.
     *
     * @param height that of the upright image
     * @param width that of the upright image
     * @param channels how many it takes to hold the image whole
     * @param orientation how the stored pixels are turned upright, as the EXIF tag has it: from 1 to 8
     */
    record Header(int height, int width, int channels, int orientation) {}

    /**
     * Returns the codec that is installed.
     *
     * @throws IllegalStateException if there is none
     */
    static ImageCodec installed() {
        return InstalledCodec.get();
    }

    /** For codecs: tells whether this JVM has the Vector API and compiles it to vector instructions. */
    static boolean hasVectors() {
        return Kernels.BEST.isVectorized();
    }

    Header header(DirectBuffer file) throws IOException;

    /** Makes {@code target} a cut of a file's upright image, with so many channels. */
    void decode(DirectBuffer file, int orientation, Cut cut, int channels, Pixels target) throws IOException;

    /** Makes {@code target} a cut that resizes. The source, which may be written over, holds just the cut's box. */
    void resize(Pixels box, Cut cut, Pixels target);

    /** Returns a file that decodes to exactly these pixels. */
    byte[] encode(Pixels image);
}
