package io.millrace.images.codec;

import io.millrace.source.Pixels;
import java.awt.Rectangle;
import java.awt.image.DataBufferByte;
import java.awt.image.Raster;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import javax.imageio.ImageIO;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;
import javax.imageio.stream.ImageInputStream;
import javax.imageio.stream.MemoryCacheImageInputStream;
import org.agrona.io.DirectBufferInputStream;

/** The JPEG decoder that needs nothing installed. It takes ImageIO's raw components and gives them libjpeg's meaning. */
final class JdkJpeg extends JpegFile {
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    private final ImageReader reader =
            ImageIO.getImageReadersByFormatName("jpeg").next();
    private final List<String> warnings = new ArrayList<>();

    JdkJpeg() {
        reader.addIIOReadWarningListener((source, warning) -> warnings.add(warning));
    }

    @Override
    void decodeSamples(int reduction, int left, int top, Pixels region) throws IOException {
        int width = region.width();
        int components = components();
        // Smoothing needs the whole pairs of rows above and below.
        int first = Math.max(0, (top & ~1) - 2);
        int rows = Math.min(height(), top + region.height() + 3) - first;
        byte[] samples = readRaster(new Rectangle(left, first, width, rows));
        for (int component = 0; component < components; component++) {
            if (halvesOnlyRows(component)) {
                smoothRepeatedRows(samples, component, width * components, rows);
            }
        }
        int[] pixels = region.packed();
        int count = width * region.height();
        int step = Math.min(1, components - 1); // Grey goes into all three colours.
        int at = (top - first) * width * components;
        int i = 0;
        for (; components == 3 && i < count - 1; i++, at += 3) { // The fourth byte is the next pixel's.
            pixels[i] = (int) INTS.get(samples, at) | Colours.OPAQUE << 24;
        }
        for (; i < count; i++, at += components) {
            int last = components == CMYK ? samples[at + 3] : Colours.OPAQUE;
            pixels[i] =
                    Colours.rgba(samples[at] & 0xFF, samples[at + step] & 0xFF, samples[at + 2 * step] & 0xFF, last);
        }
        if (hasLumaAndChroma()) {
            // YCCK inverts the first three inks once more.
            Colours.fromLumaAndChroma(pixels, count, components == CMYK ? 0xFF_FFFF : 0);
        }
    }

    private byte[] readRaster(Rectangle region) throws IOException {
        warnings.clear();
        try (ImageInputStream in = new MemoryCacheImageInputStream(new DirectBufferInputStream(bytes(), 0, length()))) {
            reader.setInput(in, true, true);
            ImageReadParam wanted = reader.getDefaultReadParam();
            wanted.setSourceRegion(region);
            Raster raster = reader.readRaster(0, wanted);
            for (String warning : warnings) {
                checkHarmless(warning);
            }
            return ((DataBufferByte) raster.getDataBuffer()).getData();
        } finally {
            reader.setInput(null);
        }
    }

    /**
     * The libjpeg of some JDKs fills in a component with half of the rows by repeating each. This gives it the triangle
     * filter that libjpeg-turbo uses, and leaves a component alone that has been filtered already.
     */
    private void smoothRepeatedRows(byte[] samples, int component, int stride, int rows) {
        for (int row = 1; row < rows; row += 2) {
            for (int at = row * stride + component; at < (row + 1) * stride; at += components()) {
                if (samples[at] != samples[at - stride]) {
                    return;
                }
            }
        }
        byte[] repeated = samples.clone();
        for (int row = 0; row < rows; row++) {
            int odd = row % 2;
            int toNeighbour = (Math.max(0, Math.min(rows - 1, row + 2 * odd - 1)) - row) * stride;
            for (int at = row * stride + component; at < (row + 1) * stride; at += components()) {
                samples[at] = (byte) ((3 * (repeated[at] & 0xFF) + (repeated[at + toNeighbour] & 0xFF) + 1 + odd) >> 2);
            }
        }
    }
}
