package io.millrace.formats.preview;

import io.millrace.Value;
import io.millrace.schema.Column;
import io.millrace.schema.ElementType;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Base64;
import javax.imageio.ImageIO;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** Draws a value that is shaped like an image, HW, HWC or CHW, as a small PNG. */
final class Picture {
    private static final int LEAST_SIDE = 8;
    private static final int THUMBNAIL_SIDE = 112;
    private static final int MAX_CHANNELS = 4;
    private static final int TAPS = 3;

    private final Value value;
    private final double black;
    private final double white;
    private final boolean channelsFirst;
    private final int height;
    private final int width;
    private final int channels;

    /** Shows {@code black} and {@code white} as those colours. */
    Picture(Value value, double black, double white) {
        this.value = value;
        this.black = black;
        this.white = white;
        channelsFirst = hasChannelsFirst(value.column());
        height = value.size(channelsFirst ? 1 : 0);
        width = value.size(channelsFirst ? 2 : 1);
        channels = value.column().rank() == 2 ? 1 : value.size(channelsFirst ? 0 : 2);
    }

    /** Tells whether a column looks like images. Sides that vary count only for uint8, as others are sequences. */
    static boolean suits(Column column) {
        if (!column.type().isNumeric() || column.isSparse() || column.rank() < 2 || column.rank() > 3) {
            return false;
        }
        int first = hasChannelsFirst(column) ? 1 : 0;
        return (column.rank() == 2 || first == 1 || isChannels(column.size(2)))
                && isSide(column, first)
                && isSide(column, first + 1);
    }

    /** Returns the image as a {@code data:} address. One with no pixels is a black dot. */
    String address() throws IOException {
        double shrink = Math.max(1, (double) Math.max(height, width) / THUMBNAIL_SIDE);
        BufferedImage image = new BufferedImage(
                Math.max(1, (int) (width / shrink)), Math.max(1, (int) (height / shrink)), BufferedImage.TYPE_INT_RGB);
        for (int y = 0; y < image.getHeight() && value.count() > 0; y++) {
            for (int x = 0; x < image.getWidth(); x++) {
                int rgb = 0;
                for (int colour = 0; colour < 3; colour++) {
                    rgb = rgb << 8 | level(y, x, channels < 3 ? 0 : colour, shrink);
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

    /** Tells whether the browser will enlarge it, so that its pixels should stay sharp. */
    boolean isSmall() {
        return Math.max(height, width) < THUMBNAIL_SIDE / 2;
    }

    /** Averages a few places within the part of the image that one pixel of the thumbnail covers. */
    private int level(int y, int x, int channel, double shrink) {
        double sum = 0;
        for (int tap = 0; tap < TAPS * TAPS; tap++) {
            int row = Math.min(height - 1, (int) ((y + (Math.floorDiv(tap, TAPS) + 0.5) / TAPS) * shrink));
            int column = Math.min(width - 1, (int) ((x + (tap % TAPS + 0.5) / TAPS) * shrink));
            int pixel = row * width + column;
            sum += value.getDouble(channelsFirst ? channel * height * width + pixel : pixel * channels + channel);
        }
        return (int) Math.max(0, Math.min(255, Math.round((sum / (TAPS * TAPS) - black) / (white - black) * 255)));
    }

    private static boolean hasChannelsFirst(Column column) {
        return column.rank() == 3 && isChannels(column.size(0)) && !isChannels(column.size(2));
    }

    private static boolean isChannels(int size) {
        return size >= 1 && size <= MAX_CHANNELS;
    }

    private static boolean isSide(Column column, int axis) {
        return column.size(axis) >= LEAST_SIDE
                || (column.size(axis) == Column.VARIABLE && column.type() == ElementType.UINT8);
    }
}
