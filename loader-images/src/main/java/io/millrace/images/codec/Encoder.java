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
import javax.imageio.ImageTypeSpecifier;
import javax.imageio.ImageWriteParam;
import javax.imageio.ImageWriter;
import javax.imageio.metadata.IIOMetadata;
import javax.imageio.metadata.IIOMetadataNode;
import javax.imageio.plugins.jpeg.JPEGImageWriteParam;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Node;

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

    private static byte[] write(Pixels image, String format, @Nullable JPEGImageWriteParam settings) {
        ImageWriter writer = ImageIO.getImageWritersByFormatName(format).next();
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        try (ImageOutputStream out = new MemoryCacheImageOutputStream(file)) {
            BufferedImage buffered = buffered(image);
            IIOMetadata metadata = settings == null
                    ? null
                    : withRestartMarkers(
                            writer.getDefaultImageMetadata(new ImageTypeSpecifier(buffered), settings), image);
            writer.setOutput(out);
            writer.write(null, new IIOImage(buffered, null, metadata), settings);
        } catch (IOException e) {
            throw new IllegalArgumentException("the image cannot be stored as " + format + ": " + e.getMessage(), e);
        } finally {
            writer.dispose();
        }
        return file.toByteArray();
    }

    private static IIOMetadata withRestartMarkers(IIOMetadata jpeg, Pixels image) throws IOException {
        // The writer codes colour in units of 16 x 16 pixels, as four blocks of luma and two of chroma.
        boolean grey = image.channels() == 1;
        int interval = Intervals.best(ImageFile.reduced(image.width(), grey ? 8 : 16), grey ? 1 : 6);
        IIOMetadataNode restarts = new IIOMetadataNode("dri");
        restarts.setAttribute("interval", Integer.toString(interval));
        Node tree = jpeg.getAsTree(jpeg.getNativeMetadataFormatName());
        Node segments = tree.getLastChild();
        segments.insertBefore(restarts, segments.getFirstChild());
        jpeg.setFromTree(jpeg.getNativeMetadataFormatName(), tree);
        return jpeg;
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
