package io.millrace.images.codec;

import io.millrace.source.Pixels;
import java.io.IOException;
import java.util.regex.Pattern;

/** Decodes the JPEG files that a {@link JpegStream} has prepared. For one thread. */
interface JpegDecoder {
    /** libjpeg only warns of these, and paints what is missing grey. */
    Pattern LOST_PIXELS = Pattern.compile("(?i)truncated|premature end|bad huffman|instead of RST");

    /** See {@link StoredImage#maxReduction}. */
    int maxReduction();

    /** See {@link StoredImage#decode}. */
    void decode(JpegStream image, int reduction, int left, int top, Pixels region) throws IOException;
}
