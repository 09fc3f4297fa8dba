package io.millrace.images.codec;

import io.millrace.source.Pixels;
import java.awt.Transparency;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.ComponentColorModel;
import java.awt.image.DataBuffer;
import java.awt.image.DataBufferByte;
import java.awt.image.WritableRaster;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Locale;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageWriteParam;
import javax.imageio.ImageWriter;
import javax.imageio.plugins.jpeg.JPEGImageWriteParam;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/** Makes image files with ImageIO's writers. */
final class Encoder {
    private Encoder() {}

    static byte[] png(Pixels image) {
        return write(image, "png", null);
    }

    static byte[] jpeg(Pixels image, int quality) {
        JPEGImageWriteParam settings = new JPEGImageWriteParam(Locale.ROOT);
        settings.setCompressionMode(ImageWriteParam.MODE_EXPLICIT);
        settings.setCompressionQuality(quality / 100f);
        settings.setOptimizeHuffmanTables(true);
        return write(image, "jpeg", settings);
    }

    private static byte[] write(Pixels image, String format, @Nullable ImageWriteParam settings) {
        ImageWriter writer = ImageIO.getImageWritersByFormatName(format).next();
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        try (ImageOutputStream out = new MemoryCacheImageOutputStream(file)) {
            writer.setOutput(out);
            writer.write(null, new IIOImage(buffered(image), null, null), settings);
        } catch (IOException e) {
            throw new IllegalArgumentException("the image cannot be stored as " + format + ": " + e.getMessage(), e);
        } finally {
            writer.dispose();
        }
        return file.toByteArray();
    }

    private static BufferedImage buffered(Pixels image) {
        boolean alpha = image.channels() % 2 == 0;
        ColorModel model = new ComponentColorModel(
                ColorSpace.getInstance(image.channels() >= 3 ? ColorSpace.CS_sRGB : ColorSpace.CS_GRAY),
                alpha,
                false,
                alpha ? Transparency.TRANSLUCENT : Transparency.OPAQUE,
                DataBuffer.TYPE_BYTE);
        WritableRaster raster = model.createCompatibleWritableRaster(image.width(), image.height());
        image.writeTo(new UnsafeBuffer(((DataBufferByte) raster.getDataBuffer()).getData()), 0);
        return new BufferedImage(model, raster, false, null);
    }
}
