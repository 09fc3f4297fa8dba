package io.millrace.images.codec;

import io.millrace.source.Pixels;
import java.awt.Rectangle;
import java.awt.image.DataBufferByte;
import java.awt.image.Raster;
import java.io.IOException;
import javax.imageio.ImageIO;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;
import javax.imageio.stream.ImageInputStream;
import javax.imageio.stream.MemoryCacheImageInputStream;
import org.agrona.io.DirectBufferInputStream;
import org.jspecify.annotations.Nullable;

/** The JPEG decoder that needs nothing installed. It takes ImageIO's raw components and gives them libjpeg's meaning. */
final class JdkJpeg implements JpegDecoder {
    private final ImageReader reader =
            ImageIO.getImageReadersByFormatName("jpeg").next();
    private @Nullable String loss;

    JdkJpeg() {
        reader.addIIOReadWarningListener(
                (source, warning) -> loss = LOST_PIXELS.matcher(warning).find() ? warning : loss);
    }

    @Override
    public int maxReduction() {
        return 1;
    }

    @Override
    public void decode(JpegStream image, int reduction, int left, int top, Pixels region) throws IOException {
        int width = region.width();
        int components = image.components();
        // Smoothing needs the whole pairs of rows above and below.
        int first = image.halvesOnlyRows() ? Math.max(0, (top & ~1) - 2) : top;
        int end = Math.min(image.height(), top + region.height() + (image.halvesOnlyRows() ? 3 : 0));
        byte[] samples = read(image, new Rectangle(left, first, width, end - first));
        if (image.halvesOnlyRows()) {
            smoothRepeatedChroma(samples, width * components, end - first);
        }
        int[] pixels = region.packed();
        boolean lumaAndChroma = image.hasLumaAndChroma();
        int at = (top - first) * width * components;
        for (int i = 0, count = width * region.height(); i < count; i++, at += components) {
            pixels[i] = pixel(samples, at, components, lumaAndChroma);
        }
    }

    private byte[] read(JpegStream image, Rectangle region) throws IOException {
        loss = null;
        try (ImageInputStream in =
                new MemoryCacheImageInputStream(new DirectBufferInputStream(image.bytes(), 0, image.length()))) {
            reader.setInput(in, true, true);
            ImageReadParam wanted = reader.getDefaultReadParam();
            wanted.setSourceRegion(region);
            Raster raster = reader.readRaster(0, wanted);
            if (loss != null) {
                throw new IOException(loss);
            }
            return ((DataBufferByte) raster.getDataBuffer()).getData();
        } finally {
            reader.setInput(null);
        }
    }

    private static int pixel(byte[] samples, int at, int components, boolean lumaAndChroma) {
        int first = samples[at] & 0xFF;
        if (components == 1) {
            return Colours.rgba(first, first, first, Colours.OPAQUE);
        }
        int second = samples[at + 1] & 0xFF;
        int third = samples[at + 2] & 0xFF;
        int colour = lumaAndChroma
                ? Colours.fromLumaAndChroma(first, second, third)
                : Colours.rgba(first, second, third, Colours.OPAQUE);
        // YCCK inverts the first three inks once more.
        return components < JpegStream.CMYK
                ? colour
                : ((lumaAndChroma ? ~colour : colour) & 0xFF_FFFF) | samples[at + 3] << 24;
    }

    /**
     * The libjpeg of some JDKs fills in the chroma of 4:4:0 by repeating each row. This gives it the triangle filter
     * that libjpeg-turbo uses, and leaves chroma alone that has been filtered already.
     */
    private static void smoothRepeatedChroma(byte[] samples, int stride, int rows) {
        for (int row = 1; row < rows; row += 2) {
            for (int at = row * stride; at < (row + 1) * stride; at++) {
                if (at % 3 != 0 && samples[at] != samples[at - stride]) {
                    return;
                }
            }
        }
        byte[] repeated = samples.clone();
        for (int row = 0; row < rows; row++) {
            int odd = row % 2;
            int toNeighbour = (Math.max(0, Math.min(rows - 1, row + 2 * odd - 1)) - row) * stride;
            for (int at = row * stride; at < (row + 1) * stride; at++) {
                if (at % 3 != 0) {
                    samples[at] =
                            (byte) ((3 * (repeated[at] & 0xFF) + (repeated[at + toNeighbour] & 0xFF) + 1 + odd) >> 2);
                }
            }
        }
    }
}
