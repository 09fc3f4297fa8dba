package io.millrace.images.codec;

import io.millrace.source.Pixels;

/**
 * Resizes as Pillow does: first across and then down, with levels rounded after each. For one thread.
 *
 * <p>Both passes blend whole rows, so for the pass across, a band of rows at a time is transposed.
 */
final class Resampler {
    private final Blender blender = Blender.best();
    private final Pixels band = new Pixels();
    private final Pixels blendedBand = new Pixels();
    private final Pixels narrowed = new Pixels();

    /** Resizes the pixels that the taps draw on, which start at a column and a row. It may write over the source. */
    void resize(Pixels source, int left, int top, Taps columns, Taps rows, Pixels target) {
        int width = columns.results();
        int height = rows.extent();
        int bandRows = blender.bestWidth(source.channels());
        narrowed.reshape(width, height, source.channels());
        Colours.scaleByAlpha(source, false); // so that the colours of invisible pixels do not bleed
        for (int row = 0; row < height; row += bandRows) {
            band.reshape(Math.min(bandRows, height - row), columns.extent(), source.channels());
            transpose(source, (top + row) * source.width() + left, band.height(), band.width(), band, 0);
            blender.blend(band, columns, blendedBand);
            transpose(blendedBand, 0, band.width(), width, narrowed, row * width);
        }
        blender.blend(narrowed, rows, target);
        Colours.scaleByAlpha(target, true);
    }

    /** Turns a rectangle's rows into the columns of another image, four at a time, which is twice as fast as one. */
    private static void transpose(Pixels source, int start, int columns, int rows, Pixels target, int targetStart) {
        int[] in = source.packed();
        int[] out = target.packed();
        int stride = source.width();
        // The last four may be fewer. They go first, so that what they write past a row's end is written over.
        for (int row = (rows - 1) & ~3; row >= 0; row -= 4) {
            int first = start + row * stride;
            int second = start + Math.min(row + 1, rows - 1) * stride;
            int third = start + Math.min(row + 2, rows - 1) * stride;
            int fourth = start + Math.min(row + 3, rows - 1) * stride;
            for (int x = 0, to = targetStart + row; x < columns; x++, to += rows) {
                out[to] = in[first + x];
                out[to + 1] = in[second + x];
                out[to + 2] = in[third + x];
                out[to + 3] = in[fourth + x];
            }
        }
    }
}
