package io.millrace.images.codec;

import io.millrace.source.Pixels;
import java.util.List;

/**
 * How stored pixels are turned to stand upright.
 *
 * @param tag the value of the EXIF tag, from 1 to 8
 * @param transposes whether stored rows become columns
 * @param reversesColumns whether the upright image's columns are stored from the last to the first
 * @param reversesRows likewise for its rows
 */
record Orientation(int tag, boolean transposes, boolean reversesColumns, boolean reversesRows) {
    static final Orientation UPRIGHT = new Orientation(1, false, false, false);
    static final List<Orientation> ALL = List.of(
            UPRIGHT,
            new Orientation(2, false, true, false),
            new Orientation(3, false, true, true),
            new Orientation(4, false, false, true),
            new Orientation(5, true, false, false),
            new Orientation(6, true, true, false),
            new Orientation(7, true, true, true),
            new Orientation(8, true, false, true));

    private static final int BAND_ROWS = 16;

    /** As in image viewers, an unknown value means upright. */
    static Orientation of(int tag) {
        return tag >= 1 && tag <= ALL.size() ? ALL.get(tag - 1) : UPRIGHT;
    }

    int width(ImageFile image) {
        return transposes ? image.height() : image.width();
    }

    int height(ImageFile image) {
        return transposes ? image.width() : image.height();
    }

    void apply(Pixels stored, Pixels upright) {
        int width = transposes ? stored.height() : stored.width();
        int height = transposes ? stored.width() : stored.height();
        int[] in = stored.packed();
        int[] out = upright.reshape(width, height, stored.channels()).packed();
        int columnStep = transposes ? height : 1;
        int rowStep = transposes ? 1 : width;
        // A band of rows at a time, so that both images are walked by whole cache lines.
        for (int band = 0; band < height; band += BAND_ROWS) {
            int end = Math.min(height, band + BAND_ROWS);
            for (int x = 0; x < width; x++) {
                int column = (reversesColumns ? width - 1 - x : x) * columnStep;
                for (int y = band; y < end; y++) {
                    out[y * width + x] = in[column + (reversesRows ? height - 1 - y : y) * rowStep];
                }
            }
        }
    }
}
