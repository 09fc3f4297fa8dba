package io.millrace.formats.images;

import java.util.Arrays;

/**
 * Resizes with a triangle filter that widens as an image shrinks, so that every source pixel counts. This is what
 * Pillow and torchvision call bilinear; Java2D's bilinear samples four pixels only, and aliases.
 */
final class Resampler {
    private static final int FRACTION_BITS = 22;
    private static final int HALF = 1 << (FRACTION_BITS - 1);

    // For each target position: the first source position that it draws on, and the weights from there on.
    private final int[] firsts;
    private final int[][] weights;

    private Resampler(int sourceSize, int targetSize) {
        firsts = new int[targetSize];
        weights = new int[targetSize][];
        double step = (double) sourceSize / targetSize;
        double radius = Math.max(step, 1);
        for (int target = 0; target < targetSize; target++) {
            double centre = (target + 0.5) * step;
            int first = (int) Math.max(Math.round(centre - radius), 0);
            double[] heights = new double[(int) Math.min(Math.round(centre + radius), sourceSize) - first];
            double total = 0;
            for (int i = 0; i < heights.length; i++) {
                heights[i] = Math.max(0, 1 - Math.abs(first + i + 0.5 - centre) / radius);
                total += heights[i];
            }
            firsts[target] = first;
            weights[target] = new int[heights.length];
            for (int i = 0; i < heights.length; i++) {
                weights[target][i] = (int) Math.round(heights[i] / total * (1 << FRACTION_BITS));
            }
        }
    }

    /** Returns the image at another size. It may overwrite the image that it is given. */
    static Pixels resize(Pixels image, int width, int height) {
        if (image.width() == width && image.height() == height) {
            return image;
        }
        scaleByAlpha(image, false); // so that the colours of invisible pixels do not bleed
        Pixels narrowed = new Resampler(image.width(), width).across(image);
        Pixels resized = new Resampler(image.height(), height).down(narrowed);
        scaleByAlpha(resized, true);
        return resized;
    }

    private Pixels across(Pixels image) {
        int channels = image.channels();
        Pixels result = new Pixels(firsts.length, image.height(), channels);
        byte[] in = image.bytes();
        byte[] out = result.bytes();
        int to = 0;
        for (int y = 0; y < image.height(); y++) {
            for (int x = 0; x < firsts.length; x++) {
                int first = (y * image.width() + firsts[x]) * channels;
                for (int channel = 0; channel < channels; channel++) {
                    int sum = HALF;
                    int at = first + channel;
                    for (int weight : weights[x]) {
                        sum += weight * (in[at] & 0xFF);
                        at += channels;
                    }
                    out[to++] = level(sum);
                }
            }
        }
        return result;
    }

    private Pixels down(Pixels image) {
        Pixels result = new Pixels(image.width(), firsts.length, image.channels());
        byte[] in = image.bytes();
        byte[] out = result.bytes();
        int[] sums = new int[image.width() * image.channels()];
        for (int y = 0; y < firsts.length; y++) {
            Arrays.fill(sums, HALF);
            int row = firsts[y] * sums.length;
            for (int weight : weights[y]) {
                for (int i = 0; i < sums.length; i++) {
                    sums[i] += weight * (in[row + i] & 0xFF);
                }
                row += sums.length;
            }
            for (int i = 0; i < sums.length; i++) {
                out[y * sums.length + i] = level(sums[i]);
            }
        }
        return result;
    }

    private static byte level(int sum) {
        return (byte) Pixels.clamp(sum >> FRACTION_BITS);
    }

    private static void scaleByAlpha(Pixels image, boolean undo) {
        if (!Pixels.hasAlpha(image.channels())) {
            return;
        }
        byte[] bytes = image.bytes();
        int colours = image.channels() - 1;
        for (int pixel = 0; pixel < bytes.length; pixel += image.channels()) {
            int alpha = bytes[pixel + colours] & 0xFF;
            for (int at = pixel; at < pixel + colours; at++) {
                int level = bytes[at] & 0xFF;
                bytes[at] = (byte)
                        (undo && alpha > 0
                                ? Pixels.clamp(level * Pixels.OPAQUE / alpha)
                                : Pixels.multiply(level, alpha));
            }
        }
    }
}
