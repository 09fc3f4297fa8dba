package io.millrace.images.codec;

import com.twelvemonkeys.imageio.stream.ByteArrayImageInputStream;
import io.millrace.source.Pixels;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.DataBuffer;
import java.awt.image.IndexColorModel;
import java.awt.image.Raster;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;
import javax.imageio.ImageTypeSpecifier;
import javax.imageio.stream.ImageInputStream;
import org.agrona.DirectBuffer;

/** Any image but a JPEG, read by whichever ImageIO plug-in knows it. A sample of 16 bits keeps its high byte. */
record ImageIoFile(ImageReader reader, ImageTypeSpecifier type, int width, int height, int transparentLevel)
        implements ImageFile {
    /** Readers only warn of these, and make up what is missing. */
    private static final Pattern LOST_PIXELS = Pattern.compile("(?i)not implemented|corrupt|truncated");

    static ImageIoFile read(DirectBuffer file) throws IOException {
        byte[] bytes = new byte[file.capacity()];
        file.getBytes(0, bytes);
        boolean png = Png.recognizes(bytes);
        int transparentLevel = png ? Png.check(bytes) : Png.NO_LEVEL;
        ImageInputStream in = new ByteArrayImageInputStream(bytes);
        Iterator<ImageReader> readers = png ? ImageIO.getImageReadersByFormatName("png") : ImageIO.getImageReaders(in);
        if (!readers.hasNext()) {
            throw new IOException(
                    bytes.length == 0 ? "it is empty" : "it is no JPEG, PNG, BMP, GIF, TIFF or WebP image");
        }
        ImageReader reader = readers.next();
        reader.setInput(in, false, true);
        int width = reader.getWidth(0);
        int height = reader.getHeight(0);
        ImageFile.checkSize(width, height, png ? Png.MAX_PIXELS_PER_BYTE : Integer.MAX_VALUE, bytes.length);
        FirstFrame.check(bytes, reader.getFormatName(), width, height);
        // Any type but the raw one may have a colour profile applied. A PNG's raw type would lack its transparency.
        ImageTypeSpecifier type = png ? reader.getImageTypes(0).next() : reader.getRawImageType(0);
        if (type.getBitsPerBand(0) > Short.SIZE || type.getSampleModel().getDataType() == DataBuffer.TYPE_SHORT) {
            throw new IOException("its samples are no unsigned integers of up to 16 bits");
        }
        return new ImageIoFile(reader, type, width, height, transparentLevel);
    }

    @Override
    public int channels() {
        ColorModel model = type.getColorModel();
        boolean colour = model instanceof IndexColorModel palette
                ? !IntStream.range(0, palette.getMapSize()).map(palette::getRGB).allMatch(ImageIoFile::isGrey)
                : model.getNumColorComponents() > 1;
        return Colours.channels(colour, model.hasAlpha() || transparentLevel != Png.NO_LEVEL);
    }

    @Override
    public void decode(int reduction, int left, int top, Pixels region) throws IOException {
        BufferedImage image = readAll();
        Raster raster = image.getRaster();
        ColorModel model = image.getColorModel();
        int bands = raster.getNumBands();
        int[] bits = raster.getSampleModel().getSampleSize();
        int[] samples = new int[region.width() * bands];
        int[] pixels = region.packed();
        for (int y = 0, to = 0; y < region.height(); y++) {
            raster.getPixels(left, top + y, region.width(), 1, samples);
            for (int at = 0; at < samples.length; at += bands) {
                int pixel = model instanceof IndexColorModel palette
                        ? listed(palette, samples[at])
                        : mixed(model, samples, at, bits);
                pixels[to++] = (pixel & 0xFF) == transparentLevel ? pixel & 0xFF_FFFF : pixel;
            }
        }
    }

    private BufferedImage readAll() throws IOException {
        List<String> warnings = new ArrayList<>();
        reader.addIIOReadWarningListener((source, warning) -> warnings.add(warning));
        ImageReadParam wanted = reader.getDefaultReadParam();
        wanted.setDestinationType(type);
        BufferedImage image = reader.read(0, wanted);
        for (String warning : warnings) {
            if (LOST_PIXELS.matcher(warning).find()) {
                throw new IOException(warning);
            }
        }
        image.coerceData(false); // A TIFF's colours may have been multiplied by their alpha.
        return image;
    }

    private static int listed(IndexColorModel palette, int index) {
        return Colours.rgba(
                palette.getRed(index), palette.getGreen(index), palette.getBlue(index), palette.getAlpha(index));
    }

    private static int mixed(ColorModel model, int[] samples, int at, int[] bits) {
        int colours = model.getNumColorComponents();
        int step = colours >= 3 ? 1 : 0;
        int first = level(samples, at, 0, bits);
        int second = level(samples, at, step, bits);
        int third = level(samples, at, 2 * step, bits);
        if (model.getColorSpace().getType() == ColorSpace.TYPE_CMYK) {
            return Colours.fromInvertedInks(~Colours.rgba(first, second, third, level(samples, at, 3, bits)));
        }
        return Colours.rgba(
                first, second, third, model.hasAlpha() ? level(samples, at, colours, bits) : Colours.OPAQUE);
    }

    private static int level(int[] samples, int at, int band, int[] bits) {
        int sample = samples[at + band];
        return bits[band] >= Byte.SIZE ? sample >>> (bits[band] - Byte.SIZE) : sample * 0xFF / ((1 << bits[band]) - 1);
    }

    private static boolean isGrey(int argb) {
        return (argb & 0xFF_FFFF) == (argb & 0xFF) * 0x01_0101;
    }
}
