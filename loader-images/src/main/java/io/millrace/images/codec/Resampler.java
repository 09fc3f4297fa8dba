package io.millrace.images.codec;

import io.millrace.source.Pixels;

/**
 * Resizes as Pillow does: first across and then down, with levels rounded after each. Only whole lines can be blended
 * with vectors, so for the pass across, a band of rows at a time is transposed within the cache. For one thread.
 */
final class Resampler {
    private static final int BAND_ROWS = 16;

    private final Blender blender = Blender.best();
    private final Pixels band = new Pixels();
    private final Pixels blendedBand = new Pixels();
    private final Pixels narrowed = new Pixels();

    /** Resizes the pixels that the taps draw on, which start at a column and a row. It may write over the source. */
    void resize(Pixels source, int left, int top, Taps columns, Taps rows, Pixels target) {
        int channels = source.channels();
        boolean fourChannels = channels == Pixels.MAX_CHANNELS;
        int width = columns.results();
        int height = rows.extent();
        int[] turned = band.reshape(BAND_ROWS, columns.extent(), channels).packed();
        int[] blended = blendedBand.reshape(BAND_ROWS, width, channels).packed();
        int[] middle = narrowed.reshape(width, height + BAND_ROWS, channels).packed();
        Colours.scaleByAlpha(source, false); // so that the colours of invisible pixels do not bleed
        for (int row = 0; row < height; row += BAND_ROWS) {
            int start = (top + row) * source.width() + left;
            toBand(source.packed(), start, source.width(), Math.min(BAND_ROWS, height - row), columns.extent(), turned);
            blender.blend(turned, columns, blended, BAND_ROWS, fourChannels);
            fromBand(blended, width, middle, row * width);
        }
        blender.blend(
                middle, rows, target.reshape(width, rows.results(), channels).packed(), width, fourChannels);
        Colours.scaleByAlpha(target, true);
    }

    private static void toBand(int[] in, int start, int stride, int rows, int columns, int[] band) {
        for (int row = 0; row < rows; row += 4) {
            int first = start + row * stride;
            int second = start + Math.min(row + 1, rows - 1) * stride;
            int third = start + Math.min(row + 2, rows - 1) * stride;
            int fourth = start + Math.min(row + 3, rows - 1) * stride;
            for (int x = 0; x < columns; x++) {
                band[x * BAND_ROWS + row] = in[first + x];
                band[x * BAND_ROWS + row + 1] = in[second + x];
                band[x * BAND_ROWS + row + 2] = in[third + x];
                band[x * BAND_ROWS + row + 3] = in[fourth + x];
            }
        }
    }

    private static void fromBand(int[] band, int columns, int[] out, int start) {
        for (int row = 0; row < BAND_ROWS; row++) {
            int first = start + row * columns;
            for (int x = 0; x < columns; x++) {
                out[first + x] = band[x * BAND_ROWS + row];
            }
        }
    }
}
