package io.millrace.formats.preview;

import io.millrace.Value;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Base64;
import java.util.function.IntToDoubleFunction;
import javax.imageio.ImageIO;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** Draws numbers that are shaped like an image, HW, HWC or CHW, as a small PNG. */
final class Picture {
    static final int MAX_CHANNELS = 4;

    private static final int LEAST_SIDE = 8;
    private static final int THUMBNAIL_SIDE = 112;

    private static final int TAPS = 3;

    private final IntToDoubleFunction elements;
    private final boolean channelsFirst;
    private final int height;
    private final int width;
    private final int channels;

    Picture(Value value) {
        this(value.shape(), hasChannelsFirst(value.column().shape()), value::getDouble);
    }

    Picture(int[] shape, IntToDoubleFunction elements) {
        this(shape, hasChannelsFirst(shape), elements);
    }

    private Picture(int[] shape, boolean channelsFirst, IntToDoubleFunction elements) {
        this.elements = elements;
        this.channelsFirst = channelsFirst;
        height = shape[channelsFirst ? 1 : 0];
        width = shape[channelsFirst ? 2 : 1];
        channels = shape.length == 2 ? 1 : shape[channelsFirst ? 0 : 2];
    }

    /** Tells whether a column looks like images. Sides that vary count only for uint8, as others are sequences. */
    static boolean suits(Column column) {
        if (!column.type().isNumeric() || column.isSparse() || column.rank() < 2 || column.rank() > 3) {
            return false;
        }
        int first = hasChannelsFirst(column.shape()) ? 1 : 0;
        return (column.rank() == 2 || first == 1 || isChannels(column.size(2)))
                && isSide(column, first)
                && isSide(column, first + 1);
    }

    String size() {
        return width + " x " + height;
    }

    /** Widens the range of each channel to take in its elements. */
    void widen(double[] least, double[] greatest) {
        for (int channel = 0; channel < Math.min(channels, MAX_CHANNELS); channel++) {
            for (int pixel = 0; pixel < height * width; pixel++) {
                double element = element(pixel, channel);
                least[channel] = Math.min(least[channel], element);
                greatest[channel] = Math.max(greatest[channel], element);
            }
        }
    }

    /** Adds the image of a record, given what is black and what is white in each channel. */
    void addTo(Html html, long id, double[] blacks, double[] whites) throws IOException {
        // The browser enlarges a small one, whose pixels should stay sharp.
        String rendering = Math.max(height, width) < THUMBNAIL_SIDE / 2 ? "sharp" : "smooth";
        html.add("<img class={} alt='Record {}' src='{}'>", rendering, id, address(blacks, whites));
    }

    /** Returns the image as a {@code data:} address. One with no pixels is a black dot. */
    private String address(double[] blacks, double[] whites) throws IOException {
        double shrink = Math.max(1, (double) Math.max(height, width) / THUMBNAIL_SIDE);
        BufferedImage image = new BufferedImage(
                Math.max(1, (int) (width / shrink)), Math.max(1, (int) (height / shrink)), BufferedImage.TYPE_INT_RGB);
        for (int y = 0; y < image.getHeight() && height * width > 0; y++) {
            for (int x = 0; x < image.getWidth(); x++) {
                int rgb = 0;
                for (int colour = 0; colour < 3; colour++) {
                    int channel = channels < 3 ? 0 : colour;
                    double level =
                            (mean(y, x, channel, shrink) - blacks[channel]) / (whites[channel] - blacks[channel]) * 255;
                    rgb = rgb << 8 | (int) Math.max(0, Math.min(255, Math.round(level)));
                }
                image.setRGB(x, y, rgb);
            }
        }
        ByteArrayOutputStream png = new ByteArrayOutputStream();
        try (ImageOutputStream out = new MemoryCacheImageOutputStream(png)) {
            ImageIO.write(image, "png", out);
        }
        return "data:image/png;base64," + Base64.getEncoder().encodeToString(png.toByteArray());
    }

    /** Averages a few places within the part of the image that one pixel of the thumbnail covers. */
    private double mean(int y, int x, int channel, double shrink) {
        double sum = 0;
        for (int tap = 0; tap < TAPS * TAPS; tap++) {
            int row = Math.min(height - 1, (int) ((y + (Math.floorDiv(tap, TAPS) + 0.5) / TAPS) * shrink));
            int column = Math.min(width - 1, (int) ((x + (tap % TAPS + 0.5) / TAPS) * shrink));
            sum += element(row * width + column, channel);
        }
        return sum / (TAPS * TAPS);
    }

    private double element(int pixel, int channel) {
        return elements.applyAsDouble(channelsFirst ? channel * height * width + pixel : pixel * channels + channel);
    }

    private static boolean hasChannelsFirst(int[] shape) {
        return shape.length == 3 && isChannels(shape[0]) && !isChannels(shape[2]);
    }

    private static boolean isChannels(int size) {
        return size >= 1 && size <= MAX_CHANNELS;
    }

    private static boolean isSide(Column column, int axis) {
        return column.size(axis) >= LEAST_SIDE
                || (column.size(axis) == Column.VARIABLE && column.type() == ElementType.UINT8);
    }
}
